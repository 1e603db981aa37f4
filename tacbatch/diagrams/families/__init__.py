"""One module for each family of diagram. Each has `read(reading)`, which gives None if the words are not its own."""
