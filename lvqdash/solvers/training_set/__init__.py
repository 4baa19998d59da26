"""Finding the states of two prototypes on a stored training set, and training them."""
