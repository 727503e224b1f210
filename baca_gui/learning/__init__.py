"""Learning rules from examples. `method.py` says what a method's module holds, and `training.py` runs one."""
