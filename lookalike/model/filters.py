"""The filter language: `{"label": "V", "age": {"$gte": 60}}`, parsed into a small tree."""

from typing import Annotated, Any, Literal, NamedTuple

import orjson
from pydantic import AfterValidator, Field

from lookalike.model.documents import check_json, dump_json, quoted
from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_FILTER_TERMS

ID_FIELD = "$id"
ORDERINGS = ("$gt", "$gte", "$lt", "$lte")
_OPERATORS = ("$eq", "$ne", *ORDERINGS, "$in", "$nin", "$exists", "$not")


class Test(NamedTuple):
    field: str
    operator: str  # "$in", "$exists", or one of ORDERINGS; the others are written with these
    operand: Any


class Combination(NamedTuple):
    operator: Literal["$and", "$or", "$not"]  # "$not" has one term
    terms: list["Condition"]


Condition = Test | Combination


def parse_filter(document: Any) -> Condition:
    if not isinstance(document, dict):
        raise ValueError(f'a filter is an object such as {{"label": "V"}}, not {_shown(document)}')
    return Combination("$and", [_parse_entry(name, value) for name, value in document.items()])


def field_of(metadata: dict[str, Any], name: str) -> Any:
    """None if it is missing. A name with dots is a field of that name, or else a path."""
    if name in metadata:
        return metadata[name]
    value: Any = metadata
    for step in name.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def canonical(value: Any) -> bytes:
    """The same bytes for values that a filter holds equal, as it does 1 and 1.0."""

    def whole(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: whole(member) for name, member in value.items()}
        if isinstance(value, list):
            return [whole(member) for member in value]
        return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**63 else value

    return orjson.dumps(whole(value))


def _parse_entry(name: str, value: Any) -> Condition:
    if name == "$not":
        return _negated(parse_filter(value))
    if name in ("$and", "$or"):
        if not isinstance(value, list) or not value:
            raise ValueError(f"{name} takes a list of one or more filters, not {_shown(value)}")
        return Combination("$and" if name == "$and" else "$or", [parse_filter(term) for term in value])
    if name.startswith("$") and name != ID_FIELD:
        raise ValueError(f"unknown operator {quoted(name)}; expected a field's name, $id, $and, $or or $not")
    return _parse_field(name, value)


def _parse_field(field: str, value: Any) -> Condition:
    if isinstance(value, dict) and any(key.startswith("$") for key in value):
        return Combination("$and", [_parse_test(field, *entry) for entry in value.items()])
    return _parse_test(field, "$eq", value)


def _parse_test(field: str, operator: str, operand: Any) -> Condition:
    if operator not in _OPERATORS:
        raise ValueError(f"unknown operator {quoted(operator)} on {quoted(field)}; use {' '.join(_OPERATORS)}")
    if operator == "$not":
        return _negated(_parse_field(field, operand))
    if operator == "$exists":
        _require(isinstance(operand, bool), field, operator, "true or false", operand)
        return Test(field, operator, None) if operand else _negated(Test(field, operator, None))
    if operator in ("$in", "$nin"):
        _require(isinstance(operand, list), field, operator, "a list", operand)
    values = operand if operator in ("$in", "$nin") else [operand]
    if field == ID_FIELD:
        _require(all(isinstance(value, str) for value in values), field, operator, "text", operand)
    if operator in ORDERINGS:
        _require(type(operand) in (int, float, str), field, operator, "a number or text", operand)
        return Test(field, operator, operand)
    test = Test(field, "$in", values)
    return _negated(test) if operator in ("$ne", "$nin") else test


def _negated(condition: Condition) -> Condition:
    return Combination("$not", [condition])


def _require(holds: bool, field: str, operator: str, expected: str, operand: Any) -> None:
    if not holds:
        raise ValueError(f"{operator} on {quoted(field)} takes {expected}, not {_shown(operand)}")


def _shown(value: Any) -> str:
    return dump_json(value).decode()[:60]


def _count_terms(condition: Condition) -> int:
    return 1 if isinstance(condition, Test) else max(1, sum(map(_count_terms, condition.terms)))


def _check_filter(document: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = orjson.loads(dump_json(check_json(document)))  # Tuples and numpy values too.
    if (terms := _count_terms(parse_filter(plain))) > MAX_FILTER_TERMS:
        raise LimitExceededError(f"has {terms} terms; the limit is {MAX_FILTER_TERMS}. $in takes a list as one")
    return plain


Filter = Annotated[dict[str, Any], AfterValidator(_check_filter), Field(examples=[{"label": "V", "age": {"$gte": 60}}])]
