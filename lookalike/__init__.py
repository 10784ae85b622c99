"""Exact time-series similarity search over PostgreSQL."""
