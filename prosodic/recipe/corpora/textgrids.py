"""A corpus as phoneticians keep it: a TextGrid for each recording, with an audio file of the same name."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Strings
from prosodic.core.dataset import Dataset
from prosodic.core.errors import InputError
from prosodic.core.files import read_any_text
from prosodic.core.labels import CLASSES, UNLABELLED
from prosodic.core.matching import spoken_words
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import Transcript
from prosodic.formats.keyed import field
from prosodic.formats.spans import Span
from prosodic.formats.transcripts.textgrid import interval_tiers, parse_textgrid
from prosodic.recipe.corpora.layout import Corpus, Layout

_AUDIO = (".wav", ".flac", ".sph", ".mp3", ".opus")
_OTHER_LABELS = ("dialog-act", "topic", "disfluency", "reparandum")


def read(layout: Layout) -> Corpus:
    paths = layout.ending(".TextGrid")
    names = [field(path.stem) for path in paths]
    if len(set(names)) < len(names):  # as with a folder for each speaker
        names = [field("-".join(path.relative_to(layout.root).with_suffix("").parts)) for path in paths]
    words, phones = (Transcript.concatenate(parts) for parts in zip(*map(_recording, paths, names), strict=True))
    sounds = {sound.with_suffix(""): str(sound) for suffix in _AUDIO for sound in layout.ending(suffix)}
    heard = {name: sounds.get(path.with_suffix(""), "") for name, path in zip(names, paths, strict=True)}
    if any(heard.values()) and not all(heard.values()):
        silent = next(path for name, path in zip(names, paths, strict=True) if not heard[name])
        raise InputError("no audio file has this name", "Add it, or move the other audio away.", path=silent)
    audio = {key: heard[key[0]] for key in words.streams if heard[key[0]]}
    return Corpus(Dataset(words, audio, phones if phones.streams.keys() == words.streams.keys() else None))


def _recording(path: Path, name: str) -> tuple[Transcript, Transcript]:
    text = read_any_text(path)
    words, phones = parse_textgrid(text, path, name)
    labels = {key: values for key, values in words.labels.items() if key == "sentence"}
    for tier, spans in interval_tiers(text, path):
        speaker, _, label = tier.rpartition(" - ")
        if (label := label.lower().removesuffix("s")) in _OTHER_LABELS:
            values = labels.setdefault(label, np.full(len(words), CLASSES.get(label, [UNLABELLED])[0], dtype=object))
            _fill(values, words, speaker, spans)
            if unknown := label in CLASSES and set(values) - set(CLASSES[label]):
                cause = f"the tier {tier!r} has the label {min(unknown)!r}"
                raise InputError(cause, f"Use {', '.join(CLASSES[label])}.", path=path)
    words = label_written(replace(words, labels={})).with_labels(labels)
    return _with_speakers(spoken_words(words), name), _with_speakers(phones, name)


def _fill(values: Strings, words: Transcript, speaker: str, spans: list[Span]) -> None:
    """A word takes the label of the interval that holds its middle."""
    if spans:
        timed = words.with_estimated_times()
        middle = (timed.start + timed.end) / 2
        place = np.searchsorted([span.start for span in spans], middle, side="right") - 1
        inside = (place >= 0) & (middle <= np.array([span.end for span in spans])[place])
        inside &= (words.speaker == speaker) | (not speaker)
        values[inside] = np.array([field(span.text.strip()) for span in spans], dtype=object)[place[inside]]


def _with_speakers(words: Transcript, recording: str) -> Transcript:
    return replace(words, speaker=np.array([field(name or recording) for name in words.speaker], dtype=object))
