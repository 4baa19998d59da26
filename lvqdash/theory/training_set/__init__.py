"""Two prototypes on a stored training set, in the replica-symmetric theory."""
