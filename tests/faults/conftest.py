from contextlib import ExitStack

import pytest

from tests.faults.processes import Server


@pytest.fixture
def serve(tmp_path):
    """Makes servers. Whatever befalls them, none may log an error that nobody foresaw."""
    made = []

    def make(url=None, directory=None, foreseen=()):
        made.append((server := Server(directory or tmp_path / f"server{len(made)}", url), foreseen))
        stack.callback(server.close)
        return server

    with ExitStack() as stack:
        yield make
    for server, foreseen in made:
        errors = server.logged("error") if server.log.exists() else []
        assert [error for error in errors if not any(each in error for each in foreseen)] == []
