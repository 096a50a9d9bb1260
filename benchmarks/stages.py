"""Each stage of each task through `run.sh`, on a corpus scaled to a chosen number of words."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measure import heading, measure, repeated, show

from prosodic.core.dataset import Dataset
from prosodic.formats.datadir import read_datadir, write_datadir

RUN = Path(__file__).parents[1] / "run.sh"
FIRST_TASK_STAGE = 4


def run(data: Path, scale: float, tasks: Sequence[str], conf: Path) -> None:
    """`data` holds train, dev and test. Each is scaled by `scale`; audio and phones are left out."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus, total = Path(scratch, "corpus"), 0
        for split in ("train", "dev", "test"):
            words = read_datadir(data / split).transcript
            write_datadir(corpus / split, Dataset(words := repeated(words, round(scale * len(words)))))
            total += len(words)
        heading(f"{total:,} words: CPU s (MB) in stage", *map(str, range(10)))
        options = ["--recipe", "template", "--corpus", corpus, "--work", Path(scratch, "work"), "--nj", "1"]
        options += ["--tagger", "fast"]
        for number, task in enumerate(tasks):
            first, cells = FIRST_TASK_STAGE if number else 0, []
            for stage in map(str, range(first, 10)):
                only = "--task", task, "--conf", conf, "--stage", stage, "--stop-stage", stage
                try:
                    cells.append("{} ({})".format(*measure(RUN, *options, *only)))
                except subprocess.CalledProcessError:  # the corpus has no labels for this task
                    break
            show(task, *[""] * first, *cells)
