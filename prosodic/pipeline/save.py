"""Writing a segmentation to files, without harm to any that the run read or that someone else wrote."""

import hashlib
import os
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, atomic_open, read_text
from prosodic.formats.keyed import field, format_keyed
from prosodic.formats.notes import OUR_FILES
from prosodic.formats.transcripts import PLAIN, by_suffix, named
from prosodic.pipeline.result import Segmentation

KALDI = "kaldi"
_TABLES = ("utt2spk", "spk2utt", "segments", "text", "wav.scp")  # without the first, a folder is no data directory
_OTHER_TABLES = ("feats.scp", "words.ctm", "utt2meeting", "reco2file_and_channel")
_LONGEST_NAME = 180  # bytes


def output_format(path: StrPath | None, kind: str | None) -> str:
    """As given, else by the path's suffix, else text."""
    if kind:
        return kind if kind == KALDI else named(kind, "write").name
    found = by_suffix(path) if path else None
    if found and found.write:
        return found.name
    return "chapters" if path and os.fspath(path).endswith(".chapters") else PLAIN


def is_folder(path: StrPath) -> bool:
    return os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep))


def save(result: Segmentation, path: StrPath, kind: str | None) -> None:
    kind = output_format(path, kind)
    if kind == KALDI:
        _save_data_directory(result, Path(path))
    elif is_folder(path):
        for part in result.by_recording():
            save_into(part, path, kind)
    else:
        _save_file(result, path, kind)


def save_into(result: Segmentation, folder: StrPath, kind: str) -> None:
    """One recording, in a file that is named after it."""
    (recording,) = result.recordings
    name = quote(recording or "transcript", safe=" +,()" + "".join(filter(str.isalnum, recording)))
    if len(name.encode()) > _LONGEST_NAME:
        name = f"{name[:40]}-{_digest(name)[:12]}"
    _save_file(result, os.path.join(folder, name + named(kind, "write").suffixes[0]), kind)


def _save_file(result: Segmentation, path: StrPath, kind: str) -> None:
    result.inputs.protect(path)
    parts = result.render(kind)
    with atomic_open(path) as file:
        file.writelines(parts)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _tables(result: Segmentation) -> dict[str, str]:
    """An utterance a sentence."""
    result.require_times(KALDI)
    labelled = zip(result.sentences, result.speaker_labels(), strict=True)
    speakers = [field(sentence.recording) + (label and f"-{field(label)}") for sentence, label in labelled]
    # Kaldi wants utterances to sort as their speakers do. With names such as `call` and `call-2`, "-" would not.
    names = sorted(set(speakers))
    joint = "!" if any(later.startswith(name) for name, later in pairwise(names)) else "-"
    tables: dict[str, dict[str, str]] = {name: {} for name in _TABLES}
    utterances = defaultdict(list)
    for number, (sentence, speaker) in enumerate(zip(result.sentences, speakers, strict=True)):
        key, recording = f"{speaker}{joint}{number:07d}", field(sentence.recording)
        start, end = sentence.start or 0, sentence.end or 0
        tables["segments"][key] = f"{recording} {start:.3f} {max(end, start + 0.001):.3f}"
        tables["text"][key], tables["utt2spk"][key] = " ".join(sentence.text.split()), speaker
        tables["wav.scp"][recording] = result.recordings[sentence.recording].audio or ""
        utterances[speaker].append(key)
    tables["spk2utt"] = {speaker: " ".join(keys) for speaker, keys in utterances.items()}
    if not tables["wav.scp"] or not all(tables["wav.scp"].values()):
        del tables["wav.scp"]
    return {name: format_keyed(values) for name, values in tables.items()}


def _save_data_directory(result: Segmentation, folder: Path) -> None:
    """A new folder appears whole. In one that exists, `utt2spk` goes first and comes back last."""
    tables = _tables(result)
    ours = read_text(folder / OUR_FILES).split() if (folder / OUR_FILES).is_file() else []
    for path in filter(Path.exists, (folder / name for name in (*_TABLES, *_OTHER_TABLES))):
        result.inputs.protect(path)
        if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() not in ours:
            raise InputError(f"its {path.name} is not one that `segment` wrote", "Name another folder.", path=folder)
    tables[OUR_FILES] = "".join(f"{digest}\n" for digest in sorted({*ours, *map(_digest, tables.values())}))
    is_new = not folder.exists()
    (home := folder.absolute().parent if is_new else folder).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=home) as scratch:
        (staged := Path(scratch, "data")).mkdir()
        for name, text in tables.items():
            (staged / name).write_bytes(text.encode())
        if is_new:
            staged.rename(folder)
            return
        for name in _TABLES:
            (folder / name).unlink(missing_ok=True)
        for name in reversed(tables):
            (staged / name).replace(folder / name)
