"""Time the hidden-event N-gram against IRSTLM, from the same tagged text file to an unpruned ARPA file."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from prosodic.core.files import read_lines, write_text
from prosodic.core.labels import YES
from prosodic.formats.datadir import read_datadir
from prosodic.models.ngram import END, START, NgramModel

EVENT = "<sentence>"


def compare(train_dir: Path, test_dir: Path, order: int = 3) -> list[dict[str, Any]]:
    """A row for each system. Perplexity leaves out unseen words, which each system prices in its own way."""
    train, test = _tagged_streams(train_dir), _tagged_streams(test_dir)
    known = set().union(*train)
    test = [[token for token in stream if token in known] for stream in test]
    systems = {"prosodic": _ours} | ({"IRSTLM": _irstlm} if shutil.which("irstlm") else {})
    NgramModel.train([], order)  # compile, or load compiled code, outside the timing
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        text, arpa = Path(folder, "text"), Path(folder, "lm.arpa")
        write_text(text, "".join(" ".join([START, *stream, END]) + "\n" for stream in train))
        for system, estimate in systems.items():
            started = sum(os.times()[:4])
            estimate(text, arpa, order)
            seconds = sum(os.times()[:4]) - started
            log_probability = NgramModel.load(arpa).log_probabilities(test).sum()
            perplexity = np.exp(-log_probability / sum(len(stream) + 1 for stream in test))
            rows.append(
                {"system": system, "order": order, "tokens": sum(map(len, train))}
                | {"cpu_seconds": round(seconds, 2), "perplexity": round(float(perplexity), 2)}
            )
    return rows


def _tagged_streams(folder: Path) -> list[list[str]]:
    transcript = read_datadir(folder).transcript
    pairs = np.column_stack([transcript.tokens, np.where(transcript.label("sentence") == YES, EVENT, "")])
    return [[token for token in pairs[rows].ravel() if token] for rows in transcript.streams.values()]


def _ours(text: Path, arpa: Path, order: int) -> None:
    streams = [line.split()[1:-1] for _, line in read_lines(text)]
    NgramModel.train(streams, order, set().union(*streams)).save(arpa)


def _irstlm(text: Path, arpa: Path, order: int) -> None:
    options = [f"-tr={text}", f"-n={order}", "-lm=ikn", "-ps=no", f"-o={arpa}"]
    subprocess.run(["irstlm", "tlm", *options], check=True, capture_output=True)
