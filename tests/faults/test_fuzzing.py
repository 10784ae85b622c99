"""No request gets a 500. No address is allowed for webhooks, so the server can post nowhere."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import urllib3

from lookalike.model.operations import OPERATIONS
from lookalike.server.rest.openapi import _EXAMPLES
from tests.faults.processes import IS_LONG, ROUNDS
from tests.faults.workload import Workload

# Without names that exist, nearly every request would end at a 404.
SETTINGS = """
[dictionaries]
collections = {{ values = ["shapes", "leads"] }}
ids = {{ values = ["peak", "lead"] }}
jobs = {{ values = {jobs} }}
monitors = {{ values = {monitors} }}

[parameters]
"path.collection" = {{ dictionary = "collections", probability = 0.95 }}
"path.job" = {{ dictionary = "jobs", probability = 0.95 }}
"path.monitor" = {{ dictionary = "monitors", probability = 0.95 }}
"query.id" = {{ dictionary = "ids", probability = 0.9 }}
"body.id" = {{ dictionary = "ids", probability = 0.9 }}
"query.wait" = 0
"""
# The first never ends. The others would take away what the rest is tried on.
LEFT_OUT = ("FollowEvents", "DropCollection", "DeleteJob", "DeleteMonitor")
ODD_VALUES = [
    *(0, 1, 2, -1, 2**31, 2**63 - 1, -(2**63), 2**64, 0.5, 1e-320, 1e308, -1e308, True, None, "", "\0", "dtw", "lead"),
    *([], [[]], [0], [None] * 4, [1e100, -1e100] * 2, [[1, 2]] * 4, ["lead"], [""], [{}], {}, {"": {"$in": [[]]}}),
]


def test_no_request_gets_a_server_error(serve, new_database, tmp_path):
    server = serve(new_database()).start()
    client, workload = server.clients[0], Workload(server)
    values, labels = np.random.default_rng(0).normal(size=(4, 200)), [{"label": each} for each in "NVNV"]
    shapes, leads = client.create_collection("shapes", 4), client.create_collection("leads")
    shapes.upsert(values[:, :4], ["peak", "up", "dip", "lead"], labels)
    leads.upsert(values, ["peak", "up", "dip", "lead"], labels, rate=360)
    jobs = [shapes.cluster(2).id, leads.profile("lead", 8).id]
    monitors = [leads.create_live_profile("lead", 8).id, leads.create_sketch("lead", last=50, window=3).id]
    client.job(jobs[0]).wait()

    change_one_field_of_each_example(server, jobs[0], monitors[0])
    (tmp_path / "schemathesis.toml").write_text(SETTINGS.format(jobs=jobs, monitors=monitors))
    run_schemathesis(server, tmp_path)
    assert [job for job in client.jobs() if "unexpectedly" in (job.error or "")] == []
    workload.write(1)
    workload.check()


def change_one_field_of_each_example(server, job, monitor):
    """Random requests seldom pass the checks between fields. These mostly do, and so reach the code behind."""
    cases = [
        (operation, field, value)
        for operation in OPERATIONS
        if operation.name not in LEFT_OUT
        for field in operation.request.model_fields
        if field not in (*operation.path_fields, "wait")
        for value in ODD_VALUES
    ]
    chosen, failures = random.Random(ROUNDS).sample(cases, min(len(cases), 150 * ROUNDS)), []
    # Reads come first, while the series are as they were stored.
    chosen.sort(key=lambda case: (case[0].permission != "read", "Delete" in case[0].name))
    with urllib3.connection_from_url(server.addresses.rest, headers={"Authorization": f"Bearer {server.key}"}) as pool:
        for operation, field, value in chosen:
            example = _EXAMPLES.get(operation.name, {"id": "lead"} if "id" in operation.request.model_fields else {})
            collection = "leads" if example.get("id") == "lead" or "Append" in operation.name else "shapes"
            path = operation.path.format(collection=collection, job=job, monitor=monitor, name="a", webhook="a")
            fields = example | {field: value}
            sent = {"body": json.dumps(fields)} if operation.has_body else {"fields": fields}
            if (reply := pool.request(operation.method, path, retries=False, timeout=60, **sent)).status >= 500:
                failures.append((operation.name, field, value, reply.status))
    print(f"{len(chosen)} of {len(cases)} changed examples")
    assert failures == []


def run_schemathesis(server, folder):
    line = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.addresses.rest}/openapi.json"]
    line += ["--header", f"Authorization: Bearer {server.key}", "--checks=not_a_server_error", "--max-redirects=0"]
    line += [f"--seed={ROUNDS}", f"--max-examples={max(1, ROUNDS // 2)}", "--no-shrink", "--suppress-health-check=all"]
    line += [f"--phases=fuzzing{',coverage' * IS_LONG}", *(f"--exclude-operation-id={each}" for each in LEFT_OUT)]
    environment = os.environ | {"no_proxy": "*", "SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("json_lines.py"))}
    ended = subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)
    print(ended.stdout[-300:])
    assert ended.returncode == 0, ended.stdout + ended.stderr
