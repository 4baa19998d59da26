"""Runs in stretches, their limits, schedules, and simulated runs."""
