"""What a job gives."""

from lookalike.model import clusters, findings, monitors
from lookalike.model.base import Document
from lookalike.model.jobs import JobInfo


class JobResult(Document):
    """The field that is named as the job's kind is set once there is a result."""

    job: JobInfo | None = None
    device: str | None = None
    """With a result: `cuda` if a GPU did any of the work, and otherwise `cpu`."""
    profile: findings.Profile | None = None
    motifs: findings.Motifs | None = None
    discords: findings.Discords | None = None
    compare: findings.Comparison | None = None
    regimes: findings.Regimes | None = None
    chains: findings.Chains | None = None
    snippets: findings.Snippets | None = None
    density: findings.Density | None = None
    rules: findings.Rules | None = None
    shapelets: findings.Shapelets | None = None
    consensus: findings.Consensus | None = None
    cluster: clusters.Clusters | None = None
    distances: clusters.Distances | None = None
    diagnose: clusters.Diagnosis | None = None
    backtest: monitors.Backtest | None = None


class SubmittedJob(JobInfo):
    result: JobResult | None = None
    """With `with_result`, if it has succeeded already."""
