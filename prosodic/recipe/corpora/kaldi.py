"""A corpus that is already Kaldi data directories, with `labels.sentence` or with punctuated `text`.

Folders named `train`, `dev` and `test` are those splits. A folder named `asr-<name>` is a recogniser's output.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from prosodic.core.dataset import Dataset, Table
from prosodic.core.errors import InputError
from prosodic.core.labels import YES
from prosodic.core.matching import spoken_words
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import Transcript
from prosodic.formats.datadir import WORD_PROSODY, read_datadir
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.splits import SPLITS


def read(layout: Layout) -> Corpus:
    layout.required("utt2spk")
    folders = [path.parent for path in layout.ending("utt2spk")]
    folders = [folder for folder in folders if not set(folder.parents) & set(folders)]  # not Kaldi's split2/1
    parts = {folder: _read(folder, layout.root) for folder in folders}
    recognised = {f.name.removeprefix("asr-"): parts.pop(f) for f in folders if f.name.startswith("asr-")}
    owner: dict[str, Path] = {}
    for folder, part in parts.items():
        if not (part.transcript.label("sentence") == YES).any():
            raise InputError("no sentence ends", "Punctuate `text`, or add labels.sentence.", path=folder)
        for name in part.transcript.recordings:
            if owner.setdefault(name, folder) != folder:
                raise InputError(f"{name} is in {owner[name]} too", "Keep each meeting in one folder.", path=folder)
    audio = {key: source for part in parts.values() for key, source in part.audio.items()}
    words = Transcript.concatenate(part.transcript for part in parts.values())
    if audio and not audio.keys() >= words.streams.keys():
        raise InputError("only some folders have a wav.scp", "Give audio for all or for none.", path=layout.root)
    phones = [part.phones for part in parts.values() if part.phones is not None]
    splits = {name: folder.name for name, folder in owner.items() if folder.name in SPLITS[1:]}
    tables = [part.word_prosody for part in parts.values() if part.word_prosody is not None]
    if 0 < len(tables) < len(parts):
        raise InputError(f"only some folders have a {WORD_PROSODY}", "Give one for all or for none.", path=layout.root)
    prosody = Table(tables[0].names, np.vstack([table.values for table in tables])) if tables else None
    reference = Dataset(words, audio, Transcript.concatenate(phones) if phones else None, prosody)
    return Corpus(reference, recognised, splits=splits)


def _read(folder: Path, root: Path) -> Dataset:
    dataset = read_datadir(folder)
    words = dataset.transcript
    if "sentence" not in words.labels:
        words = label_written(words)
    if not (folder / "words.ctm").exists() and not dataset.audio:
        # The only times are the edges of segments, which would give the boundaries away.
        words = words.without_times()
    audio = {key: _located(source, folder, root) for key, source in dataset.audio.items()}
    prosody = dataset.word_prosody and dataset.word_prosody.take(words.tokens != "")
    return replace(dataset, transcript=spoken_words(words), audio=audio, word_prosody=prosody)


def _located(source: str, *bases: Path) -> str:
    if source.endswith("|"):
        return source
    return next((str(base / source) for base in bases if (base / source).is_file()), source)
