"""Recordings as paths through space and time."""
