"""The one place where the facts of a run and a check become a verdict."""
