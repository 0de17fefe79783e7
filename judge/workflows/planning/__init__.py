"""Turn a request into a Plan for each problem that it names."""
