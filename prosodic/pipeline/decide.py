"""The fourth step: where sentences end, and which mark each word gets. The recipe's tables use the same rule."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Mask, Probabilities, Seconds, Strings
from prosodic.core.labels import YES
from prosodic.core.transcript import Transcript
from prosodic.features.pause import pause_after
from prosodic.features.timing import with_usable_times
from prosodic.formats import notes
from prosodic.pipeline.options import Options
from prosodic.pipeline.own_marks import Own, OwnMarks, next_word
from prosodic.pipeline.score import Model, Scores
from prosodic.pipeline.weighing import Evidence, conditional, evidence_of, joint
from prosodic.tagger.heads import QUESTION

_POSSIBLE = 0.1  # a probability at which the model does not contradict a capital
_SURELY_ABANDONED = 0.9
_SENTENCE_PAUSE = 0.6  # seconds at which the odds are even
_UNSURE_ABOUT = (Own.TRAILS, Own.MAY_SHORTEN, Own.OFTEN_LAST)


class Beliefs(NamedTuple):
    end: Probabilities
    comma: Probabilities  # if no sentence ends
    question: Probabilities  # if one does
    bare: Mask  # whether the input has no punctuation in this stretch
    settled: Mask  # whether its marks and case are to stay just as they are


@dataclass(frozen=True)
class Decisions:
    probability: Probabilities
    ends: Mask
    mark: Strings  # a name in `MARKS`, or None where the word keeps what it has
    closing_mark: Strings  # the mark that it would get if it ended its sentence
    bare: Mask
    settled: Mask


def sentence_ends(words: Transcript, probability: Probabilities, threshold: float) -> Mask:
    """The one rule. It applies to the probability as it is reported, and a speaker's last word always ends one."""
    ends: Mask = (probability.astype(np.float64).round(4) >= threshold) | (words.neighbour(1) < 0)
    return ends


def marks_evidence(words: Transcript, own: OwnMarks, scores: Scores) -> Evidence:
    model = joint(scores.of("sentence"), scores.of("comma"), scores.of("ending", QUESTION))
    lower = scores.of("case", 0) if "case" in scores.posteriors else np.full(len(words), 0.9)
    return evidence_of(words, own, model, words.shifted(lower, 1, 0))


def believe(words: Transcript, own: OwnMarks, scores: Scores, scored: Mask, model: Model, options: Options) -> Beliefs:
    """The model's probabilities, weighed against the input's marks as `--punctuation` says."""
    end, comma, question = scores.of("sentence").astype(np.float64), scores.of("comma"), scores.of("ending", QUESTION)
    bare, settled = np.ones(len(words), dtype=bool), ~scored
    if options.punctuation == "keep":
        settled = np.ones(len(words), dtype=bool)
    elif options.punctuation == "auto" and (weighed_here := own.punctuated & scored).any():
        evidence = marks_evidence(words, own, scores)
        weighed = conditional(model.weighing.weigh(evidence))
        end = np.where(weighed_here & (own.mark <= Own.QUESTION), weighed[0], end)
        comma, question = np.where(weighed_here, weighed[1], comma), np.where(weighed_here, weighed[2], question)
        bare = evidence.bare
        settled |= (words.label(notes.FINISHED) == YES) & ~bare
    return Beliefs(end, comma, question, bare, settled)


def threshold_of(scores: Scores, options: Options) -> float:
    return scores.threshold("sentence") if options.threshold is None else options.threshold


def end_probability(
    words: Transcript, own: OwnMarks, scores: Scores, beliefs: Beliefs, scored: Mask, options: Options
) -> Probabilities:
    """That a sentence ends after each word, with all that the input itself settles."""
    is_word = words.tokens != ""
    probability = beliefs.end * (own.mark != Own.SHORTENS)
    if options.punctuation != "replace" and own.mark.any():
        probability = _within_own_marks(probability, own, threshold_of(scores, options))
    if beliefs.settled.any():
        by_model = scored & np.isin(own.mark, _UNSURE_ABOUT) & (options.punctuation != "keep")
        probability = np.where(beliefs.settled & ~by_model, own.ends, probability)
    if (unaided := ~scored & ~own.punctuated & is_word).any():
        probability = np.where(unaided, _by_pauses(words), probability)
    probability[_closed_by_layout(words, beliefs.settled & scored) | (is_word & (next_word(words, is_word) < 0))] = 1
    probability[words.neighbour(1) < 0] = 1
    return probability


