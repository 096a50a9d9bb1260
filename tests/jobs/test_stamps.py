"""A step's folder: what makes it stale, and what redoing it may remove."""

import os

import pytest
from helpers import write_files

from prosodic.recipe.jobs.stamps import Step, discard, finish


def made(step, files):
    step.begin()
    write_files(step.folder, files)
    finish(step.folder)
    return step


def changed_unseen(path):
    before = path.stat()
    path.write_text(path.read_text().swapcase())
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def names(folder):
    return sorted(
        str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file() and path.name != ".stamp.json"
    )


def test_redoing_a_step_keeps_the_users_files(tmp_path):
    step = made(Step(tmp_path / "lm"), {"lm.arpa": "a", "inner/part": "b", "log/lm.1.log": ""})
    mine = ["checkpoint-notes", "inner/notes", "log/notes", "notes.txt"]
    write_files(step.folder, dict.fromkeys(mine, "mine"))
    for _ in range(2):
        step.begin()  # and killed
        assert names(step.folder) == mine
        made(step, {"lm.arpa": "c"})
    discard(step.folder)
    assert names(step.folder) == mine


def test_a_file_put_into_an_unfinished_step_is_set_aside(tmp_path):
    (step := Step(tmp_path / "lm")).begin()
    while (write_files(step.folder, {"notes": "mine"}) / "notes").stat().st_ctime_ns <= (
        step.folder / ".stamp.json"
    ).stat().st_ctime_ns:
        pass
    step.begin()
    assert [path.read_text() for path in (tmp_path / ".edited").iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["first/out", "corpus/words", "a.wav"])
def test_a_change_that_restores_the_time_is_seen(tmp_path, name):
    write_files(tmp_path, {"corpus/words": "abc", "a.wav": "abc"})
    first = made(Step(tmp_path / "first"), {"out": "abc", "wav.scp": f"a {tmp_path}/a.wav\n"})
    second = made(Step(tmp_path / "second", inputs=[first.folder], sources=[tmp_path / "corpus"]), {"out": "x"})
    assert not second.why_stale()
    changed_unseen(tmp_path / name)
    assert second.why_stale() == "was made with other inputs" and bool(first.why_stale()) == (name == "first/out")
