"""Statements of function problems, as LeetCode writes them."""
