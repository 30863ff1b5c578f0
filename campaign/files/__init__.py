"""Reading characters from the files that people have, and writing the character file."""
