"""The Drawing type, and the steps that turn pixels into one."""
