"""Choosing each class's words, and finding the sets of them that enough documents share."""
