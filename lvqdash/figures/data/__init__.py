"""Real data beside the theory."""
