"""Minima of the free energy, and what lies between and around them."""
