"""The user's tools and every format, through the command and through Python."""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import HUNDRED_HOURS, MINUTE, heading, measure, repeated, show

from prosodic import Segmenter
from prosodic.core.dataset import Dataset
from prosodic.core.transcript import Transcript
from prosodic.formats.datadir import write_datadir
from prosodic.formats.transcripts.ctm import format_ctm
from prosodic.pipeline.read import read_speech

FORMATS = ("text", "markdown", "json", "ctm", "srt", "vtt", "textgrid", "kaldi")
COMMAND = sys.executable, "-m", "prosodic"
SEGMENT = *COMMAND, "segment", "--model", "fast"


def one_recording(transcript: Transcript) -> Transcript:
    """All the recordings end to end: the hardest case for memory, and the only one that subtitles can hold."""
    lengths = [np.nanmax(transcript.end[rows], initial=0) + 1 for rows in transcript.recordings.values()]
    offset = (np.cumsum(lengths) - lengths)[transcript.recording_codes]
    joined = transcript.with_times(transcript.start + offset, transcript.end + offset)
    return replace(joined, recording=np.full(len(joined), "all", dtype=object), labels={})


def cpu_seconds(function, *arguments):
    started = time.process_time()
    result = function(*arguments)
    return f"{time.process_time() - started:.3f}", result


def run(words: Transcript, sizes: tuple[int, ...] = (MINUTE, HUNDRED_HOURS)) -> None:
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            folder, sample, segmenter = Path(scratch), one_recording(repeated(words, size)), Segmenter("fast")
            (ctm := folder / "in.ctm").write_text(format_ctm(sample))
            segmenter.segment(sample.take(slice(10)))
            seconds, result = cpu_seconds(segmenter.segment, sample)
            heading(f"{size:,} words in Python", "read, CPU s", "write, CPU s")
            for kind in FORMATS:
                written = cpu_seconds(result.save, folder / f"out.{kind}", kind)[0]
                show(kind, cpu_seconds(read_speech, [folder / f"out.{kind}"])[0], written)
            print(f"\n`Segmenter.segment` on words in memory: {seconds} CPU s.")

            write_datadir(folder / "data", Dataset(sample))
            heading(f"{size:,} words, command", "CPU s", "MB")
            show("`segment` CTM to JSON", *measure(*SEGMENT, ctm, "--format", "json"))
            show("`segment` JSON to VTT", *measure(*SEGMENT, folder / "out.json", "--format", "vtt"))
            everything = "--acts", "--disfluencies", "--topics"
            show(f"`segment {' '.join(everything)}`", *measure(*SEGMENT, ctm, *everything))
            show("`score`", *measure(*COMMAND, "score", folder / "out.ctm", folder / "out.json"))
            show("`features` to ark", *measure(*COMMAND, "features", ctm, "-o", folder / "feats.ark"))
            show("`features` to CSV", *measure(*COMMAND, "features", ctm))
            show("`validate-data`", *measure(*COMMAND, "validate-data", folder / "data"))
            show("`segment`, default model", *measure(*COMMAND, "segment", ctm))
            if size == MINUTE:
                show("`plot`", *measure(*COMMAND, "plot", ctm, "-o", folder / "plot.png"))
