"""A segmentation in each output format."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import compress, groupby, islice, pairwise
from pathlib import Path
from typing import Any
from urllib.parse import quote

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, atomic_open
from prosodic.core.transcript import Array
from prosodic.formats.ctm import field, format_ctm
from prosodic.formats.datadir import write_speakers
from prosodic.formats.keyed import write_keyed
from prosodic.formats.spans import Span
from prosodic.formats.subtitles import format_srt, format_vtt
from prosodic.formats.textgrid import format_textgrid
from prosodic.pipeline.result import Segmentation, Sentence, Word

_SUFFIXES = {"text": ".txt", "chapters": ".chapters.vtt", "textgrid": ".TextGrid"}
_BRACKETS = {"filler": ("{", "}"), "reparandum": ("[", "]")}
_TITLE_WORDS = 8
_BLOCK = 20_000


def _shown(result: Segmentation, sentence: Sentence, rows: Array) -> str:
    """A sentence with whatever annotation was asked for: {filler}, [reparandum] and (act)."""
    text = sentence.text
    if result.disfluency is not None:
        runs = groupby((row for row in rows if result.text[row]), key=result.disfluency.__getitem__)
        parts = [(_BRACKETS.get(str(kind), ("", "")), " ".join(result.text[list(run)])) for kind, run in runs]
        text = " ".join(brackets[0] + words + brackets[1] for brackets, words in parts)
    return f"{text} ({sentence.act})" if sentence.act else text


def _shared_recordings(result: Segmentation) -> set[str]:
    speakers = [recording for recording, _ in result.transcript.streams]
    return {name for name, group in groupby(sorted(speakers)) if len(list(group)) > 1}


def _text(result: Segmentation) -> Iterator[str]:
    shared, before = _shared_recordings(result), None
    for sentence, rows in zip(result.sentences, result.sentence_rows, strict=True):
        opens = before is None or (before.recording, before.topic) != (sentence.recording, sentence.topic)
        yield "\n" if opens and before else ""
        if len(result.transcript.recordings) > 1 and (before is None or before.recording != sentence.recording):
            yield f"== {sentence.recording} ==\n"
        if sentence.recording in shared and (opens or before is None or before.speaker != sentence.speaker):
            yield f"{field(sentence.speaker or 'unknown')}: "
        yield _shown(result, sentence, rows) + "\n"
        before = sentence


def _json(result: Segmentation) -> Iterator[str]:
    def listed(items: Iterator[Any], fields: Sequence[str], unasked: Collection[str]) -> Iterator[str]:
        separator, wanted = "", [name not in unasked for name in fields]
        keys = list(compress(fields, wanted))
        while block := [dict(zip(keys, compress(item, wanted), strict=True)) for item in islice(items, _BLOCK)]:
            entries = json.dumps(block, ensure_ascii=False, check_circular=False, separators=(",", ":"))
            yield separator + entries[1:-1].replace('},{"', '},\n{"')
            separator = ",\n"

    yield '{"words": [\n'
    yield from listed(result.iter_words(), Word._fields, ["disfluency"] if result.disfluency is None else [])
    yield '\n], "sentences": [\n'
    unasked = [key for key in ("act", "topic") if all(getattr(s, key) is None for s in result.sentences)]
    yield from listed(iter(result.sentences), Sentence._fields, unasked)
    yield f'\n], "evidence": {json.dumps(result.evidence)}}}\n'


def _ctm(result: Segmentation) -> Iterator[str]:
    rows = result.input_order[result.text[result.input_order] != ""]
    words = replace(result.transcript.with_estimated_times(), word=result.text)
    return (format_ctm(words.take(rows[first : first + _BLOCK])) for first in range(0, len(rows), _BLOCK))


def _cues(result: Segmentation, kind: str) -> list[Span]:
    if len(result.transcript.recordings) > 1 and kind != "kaldi":
        raise InputError(f"{kind} holds one recording, and there are several", "Give a folder: -o out/.")
    shared, cues = _shared_recordings(result), []
    for sentence, rows in zip(result.sentences, result.sentence_rows, strict=True):
        if sentence.start is None or sentence.end is None:
            raise InputError(f"{kind} needs times, and the input has none", "Give --audio, or choose text or json.")
        speaker = sentence.speaker if sentence.recording in shared else ""
        cues.append(Span(_shown(result, sentence, rows), sentence.start, sentence.end, speaker or ""))
    return cues


def _vtt(result: Segmentation) -> Iterator[str]:
    topics = [sentence.topic for sentence in result.sentences]
    names = [f"Chapter {now + 1}" if now not in (None, before) else "" for before, now in pairwise([-1, *topics])]
    return format_vtt(_cues(result, "vtt"), names)


def _chapters(result: Segmentation) -> Iterator[str]:
    chapters: list[Span] = []
    pairs = zip(result.sentences, _cues(result, "chapters"), strict=True)
    for _, group in groupby(pairs, key=lambda pair: pair[0].topic):
        sentences, cues = zip(*group, strict=True)
        title = " ".join(" ".join(sentence.text for sentence in sentences[:_TITLE_WORDS]).split()[:_TITLE_WORDS])
        if chapters:  # chapters may not overlap
            chapters[-1] = chapters[-1]._replace(end=cues[0].start)
        chapters.append(Span(title, cues[0].start, max(cue.end for cue in cues)))
    return format_vtt(chapters, (f"Chapter {number + 1}" for number in range(len(chapters))))


def _textgrid(result: Segmentation) -> Iterator[str]:
    tiers: dict[str, list[Span]] = defaultdict(list)
    timed = result.transcript.with_estimated_times()
    for cue, rows in zip(_cues(result, "textgrid"), result.sentence_rows, strict=True):
        prefix, kept = cue.speaker and f"{cue.speaker} - ", rows[result.text[rows] != ""]
        tiers[f"{prefix}sentences"].append(cue)
        tiers[f"{prefix}words"] += map(Span, timed.word[kept], timed.start[kept].tolist(), timed.end[kept].tolist())
    return format_textgrid(tiers or {"sentences": [], "words": []})


_RENDERERS: dict[str, Callable[[Segmentation], Iterator[str]]] = {
    "text": _text,
    "json": _json,
    "ctm": _ctm,
    "srt": lambda result: format_srt(_cues(result, "srt")),
    "vtt": _vtt,
    "chapters": _chapters,
    "textgrid": _textgrid,
}


def render(result: Segmentation, kind: str) -> Iterator[str]:
    if kind not in _RENDERERS:
        remedy = f"Choose from {', '.join(_RENDERERS)}; kaldi needs an output folder."
        raise InputError(f"cannot print the format {kind!r}", remedy)
    return _RENDERERS[kind](result)


def save(result: Segmentation, path: StrPath, kind: str | None) -> None:
    suffix = Path(path).suffix.lower().lstrip(".")
    kind = kind or (suffix if suffix in _RENDERERS else "text")
    if kind == "kaldi":
        _save_kaldi(result, Path(path))
    elif Path(path).is_dir() or os.fspath(path).endswith(os.sep):
        for recording in result.transcript.recordings:
            name = quote(recording, safe=" +,()" + "".join(filter(str.isalnum, recording)))
            save(result.only(recording), Path(path, name + _SUFFIXES.get(kind, f".{kind}")), kind)
    else:
        with atomic_open(path) as file:
            file.writelines(render(result, kind))


def _save_kaldi(result: Segmentation, folder: Path) -> None:
    """An utterance a sentence."""
    segments, texts, speakers, shared = {}, {}, {}, _shared_recordings(result)
    for number, (sentence, cue) in enumerate(zip(result.sentences, _cues(result, "kaldi"), strict=True)):
        recording = field(sentence.recording)
        speaker = f"{recording}-{field(cue.speaker)}" if sentence.recording in shared else recording
        key = f"{speaker}-{number:07d}"
        segments[key] = f"{recording} {cue.start:.3f} {max(cue.end, cue.start + 0.001):.3f}"
        texts[key], speakers[key] = " ".join(sentence.text.split()), speaker
    write_keyed(folder / "segments", segments)
    write_keyed(folder / "text", texts)
    write_speakers(folder, speakers)
