"""Find problems and solvers, and read each problem format into a Problem."""
