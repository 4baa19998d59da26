"""Equilibrium: the free energy and its descent."""
