"""Polygon packages, standard and full, read where they lie."""
