"""Documents: reading them, indexing their words, and splitting them."""
