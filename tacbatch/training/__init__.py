"""Builds the set of drawings that the engine learns from."""
