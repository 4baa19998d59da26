"""The dashboard: its pages, controls and cache."""
