"""Matrix profiles, and what follows from them (Yeh, Zhu, Keogh and others): arrays in, results out."""

from lookalike.mining.profiles.recording import ProfileStore, Recording, check_join, check_many, check_self_join

__all__ = ["ProfileStore", "Recording", "check_join", "check_many", "check_self_join"]
