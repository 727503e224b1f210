"""Finding the rules that are worth a second look."""
