"""The frozen records that every other part speaks in.

They are named tuples: as many frozen dataclasses would add a sixth to the time of a short run.
"""
