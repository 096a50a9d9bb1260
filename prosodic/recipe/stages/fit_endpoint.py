"""What a tagger's encoder adds to the live model's judgement of a pause."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Floats
from prosodic.core.errors import InputError
from prosodic.core.labels import CLASSES
from prosodic.features.pause import pause_after
from prosodic.formats.datadir import read_datadir
from prosodic.pipeline.endpoint import SECONDS, Endpointer
from prosodic.tagger.runtime import Tagger
from prosodic.tagger.words import WordEncoder

_MOST_WORDS = 8000  # of each data directory, since each takes a pass of the encoder
_WITHOUT_PAUSE = 0.05  # the share of such words that is drawn
_FEWEST = 20  # of each answer, to fit a silence's own weights


def fit_endpoint(folder: Path, live: Path, dev: Sequence[tuple[str, Path]]) -> None:
    """A logistic regression for each style and each length of silence."""
    from sklearn.linear_model import LogisticRegression

    tagger = Tagger.load(folder)
    if not isinstance(tagger.words, WordEncoder):
        raise InputError("this tagger has no encoder of its own", "Train it with --encoder.", path=folder)
    for style in dict.fromkeys(style for style, _ in dev):
        endpointer = Endpointer(Tagger.load(live), tagger, style)
        pause, truth, weight, other, *own = np.hstack(
            [_examples(endpointer, data) for kind, data in dev if kind == style]
        )
        for seconds, output, odds in zip(SECONDS, endpointer.outputs, own, strict=True):
            lasting = (pause > seconds) | (seconds == 0)
            if np.bincount(truth[lasting].astype(int), minlength=2).min() >= _FEWEST:
                fitted = LogisticRegression().fit(
                    np.column_stack([odds, other])[lasting], truth[lasting], weight[lasting]
                )
                tagger.description.endpoint[output] = np.append(fitted.coef_, fitted.intercept_).round(4).tolist()
    tagger.description.save(folder)


def _examples(endpointer: Endpointer, data: Path) -> Floats:
    """A column for each word that is drawn: its pause, label and weight, then the two models' log-odds."""
    words, rng = read_datadir(data).transcript, np.random.default_rng(0)
    pause, truth = pause_after(words), words.label_codes("sentence", CLASSES["sentence"])
    share = np.where(pause > SECONDS[1], 1, _WITHOUT_PAUSE)
    rows = rng.permutation(np.flatnonzero((truth >= 0) & np.isfinite(pause) & (rng.random(len(words)) < share)))[
        :_MOST_WORDS
    ]
    return np.vstack(
        [
            pause[rows],
            truth[rows],
            1 / share[rows],
            endpointer.encoder_odds(words, rows),
            endpointer.live_odds(words, rows).T,
        ]
    )
