"""`judge gen`: one input."""
