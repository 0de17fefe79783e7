"""The frozen records that all other parts share.

Most are named tuples, which are much quicker to define at start-up than dataclasses.
"""
