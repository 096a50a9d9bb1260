"""How long words and phones usually last, measured on training data."""

from dataclasses import asdict, dataclass

import numpy as np

from prosodic.core.arrays import Array, factorise
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, read_versioned, write_json
from prosodic.core.transcript import Transcript

_SHORTEST = 0.02  # seconds; keeps the logarithm of a zero-length word finite
_PRIOR_COUNT = 3  # rarer words are described by their length alone
_FORMAT = 1


def log_duration(transcript: Transcript) -> Array:
    return np.log(np.maximum(transcript.end - transcript.start, _SHORTEST))


@dataclass(frozen=True)
class DurationStatistics:
    """Mean and deviation of log duration for words, and of plain duration for phones."""

    words: dict[str, list[float]]
    phones: dict[str, list[float]]
    by_length: list[float]  # slope on log letters, intercept and deviation, for other words

    @classmethod
    def estimate(cls, transcript: Transcript, phones: Transcript | None = None) -> "DurationStatistics":
        timed = transcript.end > transcript.start
        codes, tokens = transcript.token_codes
        codes, observed, letters = codes[timed], log_duration(transcript)[timed], _log_letters(tokens)
        by_length = [0.5, -2.0, 0.5]
        if len(np.unique(letters[codes])) > 1:
            line = np.polyfit(letters[codes], observed, 1)
            by_length = [*line.tolist(), max(float(np.std(observed - np.polyval(line, letters[codes]))), 0.05)]
        words = _moments(codes, tokens, observed, np.polyval(by_length[:2], letters), by_length[2])
        by_phone = {}
        if phones is not None and len(phones):
            codes, symbols = factorise(phones.word)
            observed = phones.end - phones.start
            by_phone = _moments(codes, symbols, observed, observed.mean(), max(observed.std(), 0.01))
        return cls(words, by_phone, [round(value, 4) for value in by_length])

    def of_words(self, transcript: Transcript) -> tuple[Array, Array]:
        codes, tokens = transcript.token_codes
        guesses = np.polyval(self.by_length[:2], _log_letters(tokens))
        pairs = [self.words.get(t) or [guess, self.by_length[2]] for t, guess in zip(tokens, guesses, strict=True)]
        mean, deviation = np.array(pairs).reshape(-1, 2)[codes].T
        return mean, deviation

    def of_phones(self, phones: Transcript) -> tuple[Array, Array]:
        codes, symbols = factorise(phones.word)
        mean, deviation = np.array([self.phones.get(s, [np.nan] * 2) for s in symbols]).reshape(-1, 2)[codes].T
        return mean, deviation

    def save(self, path: StrPath) -> None:
        write_json(path, {"format": _FORMAT, **asdict(self)}, indent=None)

    @classmethod
    def load(cls, path: StrPath) -> "DurationStatistics":
        stored = read_versioned(path, _FORMAT)
        if stored.keys() != {"format", "words", "phones", "by_length"}:
            raise InputError("not a file of duration statistics", "Make it again with stage 3.", path=path)
        return cls(stored["words"], stored["phones"], stored["by_length"])


def _log_letters(tokens: list[str]) -> Array:
    return np.log([len(token) + 1 for token in tokens])


def _moments(
    codes: Array, names: list[str], observed: Array, prior_mean: Array | float, prior_deviation: float
) -> dict[str, list[float]]:
    count = np.bincount(codes, minlength=len(names))
    mean = (np.bincount(codes, observed, len(names)) + _PRIOR_COUNT * prior_mean) / (count + _PRIOR_COUNT)
    squares = np.bincount(codes, (observed - mean[codes]) ** 2, len(names))
    deviation = np.sqrt((squares + _PRIOR_COUNT * prior_deviation**2) / (count + _PRIOR_COUNT))
    rows = zip(names, count, mean.round(3).tolist(), deviation.round(3).tolist(), strict=True)
    return {name: [m, max(d, 0.001)] for name, n, m, d in sorted(rows) if n >= _PRIOR_COUNT}
