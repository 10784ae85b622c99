"""`lookalike cluster`, `distances` and `diagnose`."""

from typing import Annotated, Any

import typer

from lookalike.cli.analyses import any_job, many_series, run_job
from lookalike.cli.options import taking_options_of
from lookalike.cli.searching import Band

Seed = Annotated[int | None, typer.Option(help="The same seed gives the same answer.")]
Cost = Annotated[float | None, typer.Option(help="Of a split or a merge, under msm.")]
StoreAs = Annotated[str | None, typer.Option(help="Write each series' cluster into this metadata field.")]


@taking_options_of(any_job, many_series)
def cluster(
    *,
    k: Annotated[int | None, typer.Option("--k", "-k", help="How many clusters. By default the best number.")] = None,
    max_k: Annotated[int | None, typer.Option(help="Without --k: the most to try.")] = None,
    method: Annotated[str | None, typer.Option(help="graph, spiral, kmeans, kmedoids, kshape or features.")] = None,
    seed: Seed = None,
    against: Annotated[str | None, typer.Option(help="Score the clusters by this field's true labels.")] = None,
    store_as: StoreAs = None,
    metric: Annotated[str | None, typer.Option(help="dtw; or msm, for spiral and kmedoids.")] = None,
    band: Band = None,
    cost: Cost = None,
    neighbours: Annotated[int | None, typer.Option(help="For graph: how many each series is joined to.")] = None,
    dimensions: Annotated[int | None, typer.Option(help="For spiral: the numbers in each series' vector.")] = None,
    sample: Annotated[int | None, typer.Option(help="Cluster at most this many, and assign the rest.")] = None,
    **arguments: Any,
) -> None:
    """Group whole series by shape."""
    run_job("cluster", locals())


@taking_options_of(any_job, many_series)
def distances(
    *,
    metric: Annotated[
        str | None, typer.Option(help="euclidean, dtw, msm, manhattan, chebyshev, minkowski, cosine or correlation.")
    ] = None,
    band: Band = None,
    cost: Cost = None,
    p: Annotated[float | None, typer.Option("--p", help="The order, under minkowski.")] = None,
    **arguments: Any,
) -> None:
    """Measure the distance between every two series."""
    run_job("distances", locals())


@taking_options_of(any_job, many_series)
def diagnose(
    *,
    sample: Annotated[int | None, typer.Option(help="How many series to compare.")] = None,
    seed: Seed = None,
    band: Band = None,
    **arguments: Any,
) -> None:
    """Show how distances spread under Euclidean, DTW and features."""
    run_job("diagnose", locals())


COMMANDS = (cluster, distances, diagnose)
