"""A description of the input, and what follows from it: reading, checking and making inputs."""
