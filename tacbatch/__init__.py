"""Turn the figures of a textbook into tactile graphics."""
