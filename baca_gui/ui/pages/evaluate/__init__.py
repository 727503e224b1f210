"""The Evaluate page: scores, mistakes, deciding only when sure, and the papers' experiments."""
