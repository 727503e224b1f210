"""Giving labels, checking them, and screening for one class."""
