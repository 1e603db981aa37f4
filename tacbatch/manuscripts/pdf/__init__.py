"""PDF manuscripts."""
