"""Serving: the processes, the prefix, static files, the cache, security and the warm-up."""
