"""Tidy tables to figures, in one style."""
