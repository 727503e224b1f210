"""Searching and listing a project's documents and words."""
