"""Fitting how far a model trusts the input's marks, on recognisers' output and on edited text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Integers, Mask, map_distinct
from prosodic.core.errors import InputError
from prosodic.core.files import read_lines
from prosodic.core.progress import progress
from prosodic.pipeline.analysis import Analysis, analyse
from prosodic.pipeline.decide import marks_evidence
from prosodic.pipeline.evaluation import mark_codes, with_written_labels
from prosodic.pipeline.options import Options
from prosodic.pipeline.own_marks import Own, own_marks
from prosodic.pipeline.read import read_one
from prosodic.pipeline.score import Scores, load_model
from prosodic.pipeline.speech import Speech
from prosodic.pipeline.weighing import Evidence, Weighing, conditional
from prosodic.recipe.stages.spoil_marks import left_bare, with_bad_habits
from prosodic.scoring.metrics import detection_metrics
from prosodic.scoring.transfer import transfer_labels

_HIDDEN, _STEPS, _BATCH = 32, 6000, 4096
_MOST_WORDS = 3000  # of each edited text
_KEPT_MARKS, _ADDED_MARKS = 0.994, 0.01  # what edited text must keep of its marks, and may gain
_LOYALTIES = np.arange(1, 5.1, 0.25)  # with less, short texts that are right lose marks
_CLIP_SENTENCES = (1, 3)  # on average
_SPOILED_OUTPUT = 0.5  # the share of the recognisers' files that are also learnt from with worse marks


class _Examples(NamedTuple):
    evidence: Evidence
    truth: Integers  # -1 where the weighing has no say
    is_edited: Mask


def fit_marks(folder: Path, pairs: Path) -> None:
    """Each line of `pairs` is a reference and, after a tab, a recogniser's output. A file alone is edited text."""
    model, options = load_model(folder), Options(punctuation="replace")
    rng, parts = np.random.default_rng(0), list[_Examples]()
    for _, line in progress(list(read_lines(pairs))):
        reference, *others = (read_one(path, options).words for path in line.split("\t"))
        if not others:
            reference = reference.take(slice(_MOST_WORDS))
        words = replace(others[0] if others else reference, labels={})
        words = words.take(words.tokens != "")
        words = replace(words, recording=np.full(len(words), reference.recording[0], dtype=object))
        analysis = analyse(Speech.of(words).in_order(), {reference.recording[0]: "en"}, model, options)
        truth = mark_codes(transfer_labels(with_written_labels(reference), analysis.words).transcript)
        parts += _examples(analysis, truth, not others, rng)
    if not any(part.is_edited.any() for part in parts) or all(part.is_edited.all() for part in parts):
        raise InputError("both edited text and recognisers' output are needed", "List some of each.", path=pairs)
    evidence = Evidence(*(np.concatenate(column) for column in zip(*(part.evidence for part in parts), strict=True)))
    whole = _Examples(evidence, *(np.concatenate(column) for column in list(zip(*parts, strict=True))[1:]))
    _with_loyalty(_fitted(whole), whole, analysis.scores).save(folder)


def _examples(analysis: Analysis, truth: Integers, is_edited: bool, rng: np.random.Generator) -> Iterator[_Examples]:
    """As it came, and with its marks spoiled. Edited text also comes as short clips."""
    words = analysis.words
    variants = [(words, is_edited)]
    if is_edited:
        for sentences in _CLIP_SENTENCES:
            clips = np.cumsum(np.roll(analysis.own.ends, 1) & (rng.random(len(words)) < 1 / sentences))
            variants.append((replace(words, recording=map_distinct(str, clips)), True))
        variants.append((replace(words, word=left_bare(words.word, rng)), False))
    if is_edited or rng.random() < _SPOILED_OUTPUT:
        is_lower = analysis.scores.of("case", 0) > 0.5
        variants.append((replace(words, word=with_bad_habits(words.word, is_lower, rng)), False))
    for variant, untouched in variants:
        own = own_marks(variant, np.ones(len(variant), dtype=bool))
        has_say = own.punctuated & (own.mark <= Own.QUESTION) & (variant.neighbour(1) >= 0) & (truth >= 0)
        evidence = marks_evidence(variant, own, analysis.scores).take(has_say)
        yield _Examples(evidence, evidence.given if untouched else truth[has_say], np.full(has_say.sum(), untouched))


def _fitted(examples: _Examples) -> Weighing:
    import torch

    torch.manual_seed(0)
    features, truth = torch.from_numpy(examples.evidence.features), torch.from_numpy(examples.truth)
    prior = torch.from_numpy(examples.evidence.logits().astype(np.float32))
    layers = torch.nn.Linear(features.shape[1], _HIDDEN), torch.nn.Linear(_HIDDEN, prior.shape[1])
    network = torch.nn.Sequential(layers[0], torch.nn.Tanh(), layers[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=_STEPS)
    for _ in range(_STEPS):
        rows = torch.randint(len(truth), (_BATCH,))
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(prior[rows] + network(features[rows]), truth[rows]).backward()
        optimiser.step()
        schedule.step()
    hidden, output = (
        torch.cat([layer.weight.T, layer.bias[None]]).detach().double().numpy().round(4).tolist() for layer in layers
    )
    return Weighing(hidden, output, [0.0, 0.0])


def _with_loyalty(weighing: Weighing, examples: _Examples, scores: Scores) -> Weighing:
    """The least loyalty that leaves edited text all but untouched."""

    def decided(loyalty: Sequence[float], rows: Mask) -> Integers:
        evidence = examples.evidence.take(rows)
        end, comma, question = conditional(replace(weighing, loyalty=list(loyalty)).weigh(evidence))
        closing = np.where(question >= scores.threshold("ending"), Own.QUESTION, Own.PERIOD)
        return np.where(end >= scores.threshold("sentence"), closing, comma >= scores.threshold("comma"))

    given = examples.evidence.given
    marked, unmarked = examples.is_edited & (given != Own.NONE), examples.is_edited & (given == Own.NONE)
    to_gaps = next(
        (x for x in _LOYALTIES if np.count_nonzero(decided((x, 0), unmarked)) <= _ADDED_MARKS * marked.sum()),
        _LOYALTIES[-1],
    )
    to_marks = next(
        (x for x in _LOYALTIES if np.mean(decided((0, x), marked) == given[marked]) >= _KEPT_MARKS), _LOYALTIES[-1]
    )
    loyalty, rest = [float(to_gaps), float(to_marks)], ~examples.is_edited
    before, after = (
        detection_metrics(examples.truth[rest], marks)["f1"] for marks in (given[rest], decided(loyalty, rest))
    )
    print(f"loyalty {loyalty}; on all but the edited text, the F1 of marks goes from {before:.1f} to {after:.1f}")
    return replace(weighing, loyalty=loyalty)
