"""The studies page, with a module for each study."""