def decide(
    words: Transcript,
    own: OwnMarks,
    scores: Scores,
    beliefs: Beliefs,
    scored: Mask,
    options: Options,
    fixed: Mask | None = None,
) -> Decisions:
    """With `fixed` sentence ends, as live use has them, only the marks are left to decide."""
    probability = end_probability(words, own, scores, beliefs, scored, options)
    if fixed is None:
        ends = sentence_ends(words, probability, threshold_of(scores, options)) & (
            (words.tokens != "") | (probability > 0)
        )
    else:
        ends = fixed | (words.neighbour(1) < 0)
    mark, closing_mark = _marks(words, own, scores, beliefs, ends, options)
    _move_past_detached_marks(words, own, ends, probability)
    return Decisions(probability, ends, mark, closing_mark, beliefs.bare, beliefs.settled)


def _within_own_marks(probability: Probabilities, own: OwnMarks, threshold: float) -> Probabilities:
    """Marks that no model predicts stay, so they bound what a sentence may do."""
    probability = np.where((own.mark == Own.STOP) | (own.detached & (own.mark <= Own.STOP)), own.ends, probability)
    unsure = np.isin(own.mark, _UNSURE_ABOUT)
    probability = np.where(
        unsure & own.ends & (probability >= _POSSIBLE), np.maximum(probability, threshold), probability
    )
    return np.where((own.mark == Own.JOINS) | (unsure & own.before_small), 0, probability)


def by_pause(seconds: Seconds) -> Probabilities:
    """Where there is no model and no mark."""
    return np.nan_to_num(seconds / (seconds + _SENTENCE_PAUSE))


def _by_pauses(words: Transcript) -> Probabilities:
    """Without times, the input's lines are all that there is."""
    pause = pause_after(with_usable_times(words))
    untimed = (np.bincount(words.recording_codes, np.isfinite(words.start)) == 0)[words.recording_codes]
    by_lines = untimed & np.isin(words.label(notes.BREAK), (notes.LINE, notes.PARAGRAPH))
    return np.where(by_lines, 1, by_pause(pause))


def _closed_by_layout(words: Transcript, settled: Mask) -> Mask:
    """Captions show a change of speaker, and finished text ends each line with a sentence."""
    closed = np.zeros(len(words), dtype=bool)
    if notes.CLOSES_TURN in words.labels:
        closed |= words.labels[notes.CLOSES_TURN] == YES
    if notes.BREAK in words.labels and notes.CUE not in words.labels[notes.BREAK]:
        closed |= (
            settled
            & (words.label(notes.FINISHED) == YES)
            & np.isin(words.labels[notes.BREAK], (notes.LINE, notes.PARAGRAPH))
        )
    return closed


def _marks(
    words: Transcript, own: OwnMarks, scores: Scores, beliefs: Beliefs, ends: Mask, options: Options
) -> tuple[Strings, Strings]:
    names = np.array(["none", "comma", "period", "question", "abandoned", None], dtype=object)
    closing = np.where(beliefs.question >= scores.threshold("ending"), Own.QUESTION, Own.PERIOD)
    if "ending" in scores.posteriors:
        endings = scores.posteriors["ending"]
        broken_off = endings[:, -1] >= _SURELY_ABANDONED if options.style == "written" else endings.argmax(axis=1) == 2
        closing[broken_off & beliefs.bare & (own.mark == Own.NONE)] = 4
    mark = np.where(ends, closing, beliefs.comma >= scores.threshold("comma"))

    has_end = (own.mark >= Own.PERIOD) & (own.mark <= Own.STOP)
    if options.punctuation == "replace":
        stays = np.where(has_end, ends, (own.mark > Own.JOINS) | ((own.mark != Own.NONE) & ~ends))
    else:  # a period before a small letter may be that of an abbreviation that we do not know
        stays = (own.mark > Own.QUESTION) | (has_end & own.before_small & ~ends) | (mark == own.mark)
    stays |= beliefs.settled | own.detached | (words.tokens == "")
    mark[stays] = len(names) - 1
    return names[mark], names[np.where(own.mark == Own.QUESTION, Own.QUESTION, closing)]


def _move_past_detached_marks(words: Transcript, own: OwnMarks, ends: Mask, probability: Probabilities) -> None:
    """Punctuation that stands as a word of its own belongs to the sentence before it."""
    before = words.neighbour(-1)
    for row in np.flatnonzero(own.closing):
        if ends[before[row]]:
            ends[before[row]], ends[row] = False, True
            probability[before[row]], probability[row] = 0, probability[before[row]]
