"""Results and plots to take away. Each carries its scenario and the version that computed it."""
