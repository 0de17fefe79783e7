"""`judge spec`: the description of a problem's input."""
