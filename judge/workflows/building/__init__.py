"""Build what a plan names: its solvers, its reference, its checker and its generators."""
