"""Requests, results, limits, errors and the table of operations, each declared once."""
