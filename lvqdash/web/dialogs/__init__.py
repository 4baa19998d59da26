"""Sharing, exporting and opening files."""
