"""Audio files with punctuated text, listed in a NeMo-style manifest."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from prosodic.core.dataset import Dataset
from prosodic.core.errors import InputError
from prosodic.core.files import parse_json, read_lines
from prosodic.core.matching import spoken_words
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.formats.keyed import field
from prosodic.recipe.corpora.layout import Corpus, Layout


def own_manifests(layout: Layout) -> list[Path]:
    return layout.ending(".jsonl") or layout.ending("manifest.json")


def read_clips(layout: Layout) -> tuple[Corpus, dict[str, dict[str, Any]]]:
    """A recording for each file, and its entry in the manifest."""
    # LibriSpeech-PC's own manifests list all 960 hours, of which a user has some.
    own = own_manifests(layout)
    by_name = {path.name: path for path in layout.ending("")}
    files: list[Transcript] = []
    skipped = 0
    audio: dict[StreamKey, str] = {}
    entries: dict[str, dict[str, Any]] = {}
    for manifest in own or layout.required(".json").values():
        for number, entry in _entries(manifest):
            listed = manifest.parent / entry["audio_filepath"]
            path = listed if listed.is_file() else None if own else by_name.get(listed.name)
            if path is None and own:
                raise InputError(f"no audio file {listed}", "Correct audio_filepath.", path=manifest, line=number)
            if path is None or not entry["text"].strip():
                skipped += 1
                continue
            recording = field(path.stem)
            if entries.setdefault(recording, entry) is not entry:
                cause = f"a second audio file is named {path.stem}"
                raise InputError(cause, "List each once, under a name of its own.", path=manifest, line=number)
            speaker = field(str(entry.get("speaker", recording.partition("-")[0])))
            files.append(Transcript.of(entry["text"].split(), speaker=speaker, recording=recording))
            audio[recording, speaker] = str(path)
    transcript = spoken_words(label_written(Transcript.concatenate(files)))
    notes = [f"left out: {skipped} manifest lines with no audio or no text"] if skipped else []
    return Corpus(Dataset(transcript, audio), notes=notes), entries


def _entries(manifest: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in read_lines(manifest):
        entry = parse_json(line, manifest, number)
        if not isinstance(entry, dict) or not all(isinstance(entry.get(k), str) for k in ("audio_filepath", "text")):
            remedy = 'Write one {"audio_filepath": ..., "text": ..., "speaker": ...} a line.'
            raise InputError("not a manifest entry", remedy, path=manifest, line=number)
        yield number, entry
