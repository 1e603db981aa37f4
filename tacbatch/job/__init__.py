"""Runs a book: routing, workers, cache, manifest, reviews and proof."""
