"""Kattis problem packages, in the versions `legacy` and `2025-09`, read where they lie."""
