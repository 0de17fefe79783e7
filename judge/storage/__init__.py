"""Files: reading them as people save them, writing them safely, and the cache."""
