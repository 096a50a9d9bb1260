"""Every reader that has no writer, on files made here in each maker's shape; and batches of short files."""

import json
import tempfile
from pathlib import Path

from measure import HUNDRED_HOURS, MINUTE, heading, measure, repeated, show
from tools import COMMAND, one_recording

from prosodic.core.transcript import Transcript
from prosodic.formats.transcripts.ctm import format_ctm

SEGMENT_WORDS = 12
# How each wraps a list of words, and how it writes one from its text, start and end.
SHAPES = {
    "Whisper": (
        lambda words: {"segments": [{"text": "".join(w["word"] for w in own), "words": own} for own in split(words)]},
        lambda word, start, end: {"word": f" {word}", "start": start, "end": end, "probability": 0.9},
    ),
    "Amazon": (
        lambda words: {"results": {"transcripts": [{"transcript": ""}], "items": words}},
        lambda word, start, end: {
            "type": "pronunciation",
            "start_time": str(start),
            "end_time": str(end),
            "alternatives": [{"content": word, "confidence": "0.9"}],
        },
    ),
    "Google": (
        lambda words: {"results": [{"alternatives": [{"words": own}]} for own in split(words)]},
        lambda word, start, end: {"word": word, "startTime": f"{start}s", "endTime": f"{end}s"},
    ),
    "Deepgram": (
        lambda words: {"results": {"channels": [{"alternatives": [{"words": words}]}]}},
        lambda word, start, end: {"word": word, "punctuated_word": word, "start": start, "end": end, "speaker": 0},
    ),
    "Speechmatics": (
        lambda words: {"format": "2.9", "results": words},
        lambda word, start, end: {
            "type": "word",
            "start_time": start,
            "end_time": end,
            "alternatives": [{"content": word, "confidence": 0.9, "speaker": "S1"}],
        },
    ),
    "IBM": (
        lambda words: {"results": [{"alternatives": [{"timestamps": own}]} for own in split(words)]},
        lambda word, start, end: [word, start, end],
    ),
    "Hugging Face": (
        lambda words: {"chunks": words},
        lambda word, start, end: {"text": f" {word}", "timestamp": [start, end]},
    ),
}
READ = """
import sys
from prosodic.formats.transcripts import read_transcript
assert len(read_transcript(sys.argv[1])[0]) == int(sys.argv[2])"""


def split(words: list) -> list[list]:
    return [words[first : first + SEGMENT_WORDS] for first in range(0, len(words), SEGMENT_WORDS)]


def whisper_tsv(rows: list[tuple]) -> str:
    lines = (
        f"{own[0][1] * 1000:.0f}\t{own[-1][2] * 1000:.0f}\t{' '.join(row[0] for row in own)}\n" for own in split(rows)
    )
    return "start\tend\ttext\n" + "".join(lines)


def readers(words: Transcript, sizes: tuple[int, ...] = (MINUTE, HUNDRED_HOURS)) -> None:
    """In a fresh process, with its imports."""
    speaker = words.take(max(words.streams.values(), key=len)).with_estimated_times()
    for size in sizes:
        sample = one_recording(repeated(speaker, size))
        rows = list(zip(sample.word, sample.start.round(2).tolist(), sample.end.round(2).tolist(), strict=True))
        heading(f"reading {size:,} words", "CPU s", "MB")
        with tempfile.TemporaryDirectory() as folder:
            for name, (wrap, entry) in SHAPES.items():
                (path := Path(folder, "in.json")).write_text(json.dumps(wrap([entry(*row) for row in rows])))
                show(name, *measure(COMMAND[0], "-c", READ, path, str(size)))
            (path := Path(folder, "in.tsv")).write_text(whisper_tsv(rows))
            show("Whisper's TSV", *measure(COMMAND[0], "-c", READ, path, str(size)))


def batches(words: Transcript, counts: tuple[int, ...] = (1000, 10_000)) -> None:
    heading(f"files of {MINUTE} words, `fast`", "CPU s", "MB")
    for count in counts:
        sample = one_recording(repeated(words, count * MINUTE))
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, "in")).mkdir()
            (whole := Path(scratch, "all.ctm")).write_text(format_ctm(sample))
            for number in range(count):
                text = format_ctm(sample.take(slice(number * MINUTE, (number + 1) * MINUTE)))
                lines = (f"{number}{line.removeprefix('all')}" for line in text.splitlines(keepends=True))
                (folder / f"{number}.ctm").write_text("".join(lines))
            segment = *COMMAND, "segment", "--model", "fast", "-o", f"{scratch}/out/"
            show(f"{count:,}", *measure(*segment, folder))
            if count == counts[-1]:
                show("the same words in one file", *measure(*segment, whole))
