"""Read problems and solvers from their folders, and make and validate inputs."""
