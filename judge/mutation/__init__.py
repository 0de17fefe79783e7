"""Mutants: a solver's source with one of the slips that people make."""
