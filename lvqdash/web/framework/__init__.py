"""The parts on which every page is built. They know nothing of what a page is about."""
