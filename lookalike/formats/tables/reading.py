"""From a table to its series."""

from collections.abc import Sequence

import pyarrow as pa

from lookalike.formats.pieces import Piece, Reading, listed
from lookalike.formats.tables.by_column import read_columns
from lookalike.formats.tables.by_row import read_rows
from lookalike.formats.tables.columns import Column
from lookalike.formats.tables.layout import Plan, understand
from lookalike.formats.tables.table import SAMPLE_ROWS, SurpriseError, Table, Wanted
from lookalike.model.errors import InvalidInputError

_MOST_SURPRISES = 50


def read_table(table: Table, reading: Reading) -> list[Piece]:
    sample = next((batch.cells for batch in table.batches(Wanted(may_widen=True)) if len(batch.cells)), None)
    if sample is None:
        raise InvalidInputError("it has no rows")
    sample = sample.slice(0, SAMPLE_ROWS)
    for surprises in range(_MOST_SURPRISES):
        plan = understand(table, sample, reading)
        try:
            pieces = read_rows(table, plan, reading) if plan.by_row else read_columns(table, plan, reading, surprises)
        except SurpriseError as surprise:
            if surprise.cells.schema != sample.schema:
                break
            sample = pa.concat_batches([sample, surprise.cells])
            continue
        _explain(plan, reading)
        return pieces
    raise InvalidInputError("its columns change their kind from row to row. Give --channel and --id-column")


def _explain(plan: Plan, reading: Reading) -> None:
    def named(columns: Sequence[Column]) -> str:
        return listed(columns, 10)

    reading.summary.layout = "rows" if plan.by_row else "long" if plan.ids else "columns"
    if plan.by_row:
        reading.note(f"Each row is a series, from {plan.values[0]} to {plan.values[-1]}.")
    if plan.clock:
        role = "The order comes" if plan.clock.unit == "count" else "Times come"
        reading.note(f"{role} from {plan.clock}{', ' * bool(plan.clock.explanation)}{plan.clock.explanation}.")
    for columns, role in ((plan.ids, "Ids come"), (plan.labels, "Labels come"), (plan.metadata, "Metadata comes")):
        if columns:
            reading.note(f"{role} from {named(columns)}.")
    if any(column.style.decimal == "," and column.cells.type == pa.string() for column in plan.values):
        reading.note("Numbers have decimal commas.")
    for reason in dict.fromkeys(plan.left_out.values()):
        reading.leave_out(f"{listed((column for column, own in plan.left_out.items() if own == reason), 50)}: {reason}")
