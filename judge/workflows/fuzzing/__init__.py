"""The search that `fuzz` and `explain` share."""
