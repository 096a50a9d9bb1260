"""The options of `prosodic segment`, which are also the keywords of `Segmenter`."""

import os
from dataclasses import dataclass

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.labels import STYLES

CHOICES = {
    "style": STYLES,
    "punctuation": ("auto", "keep", "replace"),
    "cues": ("broadcast", "sentences"),
    "recogniser": ("whisper", "pocketsphinx"),
}
_LIMITS = ("max_words", "max_seconds", "max_lines", "max_line_length", "max_cue_seconds", "max_reading_speed", "jobs")


@dataclass(frozen=True)
class Options:
    model: StrPath | None = None
    style: str = "written"
    threshold: float | None = None
    max_words: int | None = None
    max_seconds: float | None = None
    acts: bool = False
    disfluencies: bool = False
    topics: bool = False
    clean: bool = False
    punctuation: str = "auto"
    paragraphs: bool = False
    language: str | None = None
    encoding: str | None = None
    cues: str = "broadcast"
    max_lines: int = 2
    max_line_length: int = 42
    min_cue_seconds: float = 5 / 6
    max_cue_seconds: float = 7.0
    max_reading_speed: float = 20.0  # characters a second
    recogniser: str = "whisper"
    whisper_model: str = "small"
    jobs: int | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"no {name} named {getattr(self, name)!r}", f"Choose {' or '.join(choices)}.")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold {self.threshold} is no probability", "Give one from 0 to 1.")
        for name in _LIMITS:
            if getattr(self, name) is not None and not getattr(self, name) > 0:
                raise InputError(f"{name} is not above 0", "Leave it out for the default.")
        if not 0 <= self.min_cue_seconds <= self.max_cue_seconds:
            raise InputError("the shortest time of a cue is not from 0 to the longest", "Correct one of the two.")

    @property
    def threads(self) -> int:
        from_environment = os.environ.get("OMP_NUM_THREADS", "")
        return self.jobs or (max(int(from_environment), 1) if from_environment.isdecimal() else 1)
