"""The figures of the equilibrium."""
