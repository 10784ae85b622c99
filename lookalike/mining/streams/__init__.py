"""Monitors of a live stream (watches, live profiles and sketches), and backtests: arrays in, results out."""

from lookalike.mining.streams.kinds import backtest, calibrate, check, load, start, warm_up
from lookalike.mining.streams.live_profile import LiveProfile
from lookalike.mining.streams.monitor import Monitor
from lookalike.mining.streams.results import Alarm, Backtest, Calibration, ProfileState, SketchState, WatchState

__all__ = [
    "Alarm",
    "Backtest",
    "Calibration",
    "LiveProfile",
    "Monitor",
    "ProfileState",
    "SketchState",
    "WatchState",
    "backtest",
    "calibrate",
    "check",
    "load",
    "start",
    "warm_up",
]
