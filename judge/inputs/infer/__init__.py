"""Guess a description of the input from a statement and its samples, by rules alone."""
