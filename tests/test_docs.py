"""The examples in the README and the manual run as they are written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page, "python") and page.stem != "gpu"], ids=lambda page: page.name
)
def test_python_examples_run(page, server, server_directory):
    environment = os.environ | {"LOOKALIKE_DATA_DIR": str(server_directory)}
    assert subprocess.run([sys.executable, "-c", examples(page, "python")], env=environment).returncode == 0


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_shell_examples_run(server):
    environment = os.environ | {
        "LOOKALIKE_URL": server.addresses.rest,
        "LOOKALIKE_API_KEY": server.key,
        "no_proxy": "*",
    }
    script = f'lookalike() {{ "$0" -m lookalike "$@"; }}\n{examples(ROOT / "docs" / "interfaces.md", "sh")}'
    output = subprocess.run(["sh", "-ec", script, sys.executable], env=environment, capture_output=True, check=True)
    assert b'"matches":[{"id":"peak"' in output.stdout
    assert b"label=V" in output.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
