"""Putting a trained model to use: classifying files and shards, class counts, and rule tables."""
