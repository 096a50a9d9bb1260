"""How well the default subtitles keep their limits, and where their cues end, beside Whisper's --max_line_width."""

import argparse
import warnings
from pathlib import Path

import numpy as np
from measure import heading, show

from prosodic import Segmenter, Transcript
from prosodic.languages.marks import split_mark

LIMITS = Segmenter()
WHISPERS_LONG_PAUSE = 3.0


def shown_cues(srt: str) -> list[tuple[float, list[str]]]:
    """Each cue's seconds and lines, read from the file's text."""

    def seconds(stamp: str) -> float:
        return sum(float(part) * 60**power for power, part in enumerate(stamp.replace(",", ".").split(":")[::-1]))

    blocks = (block.splitlines() for block in srt.strip().split("\n\n"))
    return [(seconds(times[17:29]) - seconds(times[:12]), lines) for _, times, *lines in blocks]


def filled_cue_ends(words: Transcript) -> list[int]:
    """Whisper's rule: fill each line, and end the cue when its lines are full or after a long pause."""
    ends, lines, used = [], 1, -1
    for row, word in enumerate(words.word):
        paused = row > 0 and words.start[row] - words.start[row - 1] > WHISPERS_LONG_PAUSE
        if used + 1 + len(word) <= LIMITS.max_line_length and not paused:
            used += 1 + len(word)
        elif lines < LIMITS.max_lines and not paused:
            lines, used = lines + 1, len(word)
        else:
            ends.append(row - 1)
            lines, used = 1, len(word)
    return ends


def measure_file(segmenter: Segmenter, path: Path) -> list[object]:
    """For the last two figures, the file's own marks are the reference, and both layouts get its words without them."""
    result = segmenter.segment(path)
    cues, words = shown_cues(result.format("srt")), result.transcript
    broken = sum(
        seconds > LIMITS.max_cue_seconds + 1e-6
        or len(lines) > LIMITS.max_lines
        or max(map(len, lines)) > LIMITS.max_line_length
        for seconds, lines in cues
    )
    brief = sum(seconds < LIMITS.min_cue_seconds for seconds, _ in cues)
    marked = np.array([bool(split_mark(word).marks) for word in words.word])
    bare = Transcript.of([split_mark(word).core.lower() or word for word in words.word], words.start, words.end)
    ours = [cue.lines[-1].rows[-1] for cue in segmenter.segment(bare).cues(names_take_room=True)][:-1]
    at_marks = [f"{100 * marked[ends].mean():.0f}" if marked.any() else "" for ends in (ours, filled_cue_ends(bare))]
    return [path.name, len(cues), broken, brief, *at_marks]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="timed transcripts")
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    heading("file", "cues", "over a limit", "too brief", "ending at a mark, %", "by filling lines, %")
    for file in arguments.files:
        show(*measure_file(Segmenter(arguments.model), file))
