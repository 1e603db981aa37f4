"""One module for each family. Its `read(reading)` gives None if the words are not its own."""
