"""On-line learning: the order parameters' differential equations."""
