"""Faults that show with no reference, when a solver is held against itself."""
