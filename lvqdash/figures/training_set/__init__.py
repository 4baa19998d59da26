"""Figures of two prototypes on a stored training set."""
