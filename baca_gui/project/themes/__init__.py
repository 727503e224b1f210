"""A class at a glance: its definition, and its rules gathered into themes."""
