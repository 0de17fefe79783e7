"""What the commands do. A workflow yields progress and results, and never prints."""
