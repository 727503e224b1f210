"""Dictionaries: words by category, as other programs keep them."""
