"""`tagger.json`: what a tagger reads, what it answers, and how its answers were calibrated."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from prosodic.core.errors import InputError
from prosodic.core.files import read_versioned, write_json
from prosodic.tagger.audio_head import AudioHead
from prosodic.tagger.heads import Outputs
from prosodic.tagger.inputs import GIVEN_SENTENCES, copy_names, is_input

DESCRIPTION = "tagger.json"
_FORMAT = 2
_INPUTS_OF_FORMAT_1 = (
    *("pause.after.seconds", "pause.before.seconds", "duration.word.seconds", "duration.word.z"),
    *("duration.word.speaker_stretch", "duration.next_word.z", "duration.run.seconds", "turn.others_after.words"),
    *("turn.others_before.words", "turn.others_after.seconds", "turn.others_recent.seconds"),
    *("turn.others_next.seconds", "turn.others_next_onset.seconds", "turn.others_last_onset.seconds"),
    *("turn.overlap.fraction", "turn.in_turn.words", "known:pause.after.seconds", "known:duration.word.seconds"),
    *("known:turn.others_after.words", "known:turn.others_next.seconds", "pause.audible", "pause.first_second"),
    *("stream.ends", "word.recurs_next", "word.recurs_after_next"),
)


@dataclass
class Description:
    inputs: list[str]
    outputs: Outputs
    width: int
    margin: int
    given_sentences: bool = False
    steady: bool = True  # whether a window's result is the same whatever shares its batch
    calibration: dict[str, list[float]] = field(default_factory=dict)  # scale and shift of a two-class output's logit
    thresholds: dict[str, float] = field(default_factory=dict)
    audio: dict[str, AudioHead] = field(default_factory=dict)  # for each head that has one
    # For each output of the live model: the weights of its log-odds and of this tagger's encoder's, and a shift.
    endpoint: dict[str, list[float]] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)  # of names such as iPhone, by token
    partner: str = ""  # the name of a folder beside this one, whose tagger also has a say
    partner_weights: dict[str, list[float]] = field(default_factory=dict)  # by output: of our logits, and of its own
    untimed_partner_weights: dict[str, list[float]] = field(default_factory=dict)  # the same, where there are no times

    def save(self, folder: Path) -> None:
        write_json(folder / DESCRIPTION, {"format": _FORMAT, **asdict(self)}, indent=None)

    @classmethod
    def load(cls, folder: Path) -> "Description":
        path = folder / DESCRIPTION
        stored = read_versioned(path, _FORMAT)
        try:
            description = cls(**(_upgraded(stored) if stored.pop("format") == 1 else stored))
            description.audio = {head: AudioHead(**own) for head, own in vars(description)["audio"].items()}
            unknown = [name for name in description.inputs if not is_input(name)]
        except (TypeError, AttributeError) as error:
            raise InputError(f"the tagger is damaged ({error})", "Copy or train it again.", path=path) from None
        if unknown:
            raise InputError(f"the tagger reads {unknown[0]!r}, which is unknown here", "Upgrade prosodic.", path=path)
        return description


def _upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 did not name its inputs, and had an audio head for sentences alone."""
    inputs = [*_INPUTS_OF_FORMAT_1, *copy_names(stored.pop("copy_window", 0)), *GIVEN_SENTENCES]
    audio = {"sentence": {"columns": stored["audio"]}} if stored.get("audio") else {}
    return stored | {"inputs": inputs, "audio": audio, "steady": False}
