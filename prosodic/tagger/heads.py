"""What the tagger predicts. A new head is one entry in `HEADS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.labels import CLASSES, NO, UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.features.pause import pause_after
from prosodic.languages.marks import SENTENCE_MARKS


@dataclass(frozen=True)
class Head:
    label: str
    weight: float
    classes: Sequence[str] | None = None  # None: whatever the training data has
    styled: bool = False  # one output a style, for labels on which the corpora disagree
    known: Callable[[Transcript, str], Array | bool] = lambda transcript, style: True


def _commas_known(transcript: Transcript, style: str) -> Array:
    return (transcript.label("sentence") == NO) & (style == "written")


def _at_sentence_ends(transcript: Transcript, style: str) -> Array:
    return transcript.label("sentence") == YES


def _silent_for(seconds: float) -> Callable[[Transcript, str], Array | bool]:
    return lambda transcript, style: pause_after(transcript) > seconds if seconds else True


QUESTION = SENTENCE_MARKS.index("question")
# For live use, a head for each length of silence: has the speaker finished, if the pause has lasted so long?
SILENCES = {f"finished-{round(1000 * seconds)}": seconds for seconds in (0, 0.1, 0.2, 0.3, 0.5, 0.8, 1.2, 2, 4)}
HEARD_SILENCE = "finished-100"  # the one whose audio head serves for all

HEADS = {
    "sentence": Head("sentence", 1.0, CLASSES["sentence"], styled=True),
    "ending": Head("punctuation", 0.6, SENTENCE_MARKS),
    "comma": Head("punctuation", 0.7, ("none", "comma"), known=_commas_known),
    "case": Head("case", 0.2, CLASSES["case"]),
    "disfluency": Head("disfluency", 0.2, CLASSES["disfluency"], styled=True),
    "reparandum": Head("reparandum", 0.4, CLASSES["reparandum"]),
    "dialog-act": Head("dialog-act", 0.15),
    "paragraph": Head("paragraph", 0.3, CLASSES["paragraph"], known=_at_sentence_ends),
    "story": Head("story", 0.6, CLASSES["story"], known=_at_sentence_ends),
    **{name: Head("sentence", 1.0, CLASSES["sentence"], True, _silent_for(s)) for name, s in SILENCES.items()},
}

Outputs = dict[str, list[str]]  # the classes of each output, named `<head>` or `<head>.<style>`


def output_name(head: str, style: str) -> str:
    return f"{head}.{style}" if HEADS[head].styled else head


def head_of(output: str) -> str:
    return output.partition(".")[0]


def learnable_outputs(sources: Sequence[tuple[Transcript, str]], heads: Sequence[str]) -> Outputs:
    """The outputs of those heads for which some source has labels."""
    outputs: Outputs = {}
    for name in heads:
        head = HEADS[name]
        for transcript, style in sources:
            if head.label not in transcript.labels or (head.classes and output_name(name, style) in outputs):
                continue
            seen = set(np.where(head.known(transcript, style), transcript.label(head.label), UNLABELLED))
            if seen := seen - {UNLABELLED}:
                earlier = outputs.get(output_name(name, style), [])
                outputs[output_name(name, style)] = list(head.classes or sorted(seen.union(earlier)))
    return outputs


def output_slices(outputs: Outputs) -> dict[str, slice]:
    """Where each output's classes lie among the network's logits."""
    edges = np.cumsum([0, *map(len, outputs.values())]).tolist()
    return {name: slice(edges[i], edges[i + 1]) for i, name in enumerate(outputs)}


def targets(transcript: Transcript, style: str, outputs: Outputs) -> Array:
    """One-hot rows laid out like the logits; all zero for an output whose label is unknown."""
    wanted = np.zeros((len(transcript), sum(map(len, outputs.values()))), dtype=np.float16)
    for output, columns in output_slices(outputs).items():
        head = HEADS[head_of(output)]
        if output == output_name(head_of(output), style):
            codes = transcript.label_codes(head.label, outputs[output])
            rows = np.flatnonzero((codes >= 0) & head.known(transcript, style))
            wanted[rows, columns.start + codes[rows]] = 1
    return wanted
