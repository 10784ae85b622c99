"""Jobs' results, for people to read."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from lookalike.cli.match import describe_annotations
from lookalike.cli.output import describe_time, print_table, printable, say

if TYPE_CHECKING:
    from lookalike.model import clusters, events, findings, monitors

_OFFSETS_SHOWN = 8
_MATRIX_SHOWN = 20


def print_report(kind: str, result: Any) -> None:
    _REPORTS[kind](result)
    if hasattr(result, "lost_to_gaps"):
        _print_basis(result)


def _profile(result: "findings.Profile") -> None:
    import numpy as np

    if len(found := np.flatnonzero(result.indices >= 0)):
        ranked = {"lowest": found[result.distances[found].argmin()], "highest": found[result.distances[found].argmax()]}
        rows = [
            (name, _number(result.distances[row]), result.series[0].offset + row, result.indices[row])
            for name, row in ranked.items()
        ]
        print_table(("", "distance", "offset", "neighbour"), rows)
    say(f"{len(found):,} of {len(result.indices):,} windows have a neighbour. --json and --plot show them all.")
    if result.partial:
        say(f"Partial: {result.done:.2%} of the pairs were compared, so nearer neighbours may exist.")


def _motifs(result: "Iterable[findings.Motif]") -> None:
    _ranked(
        ("distance", "times", "first", "annotations", "offsets"),
        (
            (_number(each.distance), len(each.offsets), *_place(each.occurrences[0]), _some(each.offsets))
            for each in result
        ),
    )


def _discords(result: "findings.Discords | Sequence[findings.Discord]") -> None:
    _ranked(
        ("odd in", "distance", "where", "annotations"),
        (("shape" if each.normalized else "level", _number(each.distance), *_place(each)) for each in result),
        lambda row: result[row].both_kinds and "also odd in " + ("level" if result[row].normalized else "shape"),
    )


def _compare(result: "findings.Comparison") -> None:
    kinds = {
        "shared": result.conserved,
        "only in the first": result.different,
        "only in the other": result.different_in_other,
    }
    rows = [
        (kind, _number(each.distance), each.id, *_place(each), _place(each.neighbour)[0])
        for kind, pairs in kinds.items()
        for each in pairs
    ]
    headings = ("", "distance", "id", "where", "annotations", "nearest opposite")
    print_table(headings, rows) if rows else say("None was found.")


def _regimes(result: "findings.Regimes") -> None:
    _ranked(("arc curve", "boundary", "annotations"), ((_number(each.score), *_place(each)) for each in result.changes))


def _chains(result: "findings.Chains") -> None:
    _ranked(
        ("links", "drift", "first", "annotations", "offsets"),
        ((len(each.links), _number(each.drift), *_place(each.links[0]), _some(each.offsets)) for each in result),
    )


def _snippets(result: "findings.Snippets") -> None:
    _ranked(("share", "where", "annotations"), ((f"{each.share:.1%}", *_place(each)) for each in result))


def _density(result: "findings.Density") -> None:
    places = [result.densest] if result.densest else []
    _ranked(("neighbours", "where", "annotations"), ((result.counts.max(), *_place(each)) for each in places))
    say(f"Radius {_number(result.radius)}. --json gives every window's count, and --plot draws them.")


def _rules(result: "findings.Rules") -> None:
    _ranked(
        ("support", "confidence", "lift", "lag", "if", "annotations", "then", "annotations"),
        (
            (
                each.support,
                f"{each.confidence:.0%}",
                f"{each.lift:.1f}",
                f"{each.lag:g}",
                *_place(each.antecedent),
                *_place(each.consequent),
            )
            for each in result
        ),
    )


def _shapelets(result: "findings.Shapelets") -> None:
    _ranked(
        ("marks", "gain", "accuracy", "threshold", "id", "where", "annotations"),
        (
            (
                "the rest" if each.label is None else each.label,
                f"{each.gain:.3f}",
                f"{each.accuracy:.1%}",
                _number(each.threshold),
                each.id,
                *_place(each),
            )
            for each in result
        ),
    )


def _consensus(result: "findings.Consensus") -> None:
    print_table(
        ("distance", "id", "where", "annotations"),
        ((_number(each.distance), each.id, *_place(each)) for each in result.occurrences),
    )
    say(f"The motif is in {result.motif.id}, at {_place(result.motif)[0]}. Its radius is {_number(result.radius)}.")


def _cluster(result: "clusters.Clusters") -> None:
    print_table(
        ("cluster", "size", "representative", "others"),
        ((each.number, each.size, each.representative, " ".join(each.typical[:4])) for each in result.clusters),
    )
    if result.scores:
        say("Silhouette for each k: " + ", ".join(f"{each.k}: {each.silhouette:.3f}" for each in result.scores))
    scores = {"silhouette": result.silhouette, "NMI": result.nmi, "adjusted Rand": result.adjusted_rand}
    said = "".join(f", {name} {score:.3f}" for name, score in scores.items() if score is not None)
    say(f"{len(result.labels):,} series in {result.k} clusters by {result.method}{said}. --json lists them all.")
    if result.sampled:
        say(f"The clusters were found in a sample of {result.fitted:,}, and the other series assigned to them.")
    if result.left_out:
        say(f"Left out for their gaps: {len(result.left_out):,} series ({_some(result.left_out)}).")
    if result.stored:
        say(f"The clusters of {result.stored:,} series are in their metadata.")


def _distances(result: "clusters.Distances") -> None:
    ids = result.ids[:_MATRIX_SHOWN]
    print_table(
        ("", *map(printable, ids)),
        ((each, *map(_number, row[:_MATRIX_SHOWN])) for each, row in zip(ids, result.matrix, strict=False)),
    )
    if len(ids) < len(result.ids):
        say(f"These are the first of {len(result.ids):,} series. --json gives them all, and --plot draws them.")


def _diagnose(result: "clusters.Diagnosis") -> None:
    print_table(
        ("measure", "mean", "nearest", "contrast", "relative spread", ""),
        (
            (
                each.measure,
                *map(_number, (each.mean, each.nearest, each.contrast, each.relative_spread)),
                "of little use" * (not each.useful),
            )
            for each in result.spreads
        ),
    )
    say(f"From {result.sampled:,} series. {result.advice}")


def _backtest(result: "monitors.Backtest") -> None:
    for episode in result.events:
        say(describe_episode(episode))
    threshold = f"the {'calibrated ' * result.calibrated}threshold {result.threshold!r}"
    say(f"Events at {threshold}: {len(result.events):,}, in {result.series.length:,} samples.")


def describe_episode(episode: "events.Episode") -> str:
    time = "" if episode.time is None else f" ({describe_time(episode.time)})"
    neighbour = "" if episode.neighbour is None else f"  nearest {episode.neighbour}"
    moved = f"  moved: {', '.join(episode.channels)}" if episode.channels else ""
    return f"at {episode.offset}{time}  score {_number(episode.score)}{neighbour}{moved}"


def print_live_profile(state: "monitors.LiveProfile") -> None:
    say(f"Motifs and discords in {state.series.length:,} samples from {state.series.offset:,}:")
    _motifs(state.motifs)
    _discords(state.discords)


def print_sketch(state: "monitors.Sketch") -> None:
    rows = (
        (f"{share:.1%}", _some([f"{value:+.3f}" for value in row]))
        for share, row in zip(state.explained, state.components, strict=True)
    )
    _ranked(("energy", "principal component"), rows)
    score = "" if state.score is None else f" The change score is {_number(state.score)}."
    say(f"{len(state.matrix)} rows stand for {state.rows:,}, in {state.bytes:,} bytes.{score} --json gives the matrix.")


def _print_basis(result: "findings.Findings") -> None:
    tried = ", chosen from " + ", ".join(str(each.window) for each in result.tried) if result.tried else ""
    kind = {True: ", normalised", False: ", raw", None: ""}[result.normalize]
    reused = " From a stored profile." * result.reused
    say(f"Window {result.window}{tried}{kind}. {100 * result.lost_to_gaps:.3g}% of windows were lost to gaps.{reused}")


def _ranked(
    headings: Sequence[str], rows: Iterable[Sequence[object]], remark: Callable[[int], object] = lambda _: ""
) -> None:
    ranked = [(number + 1, *row, remark(number) or "") for number, row in enumerate(rows)]
    print_table(("", *headings, ""), ranked) if ranked else say("None was found.")


def _place(place: "findings.Place") -> tuple[str, str]:
    time = "" if place.time is None else f" ({describe_time(place.time)})"
    return f"{place.offset}{time}", describe_annotations(place)


def _some(items: Sequence[object]) -> str:
    return " ".join(map(str, items[:_OFFSETS_SHOWN])) + " ..." * (len(items) > _OFFSETS_SHOWN)


def _number(value: float) -> str:
    return f"{value:.6g}"


_REPORTS: dict[str, Callable[[Any], None]] = {
    "profile": _profile,
    "motifs": _motifs,
    "discords": _discords,
    "compare": _compare,
    "regimes": _regimes,
    "chains": _chains,
    "snippets": _snippets,
    "density": _density,
    "rules": _rules,
    "shapelets": _shapelets,
    "consensus": _consensus,
    "cluster": _cluster,
    "distances": _distances,
    "diagnose": _diagnose,
    "backtest": _backtest,
}
