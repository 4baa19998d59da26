"""The figures of two prototypes on a stored training set."""
