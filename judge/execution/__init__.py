"""Build a program and run it under limits. This part reports facts, never a verdict."""
