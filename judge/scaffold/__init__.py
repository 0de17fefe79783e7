"""Write new workspaces and problems. Nothing here ever replaces a file."""
