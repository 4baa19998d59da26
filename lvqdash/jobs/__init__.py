"""Long work in parts, and who does it."""
