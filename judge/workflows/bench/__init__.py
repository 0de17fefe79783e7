"""`judge bench`: check the solvers, then time and rank the accepted ones."""
