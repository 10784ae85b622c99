"""What `ingest` understood, for people."""

from typing import TYPE_CHECKING

from lookalike.cli.output import complain, describe_time, say

if TYPE_CHECKING:
    from lookalike.model.ingesting import FileSummary, SeriesSummary, Summary

_SKIP_REASONS = {
    "not_beats": "marks that are not beats",
    "repeated": "repeated marks",
    "near_edge": "beats too near an end",
    "holding_gap": "beats with a gap",
}
_LAYOUTS = {"rows": "a series in each row", "columns": "a channel in each column", "long": "long form"}
_STEP_UNITS = {"d": 86400, "h": 3600, "min": 60, "s": 1}


def print_summary(summary: "Summary") -> None:
    from lookalike.formats.pieces import counted

    for file in summary.files if not summary.channel else ():
        _print_file(file)
    for path, reason in summary.no_series.items():
        say(f"{path} holds no series: {reason}.")
    for message in summary.failed.values():
        complain(f"error: {message}")
    verb, are = ("Would store", "would be") if summary.dry_run else ("Stored", "were")
    what = f"beats from lead {summary.channel}" if summary.channel else f"series with {summary.samples:,} values"
    sources = counted(len(summary.files), "record" if summary.channel else "file")
    held = f" (series of {summary.length:,})" if summary.length and not summary.channel else ""
    replaced = f" ({summary.replaced:,} were there already, and {are} replaced)" if summary.replaced else ""
    say(f"{verb} {summary.stored:,} {what} of {sources} in {summary.collection}{held}{replaced}.")
    for note in summary.notes:
        say(note)
    if summary.labels:
        say("Labels: " + ", ".join(f"{label} {count:,}" for label, count in summary.labels.most_common(30)))
    if summary.detected:
        say(f"Beats were detected, and so have no label, in {', '.join(summary.detected)}.")
    if skipped := [f"{_SKIP_REASONS[reason]} ({count:,})" for reason, count in summary.skipped.items() if count]:
        say(f"Skipped: {', '.join(skipped)}.")
    if summary.length and len(summary.rates) > 1:
        rates = ", ".join(f"{rate:g}" for rate in summary.rates)
        complain(f"warning: the records are sampled at {rates} Hz, so their beats cover different times")
    if summary.failed:
        complain(f"Not stored: {', '.join(summary.failed)}")


def _print_file(file: "FileSummary") -> None:
    from lookalike.formats.pieces import counted

    layout = f", {_LAYOUTS[file.layout]}" if file.layout else ""
    say(f"{file.path}: {file.format}{layout}, {file.series:,} series")
    shown = file.first_series[: 1 if file.layout == "rows" and file.series > 3 else None]
    for series in shown:
        say(f"  {_described(series)}")
    if len(shown) < file.series:
        say(f"  and {file.series - len(shown):,} more")
    found = [
        counted(file.gaps, "gap") if file.gaps else "No gaps",
        file.missing_values and counted(file.missing_values, "missing value"),
        file.uneven_series and f"uneven timestamps in {file.uneven_series:,} series, kept as they are",
        file.repeated_timestamps and counted(file.repeated_timestamps, "repeated timestamp"),
        file.annotations and counted(file.annotations, "annotation"),
    ]
    say(f"  {'; '.join(str(each) for each in found if each)}.")
    for note in file.notes:
        say(f"  {note}")
    for code, count in file.missing_codes.items():
        say(f"  {code} looks like a code for a missing value ({counted(count, 'time')}). If so, give --missing {code}.")
    for each in file.left_out:
        say(f"  Left out: {each}.")


def _described(series: "SeriesSummary") -> str:
    from lookalike.formats.pieces import listed

    text = f"{series.id}: {series.length:,} samples"
    if series.channels:
        text += f" of {listed(series.channels, 20)}"
    if rate := series.rate:
        unit, size = next((each for each in _STEP_UNITS.items() if each[1] * rate <= 1.0001), ("s", 1))
        text += f", at {rate:g} Hz" if rate >= 1 else f", every {1 / rate / size:.4g} {unit}"
    if series.start is not None and series.end is not None:
        is_dated = series.start < -1e6 or series.end > 1e8
        text += f", from {_time(series.start, is_dated)} to {_time(series.end, is_dated)}"
    return text


def _time(seconds: float, is_dated: bool) -> str:
    import numpy as np

    if is_dated and abs(seconds) < 1e11:
        return f"{np.datetime64(round(seconds), 's')}Z"
    return describe_time(seconds)
