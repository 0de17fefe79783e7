"""Find toolchains, and build sources into programs."""
