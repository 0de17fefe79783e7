"""Turn the phrases of a statement into the rules of a spec."""
