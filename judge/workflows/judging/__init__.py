"""Judge solvers on a problem's cases."""
