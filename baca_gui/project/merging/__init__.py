"""Merging a colleague's copy of a project into this one."""
