"""`Segmenter.stream()`: its accuracy beside offline, its delay, and the time and memory that it needs."""

import argparse
import resource
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from accuracy import bare
from measure import heading, repeated, show
from tools import one_recording

from prosodic import Segmenter, Transcript
from prosodic.formats.datadir import read_datadir
from prosodic.scoring.metrics import detection_metrics

TICK = 0.1  # seconds of silence between two `time` lines
LONGEST_TICKING = 10.0  # by then, every sentence has been sent
WORDS_AN_HOUR = 10_000


def replay(segmenter: Segmenter, words: Transcript) -> Iterator[tuple[float, list]]:
    """For each word and `time` line, the CPU seconds of the answer and the sentences in it."""
    stream = segmenter.stream()

    def timed(call, *arguments):
        started = time.process_time()
        events = call(*arguments)
        return time.process_time() - started, [event for event in events if event.event == "sentence"]

    for word, start, end, following in zip(words.word, words.start, words.end, [*words.start[1:], np.inf], strict=True):
        yield timed(stream.push, word, start, end)
        if end >= 0 and following > end:
            for now in np.arange(end + TICK, min(following, end + LONGEST_TICKING), TICK):
                yield timed(stream.advance, now)
    yield timed(stream.close)


def speakers_alone(words: Transcript, most: int) -> Iterator[Transcript]:
    """The start of each speaker's stream, so that a sample holds every speaker."""
    streams = list(words.streams.values())
    for rows in streams:
        ends = np.flatnonzero(words.labels["sentence"][rows] == "1")
        past_share = ends[ends >= len(rows) * most / len(words) - 1]
        yield words.take(rows[: past_share[0] + 1] if len(past_share) else rows)


def against_offline(segmenter: Segmenter, words: Transcript, most: int) -> list[str]:
    truth, offline, live, delays, costs = [], [], [], [], []
    for own in speakers_alone(words, most):
        answers = list(replay(segmenter, bare(own)))
        sentences = [sentence for _, sent in answers for sentence in sent]
        ends = np.zeros(len(own), dtype=int)
        ends[np.cumsum([sentence.words for sentence in sentences]) - 1] = 1
        live.append(ends[:-1])  # a stream's last word ends a sentence whatever the model says
        offline.append(segmenter.segment(bare(own)).sentence_end[:-1].astype(int))
        truth.append(own.label_codes("sentence", ("0", "1"))[:-1])
        delays += [sentence.at - sentence.end for sentence in sentences if sentence.end is not None]
        costs += [cost for cost, _ in answers]
    labels = np.concatenate(truth)
    f1 = (detection_metrics(labels[labels >= 0], np.concatenate(found)[labels >= 0])["f1"] for found in (offline, live))
    return [
        f"{len(labels):,}",
        *(f"{value:.1f}" for value in f1),
        *(f"{delay:.2f}" for delay in np.percentile(delays, [50, 95])),
        f"{1000 * np.percentile(costs, 99):.1f}",
    ]


def long_stream(segmenter: Segmenter, words: Transcript, hours: int) -> None:
    longest = words.take(max(words.streams.values(), key=len))
    heading("hour", "ms a word", "most MB")
    sent, hour, spent = 0, 1, 0.0
    for cost, sentences in replay(segmenter, bare(one_recording(repeated(longest, hours * WORDS_AN_HOUR)))):
        sent, spent = sent + sum(sentence.words for sentence in sentences), spent + cost
        if sent >= hour * WORDS_AN_HOUR:
            memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            show(hour, f"{1000 * spent / WORDS_AN_HOUR:.2f}", memory)
            hour, spent = hour + 1, 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data directory with word times and labels.sentence")
    parser.add_argument("--model", default="default")
    parser.add_argument("--style", default="written")
    parser.add_argument("--words", type=int, default=10**9, help="about so many, at most")
    parser.add_argument("--hours", type=int, help=f"time one long stream instead, at {WORDS_AN_HOUR:,} words an hour")
    args = parser.parse_args()
    segmenter, words = Segmenter(args.model, style=args.style, jobs=1), read_datadir(args.data).transcript
    if args.hours:
        long_stream(segmenter, words, args.hours)
    else:
        heading("words", "F1 offline", "live", "median delay, s", "95%", "99% answered in, ms")
        show(*against_offline(segmenter, words, args.words))


if __name__ == "__main__":
    main()
