"""Mutants: a solver's source with one of the mutations that people make."""
