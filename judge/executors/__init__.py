"""Do units of work on threads or on a Dask cluster, behind one interface."""
