"""Learning rules from examples. `method.py` says what a method is, and `training.py` runs one."""
