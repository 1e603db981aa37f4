"""Reads a caption or placeholder for the things that a picture should show."""
