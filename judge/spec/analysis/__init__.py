"""From a syntax tree to a Spec: lay out the fields, resolve names, make rules, find bounds."""
