"""Every target of speed, load and memory, measured as a ratio in one run."""
