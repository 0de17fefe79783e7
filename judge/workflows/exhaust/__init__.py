"""`judge exhaust`: every solver on every input of a finite space."""
