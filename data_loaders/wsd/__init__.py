"""Readers for word-sense and regular-polysemy files."""
