"""`judge fuzz`: search for inputs on which solvers fail, and reduce them."""
