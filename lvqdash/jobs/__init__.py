"""Long work in parts: jobs, the journal by which they pause, and the runners and workers that do them."""
