"""`--cluster`: the pool's units of work, done by the workers of a Dask cluster."""
