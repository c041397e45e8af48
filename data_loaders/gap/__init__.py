"""Readers for GAP gold and predictions."""
