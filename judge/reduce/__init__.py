"""Make a failing input smaller while it keeps its verdict."""
