"""Small builders that the tests share."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from prosodic import Segmenter, Transcript

ROOT = Path(__file__).parents[1]
TALK = (
    "thanks for coming in|.6 we shipped the new parser on monday|.6 it is about twice as fast as the old one|.7 "
    "did you get a chance to try it|.8 i think we should talk about the budget next|.6 it looks fine to me|0"
)


def segmenter(**options):
    return Segmenter(**{"model": "fast"} | options)


def spoken(text=TALK, speaker="A", recording="call", start=0.0):
    """Timed words. `word|0.5` is a lengthened word, followed by that pause, that ends a sentence."""
    words, starts, ends, labels = [], [], [], []
    for item in text.split():
        word, _, pause = item.partition("|")
        length = round((0.06 + 0.04 * len(word)) * (1.5 if pause else 1), 2)
        words.append(word), starts.append(round(start, 2)), ends.append(round(start + length, 2))
        labels.append("1" if pause else "0")
        start += length + float(pause or 0)
    return Transcript.of(words, starts, ends, speaker, recording, {"sentence": labels})


def conversation(seed, words=120, speakers=3, recording="m"):
    """Random words and labels, with the speakers' streams overlapping freely."""
    rng, parts = np.random.default_rng(seed), []
    for speaker in "abcdefg"[:speakers]:
        count = words // speakers
        lengths = rng.integers(5, 50, count) / 100
        start = np.cumsum(lengths + rng.choice([0, 0, 0, 0.2, 1.5], count)) - lengths + rng.integers(100) / 100
        labels = {"sentence": rng.choice(["0", "1"], count, p=[0.8, 0.2]).tolist()}
        text = rng.choice(["so", "we", "need", "yeah", "the", "cable", "uh"], count).tolist()
        parts.append(Transcript.of(text, start.round(2), (start + lengths).round(2), speaker, recording, labels))
    return Transcript.concatenate(parts)


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def prosodic(*arguments, stdin=None, check=True):
    done = subprocess.run(
        [sys.executable, "-m", "prosodic", *map(str, arguments)], input=stdin or "", capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


def run_recipe(work, *options, check=True, root=ROOT):
    done = subprocess.run([root / "run.sh", "--work", work, *map(str, options)], capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done
