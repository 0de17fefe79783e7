"""Run a program under limits, plain or sandboxed. This part reports facts, never a verdict."""
