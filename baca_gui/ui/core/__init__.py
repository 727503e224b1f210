"""What every page builds on: the session, the worker and `Page`."""
