"""Choosing a model, a score and a ratio."""
