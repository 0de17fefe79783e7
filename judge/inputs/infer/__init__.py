"""Guess a spec from a statement and its samples, by rules alone."""
