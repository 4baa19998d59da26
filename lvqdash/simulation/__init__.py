"""Simulated training at a finite dimension N. It shares the rules with the theory, and nothing else."""
