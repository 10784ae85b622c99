"""What a job runs."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from lookalike.kernels.devices import device_name
from lookalike.mining.execution import Run
from lookalike.model import operations
from lookalike.model.base import Document, InCollection
from lookalike.model.job_results import JobResult, SubmittedJob
from lookalike.model.jobs import JobInfo
from lookalike.model.operations import Operation
from lookalike.proto.convert import codecs
from lookalike.storage.archives import Arrays, within_limit
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection, Database

Asked = TypeVar("Asked", bound=InCollection)

_RESULTS = codecs(operations.GET_JOB_RESULT.name)[1]


class Analysis(ABC, Generic[Asked]):
    """Making one finds and checks its inputs. That is done at submission, and again when the job starts."""

    operation: ClassVar[Operation[Any, SubmittedJob]]

    # Queueing it would take longer than running it.
    is_short = False

    def __init__(self, database: Database, connection: Connection, request: Asked) -> None:
        self.database, self.request = database, request
        self.collection = find_collection(connection, request.collection)
        self.attachments: dict[str, Arrays] = {}
        self.check(connection)

    @abstractmethod
    def check(self, connection: Connection) -> None:
        """Refuse what cannot be done, without reading any values."""

    @abstractmethod
    def read(self, connection: Connection) -> None:
        """Take in all that is needed, in the snapshot that was checked."""

    @abstractmethod
    def compute(self, run: Run) -> Document: ...

    def best_so_far(self, run: Run) -> Document | None:
        return None

    def commit(self, connection: Connection) -> None:
        """Write anything else, in the transaction that ends the job."""

    def as_job_result(self, result: Document, run: Run) -> JobResult:
        return JobResult.model_validate({self.operation.kind: result, "device": device_name(run.watch.card_used)})

    def encode(self, result: Document, run: Run) -> bytes:
        """As a message of the public contract, so that every later release reads it."""
        return within_limit(_RESULTS.encode(self.as_job_result(result, run), packed=True))


def decode_result(job: JobInfo, data: bytes | None) -> JobResult:
    return JobResult.model_validate(_RESULTS.decode(data or b"", strict=False) | {"job": job})
