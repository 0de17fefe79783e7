"""`--cluster`: do units of work on the workers of a Dask cluster."""
