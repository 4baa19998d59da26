"""Serving: the processes, the prefix, static files, the cache, users' tables, security and compiling."""
