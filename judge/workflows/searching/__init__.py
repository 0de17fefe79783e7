"""What the searches share: how large inputs get, and what becomes of a failure."""
