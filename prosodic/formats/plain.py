"""Plain text. Lines may begin `Speaker: `, and a line `== name ==` begins a recording, as in our own text output."""

import re

from prosodic.core.files import StrPath, numbered_lines
from prosodic.core.transcript import Transcript

_SPEAKER = re.compile(r"(\S{1,60}|(?i:speaker) \S{1,20}):(?:\s|$)")
_RECORDING = re.compile(r"== (.+) ==")


def parse_plain(text: str, path: StrPath, recording: str) -> Transcript:
    sections: list[tuple[str, list[str]]] = [(recording, [])]
    for _, line in numbered_lines(text, path):
        if heading := _RECORDING.fullmatch(line):
            sections.append((heading[1], []))
        else:
            sections[-1][1].append(line)
    return Transcript.concatenate(_section(name, lines) for name, lines in sections)


def _section(recording: str, lines: list[str]) -> Transcript:
    """Labels count as speakers only if the first line has one and there are two or more; else they are words."""
    labels = [_SPEAKER.match(line) for line in lines]
    labelled = any(labels[:1]) and len({label[1] for label in labels if label}) > 1
    words: list[str] = []
    speakers, speaker = [], ""
    for line, label in zip(lines, labels, strict=True):
        if labelled and label:
            speaker, line = label[1], line[label.end() :]
        words += (own := line.split())
        speakers += [speaker] * len(own)
    return Transcript.of(words, speaker=speakers, recording=recording)
