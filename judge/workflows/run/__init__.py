"""`judge run`: every solver on every case."""
