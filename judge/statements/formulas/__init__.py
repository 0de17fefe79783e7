"""Find the formulas in a text and parse them, whatever language surrounds them."""
