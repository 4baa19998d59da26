"""Serving: the processes, static files, the cache, security and the warm_up-up."""
