"""The manual's examples, run in a scratch folder that sees the checkout's `egs`."""

import doctest
import os
import pkgutil
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
from helpers import ROOT, prosodic

from prosodic import cli

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("egs/*/README.md"))]


def blocks(language):
    found = [
        (page, re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)) for page in PAGES
    ]
    return [
        pytest.param(text, id=f"{page.stem}-{number}") for page, texts in found for number, text in enumerate(texts)
    ]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "egs").symlink_to(ROOT / "egs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("session", blocks("console"))
def test_commands_print_what_the_manual_shows(scratch, session):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        assert subprocess.run(command, shell=True, check=True, capture_output=True, text=True).stdout == expected


@pytest.mark.parametrize("session", blocks("pycon"))
def test_python_examples(scratch, session):
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, "manual", None, None))
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert dead_links(page) == []


def test_links_lead_somewhere_in_a_recipe_directory(tmp_path):
    prosodic("recipe", tmp_path)
    assert {page: dead for page in tmp_path.rglob("*.md") if (dead := dead_links(page))} == {}
    assert "shipped/README.md" in (tmp_path / "docs/models.md").read_text()


def dead_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    return [target for target in targets if not (page.parent / unquote(target.removeprefix("file://"))).exists()]


def test_every_tool_and_step_has_help():
    listed = prosodic("--help").stdout
    assert all(
        module.name.replace("_", "-") in listed
        for module in pkgutil.iter_modules(cli.__path__)
        if module.name[0] != "_"
    )
    for script in [ROOT / "run.sh", *ROOT.glob("steps/*.sh")]:
        assert subprocess.run([script, "--help"], cwd=ROOT, capture_output=True, check=True).stdout.startswith(
            b"Usage:"
        )
