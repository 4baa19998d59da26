"""The equilibrium page."""
