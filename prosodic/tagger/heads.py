"""What the tagger predicts. A new head is one entry in `HEADS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from prosodic.core.labels import CLASSES, NO, UNLABELLED
from prosodic.core.punctuation import SENTENCE_MARKS
from prosodic.core.transcript import Array, Transcript


@dataclass(frozen=True)
class Head:
    label: str
    weight: float
    classes: Sequence[str] | None = None  # None: whatever the training data has
    styled: bool = False  # one output a style, for labels on which the corpora disagree
    known: Callable[[Transcript, str], Array | bool] = lambda transcript, style: True


def _commas_known(transcript: Transcript, style: str) -> Array:
    return (transcript.label("sentence") == NO) & (style == "written")


HEADS = {
    "sentence": Head("sentence", 1.0, CLASSES["sentence"], styled=True),
    "ending": Head("punctuation", 0.3, SENTENCE_MARKS),
    "comma": Head("punctuation", 0.3, ("none", "comma"), known=_commas_known),
    "case": Head("case", 0.2, CLASSES["case"]),
    "disfluency": Head("disfluency", 0.2, CLASSES["disfluency"], styled=True),
    "reparandum": Head("reparandum", 0.4, CLASSES["reparandum"]),
    "dialog-act": Head("dialog-act", 0.15),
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
