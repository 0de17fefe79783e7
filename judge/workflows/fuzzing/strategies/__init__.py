"""What a search does beside drawing inputs blindly: guided mutation, and self-checks."""
