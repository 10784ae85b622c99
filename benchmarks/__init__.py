"""Lookalike beside its peers."""
