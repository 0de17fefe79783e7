"""`judge slowest`: search the legal inputs for the one that costs each solver most."""
