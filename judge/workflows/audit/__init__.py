"""`judge audit`: find what a problem's cases would let through."""
