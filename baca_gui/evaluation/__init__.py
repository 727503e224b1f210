"""Measuring models: metrics, cross-validation, baselines and threshold search."""
