"""Decide whether an output is right: by comparing it with the answer, or by asking a checker."""
