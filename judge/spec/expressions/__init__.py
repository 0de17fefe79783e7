"""Formulas: their tree, and how to compute, bound and solve them."""
