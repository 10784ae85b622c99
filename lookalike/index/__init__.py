"""Representations, packed trees, segments and the filter-and-verify search. Knows no SQL."""
