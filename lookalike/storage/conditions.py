"""Filters as SQL over `id` and `metadata`. Users' text only ever travels as a parameter."""

from typing import Any, NamedTuple

from lookalike.model.documents import dump_json
from lookalike.model.filters import ID_FIELD, Condition, Test, parse_filter

_COMPARISONS = {"$gt": ">", "$gte": ">=", "$lt": "<", "$lte": "<="}


class Sql(NamedTuple):
    text: str
    parameters: list[Any]


def filter_sql(document: dict[str, Any] | None) -> Sql:
    return _condition(parse_filter(document or {}))


def field_sql(field: str) -> Sql:
    """A metadata field as jsonb, or NULL. A name with dots is a field of that name, or else a path."""
    if "." in field:
        return Sql("coalesce(metadata -> %s::text, metadata #> %s::text[])", [field, field.split(".")])
    return Sql("(metadata -> %s::text)", [field])


def _condition(condition: Condition) -> Sql:
    if isinstance(condition, Test):
        return _id_test(condition) if condition.field == ID_FIELD else _field_test(condition)
    terms = [_condition(term) for term in condition.terms]
    joined = (" OR " if condition.operator == "$or" else " AND ").join(f"({term.text})" for term in terms) or "true"
    # A test on a missing field is NULL, and its opposite must hold.
    text = f"({joined}) IS NOT TRUE" if condition.operator == "$not" else joined
    return Sql(text, [parameter for term in terms for parameter in term.parameters])


def _id_test(test: Test) -> Sql:
    if test.operator == "$exists":
        return Sql("true", [])
    if test.operator == "$in":
        return Sql("id = ANY(%s::text[])", [test.operand])
    return Sql(f"id {_COMPARISONS[test.operator]} %s::text", [test.operand])


def _field_test(test: Test) -> Sql:
    field, names = field_sql(test.field)
    if test.operator == "$exists":
        return Sql(f"{field} IS NOT NULL", names)
    if test.operator == "$in":
        values = [dump_json(value).decode() for value in test.operand]
        return Sql(f"coalesce({field}, 'null') = ANY(%s::jsonb[])", [*names, values])
    comparison = _COMPARISONS[test.operator]
    if isinstance(test.operand, str):
        text = f"""jsonb_typeof({field}) = 'string' AND ({field} #>> '{{}}') COLLATE "C" {comparison} %s::text"""
        return Sql(text, [*names, *names, test.operand])
    text = f"jsonb_typeof({field}) = 'number' AND {field} {comparison} %s::jsonb"
    return Sql(text, [*names, *names, dump_json(test.operand).decode()])
