"""Keeping unsaved work through a crash. A light import, since the launch needs it."""
