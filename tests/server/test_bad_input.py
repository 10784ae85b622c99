"""Bad input gets an error that names the cause, the same over both transports, and stores nothing."""

import re

import numpy as np
import pytest

from lookalike import InvalidInputError, LimitExceededError, LookalikeError, NotFoundError
from lookalike.clients.collection import Collection

GOOD = [1, 2, 3]


def nested(depth):
    return {"$not": nested(depth - 1)} if depth else {"a": 1}


CASES = {
    'series "b" has 2 values; collection "strict" holds series of 3': lambda c: c.upsert([GOOD, [1, 2]], ["a", "b"]),
    'series "b" has NaN at position 1': lambda c: c.upsert([GOOD, [1, np.nan, 3]], ["a", "b"]),
    "series 1 has infinity at position 2": lambda c: c.upsert(np.array([GOOD, [1, 2, -np.inf]], np.float32)),
    "has 3 samples of 2 channels": lambda c: c.upsert(np.ones((1, 3, 2))),
    "rows are ragged: row 1 has 1 values, and row 0 has 2": lambda c: c.upsert([[[1, 2], [3], [4, 5]]]),
    "'2' at position 1 is not a number": lambda c: c.upsert([[1, "2", 3]]),
    "is not a number": lambda c: c.upsert(np.ones((1, 3), complex)),
    "for one, pass [values]": lambda c: c.upsert(GOOD),
    'id "a" is given more than once': lambda c: c.upsert([GOOD] * 3, ["a", "b", "a"]),
    "ids has 1 entries, for 2 series": lambda c: c.upsert([GOOD] * 2, ["a"]),
    "an id cannot be empty": lambda c: c.upsert([GOOD], [""]),
    '"a\\u0000" holds NUL': lambda c: c.upsert([GOOD], ["a\0"]),
    "surrogates": lambda c: c.upsert([GOOD], ["\ud800"]),
    "holds NUL": lambda c: c.upsert([GOOD], ["a"], [{"k": ["\0"]}]),
    "holds infinity": lambda c: c.upsert([GOOD], ["a"], [{"k": np.inf}]),
    "cannot be stored as JSON": lambda c: c.upsert([GOOD], ["a"], [{"k": {1, 2}}]),
    'query has 2 values; collection "strict" holds series of 3': lambda c: c.search([1, 2]),
    "query has NaN at position 0": lambda c: c.search([None, 2, 3]),
    "query 1 has NaN at position 2": lambda c: c.search_many([GOOD, [1, 2, None]]),
    "query 700 has NaN at position 0": lambda c: c.search_many([GOOD] * 700 + [[None, 2, 3]]),
    "queries: rows are ragged": lambda c: c.search_many([GOOD, [1]]),
    "expected (queries, length[, channels])": lambda c: c.search_many(GOOD),
    "give either query or id": lambda c: c.search(GOOD, id="kept"),
    "k: Input should be greater than or equal to 1": lambda c: c.search(GOOD, 0),
    "max_distance: Input should be greater than or equal to 0": lambda c: c.search(GOOD, max_distance=np.nan),
    "metric: Input should be": lambda c: c.search(GOOD, metric="cosine"),
    "per_group needs group_by": lambda c: c.search(GOOD, per_group=2),
    "exclude_same needs a stored query": lambda c: c.search(GOOD, exclude_same="a"),
    'series "kept" has no field "patient"': lambda c: c.search(id="kept", exclude_same="patient"),
    'unknown operator "$regex" on "a"': lambda c: c.search(GOOD, filter={"a": {"$regex": "x"}}),
    'unknown operator "$nor"': lambda c: c.count({"$nor": []}),
    '$in on "a" takes a list': lambda c: c.delete(filter={"a": {"$in": "xy"}}),
    '$gt on "a" takes a number or text': lambda c: c.page({"a": {"$gt": None}}),
    "an empty filter is refused": lambda c: c.delete(filter={}),
    "give ids or a filter": lambda c: c.delete(),
    'id "kept" is given more than once': lambda c: c.update_metadata(["kept", "kept"], {"a": 1}),
}
PAST_A_LIMIT = {
    "has 1026 bytes; the limit is 1024": lambda c: c.upsert([GOOD], ["é" * 513]),
    "bytes of metadata": lambda c: c.upsert([GOOD], ["a"], [{"k": "x" * 2**20}]),
    "has 1e+200 at position 0": lambda c: c.upsert([[1e200, 0, 0]]),
    "k: Input should be less than or equal to 100000": lambda c: c.search(GOOD, 10**30),
    "nested more than 32 deep": lambda c: c.count(nested(40)),
    "has 1001 terms": lambda c: c.count({"$or": [{"a": 1}] * 1001}),
}
NOT_FOUND = {
    'no series "z" in collection "strict"': lambda c: c.get("z"),
    'no series "y" in collection "strict"': lambda c: c.search(id="y"),
    'no collection "absent"': lambda c: Collection(c._transport, "absent").search(GOOD),
    'there is no collection "absent"': lambda c: Collection(c._transport, "absent").upsert(np.ones((9000, 3))),
}


@pytest.fixture(scope="module")
def strict(clients):
    clients["grpc"].create_collection("strict", 3).upsert([GOOD], ["kept"])
    return [client.collection("strict") for client in clients.values()]


@pytest.mark.parametrize(
    ("kind", "cause", "attempt"),
    [
        pytest.param(kind, cause, attempt, id=cause)
        for kind, cases in (
            (InvalidInputError, CASES),
            (LimitExceededError, PAST_A_LIMIT),
            (NotFoundError, NOT_FOUND),
        )
        for cause, attempt in cases.items()
    ],
)
def test_the_error_names_the_cause(strict, kind, cause, attempt):
    errors = []
    for collection in strict:
        with pytest.raises(LookalikeError, match=re.escape(cause)) as caught:
            attempt(collection)
        errors.append((caught.type, str(caught.value)))
    assert errors[0] == errors[1]
    assert errors[0][0] is kind
    assert (strict[0].ids(), strict[0].info().version) == (["kept"], 1)


@pytest.mark.parametrize(
    ("cause", "settings"),
    [
        ("a name holds letters", {"name": "a/b"}),
        ("a name holds letters", {"name": ".."}),
        ("length: Input should be greater", {"length": 0}),
        ("the limit is 262144", {"length": 10**6}),
        ("dimensions is 9, but a series has only 8 values", {"length": 8, "dimensions": 9}),
        ("representation: Input should be", {"length": 8, "representation": "wavelet"}),
        ("for a collection with a length", {"detrend": True}),
        ("two channels have the same name", {"channels": ["a", "a"]}),
    ],
)
def test_bad_settings_make_no_collection(db, name, cause, settings):
    with pytest.raises(InvalidInputError, match=cause):
        db.create_collection(**{"name": name} | settings)
    assert name not in [each.name for each in db.collections()]
