"""A database of the first schema opens whole."""

from pathlib import Path

import psycopg

from lookalike import migrations
from lookalike.model.json_bodies import to_json
from lookalike.storage import backups
from lookalike.storage.database import Database
from lookalike.storage.health import schema_revision
from tests import naive
from tests.migrations.first_contents import numbers, write


def everything(client):
    """Values are packed, so they are compared bit for bit."""
    found = {}
    for info in client.collections():
        collection = client.collection(info.name)
        series = [to_json(collection.get(each), packed=True) for each in collection.ids()]
        query = numbers(20, info.length or 8, info.channel_count)
        answers = [collection.match(query[:8], 5), *([collection.search(query, 50)] if info.length else [])]
        ranked = [[(match.id, match.offset, round(match.distance, 6)) for match in each.matches] for each in answers]
        found[info.name] = (info.model_dump(exclude={"index", "version"}), series, ranked)
    return found


def test_it_holds_what_the_same_writes_would_store_today(new_database, start_server, tmp_path):
    url = new_database()
    backups.restore(Database(url), Path(__file__).with_name("first_schema.dump"))
    with psycopg.connect(url) as connection:
        assert schema_revision(connection) == migrations.revisions()[0]
    with start_server(tmp_path / "old", url) as (_, old), start_server(tmp_path / "new", new_database()) as (_, new):
        write(new)
        assert everything(old) == everything(new)
        assert [info.count for info in old.collections()] == [0, 20, 2, 40, 4, 9, 2]
        assert old.collection("plain").get("ünï/cödé 心").values.tolist() == (numbers(2, 3, 16) / 3)[1].tolist()

        for client in (old, new):
            client.collection("plain").upsert(numbers(21, 2, 16), ["s0", "later"])
            client.collection("recordings").append("ecg", numbers(22, 900, 2), offset=2200)
            client.collection("recordings").delete(["timed"])
        assert everything(old) == everything(new)
        stored = {each.id: (each.values, {}) for each in old.collection("plain").series(with_values=True)}
        expected = naive.search(stored, id="later", k=3)
        assert [match.id for match in old.collection("plain").search(id="later", k=3).matches] == [
            each for _, each in expected
        ]
        assert old.collection("recordings").motifs("gappy", 20).result().motifs
