"""What every page is built on: controls, the callback, its reply, and running jobs."""
