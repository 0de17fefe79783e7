"""Generate, validate and split inputs."""
