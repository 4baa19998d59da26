"""Presets, lessons and the gallery: the files, their schema and their loader."""
