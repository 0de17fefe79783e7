"""Each human language as data: one TOML file, in the notation that common.toml explains."""
