"""The Session that serves every request, and the public functions and results."""
