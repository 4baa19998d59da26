"""The studies of the studies page, one to a module."""
