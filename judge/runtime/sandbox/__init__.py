"""`--sandbox`: a solver's or a compiler's worker runs inside bubblewrap."""
