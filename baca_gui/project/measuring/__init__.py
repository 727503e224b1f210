"""A project's splits, scores, curves and experiments."""
