"""Stage 8: a tagger on the test set, with each kind of evidence that the data has."""

from pathlib import Path

import numpy as np

from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.features.columns import SPEAKERS, TIMES, WORDS, evidence_of
from prosodic.pipeline.decide import sentence_ends
from prosodic.pipeline.endpoint import SECONDS, Endpointer, live_tagger
from prosodic.pipeline.score import SHIPPED_MODELS, load_model
from prosodic.pipeline.speakers import settle_speakers
from prosodic.pipeline.speech import Speech
from prosodic.recipe.stages.experiment import Experiment, Sample, save_outcome
from prosodic.recipe.tasks.endpoint import ASKED_AT, answers_of
from prosodic.recipe.tasks.task import Arrays
from prosodic.tagger.runtime import Tagger


def tag(experiment: Experiment, condition: str, model: str, style: str, out: Path) -> None:
    """`model` is a shipped one's name, or a folder."""
    task, tests = experiment.task, experiment.tests(condition)
    tagger = load_model(model).tagger
    if tagger is None:
        raise InputError("this is no tagger", "Name default, fast or a tagger's folder.", path=model)
    transcript = tests[""].units.transcript
    head = tagger.description.audio.get("sentence")
    heard = [name for name in (head.columns if head else ()) if name in tests[""].archive.names]
    audio = tests[""].archive.word_table(transcript, heard) if heard and task.name == "sentence" else None
    runs: dict[str, tuple[Transcript, Table | None]] = {"lm": (transcript.without_times(), None)}
    if task.name == "endpoint":  # there is no pause without times
        runs.clear()
    if tests[""].timed.any():
        runs |= {"lm+pause": (transcript, None)} if audio else {}
        runs["lm+prosody"] = transcript, audio
    for features, (words, table) in runs.items():
        outputs: Arrays = {}
        for prefix, test in tests.items():
            predict = {"sentence": _sentences, "endpoint": _endpoints}.get(task.name, _labels)
            if not (found := predict(tagger, test, words, table, style)):
                print(f"nothing to do: the tagger was not trained for these {task.name} labels")
                return
            outputs |= {prefix + name: values for name, values in found.items()}
        used = {
            WORDS: True,
            TIMES: features != "lm",
            SPEAKERS: len(words.streams) > len(words.recordings),
            **dict.fromkeys(evidence_of(table.names, words=False) if table else (), True),
        }
        name = model if model in SHIPPED_MODELS else "trained"
        save_outcome(
            out, condition, "tagger", features, outputs, evidence=list(filter(used.get, used)), model=name, style=style
        )


def _labels(tagger: Tagger, test: Sample, words: Transcript, audio: Table | None, style: str) -> Arrays | None:
    return test.task.from_tagger(tagger, tagger.logits(words, test.units.members), test.units, style)


def _sentences(tagger: Tagger, test: Sample, words: Transcript, audio: Table | None, style: str) -> Arrays | None:
    """Through the steps of `prosodic segment`, so that the tables measure what users get."""
    if not (output := tagger.output("sentence", style)):
        return None
    speech = Speech.of(words).in_order()
    settled = settle_speakers(tagger, speech.words, np.ones(len(words), dtype=bool))
    posteriors = tagger.posteriors(tagger.logits(settled), audio and audio.take(speech.input_rows), [output])[output]
    ends, back = sentence_ends(settled, posteriors[:, 1], tagger.threshold(output)), np.argsort(speech.input_rows)
    return {"posteriors": posteriors[back], "decisions": ends[back].astype(np.int64)}


def _endpoints(tagger: Tagger, test: Sample, words: Transcript, audio: Table | None, style: str) -> Arrays | None:
    """As `prosodic stream` answers: a tagger trained for this task alone, and any other beside the live model."""
    endpointer = Endpointer(tagger, None, style)
    endpointer = endpointer if endpointer.outputs else Endpointer(live_tagger(), tagger, style)
    rows, finished = np.flatnonzero(test.units.labels >= 0), np.zeros((len(words), len(SECONDS)))
    finished[rows] = endpointer.finished(words, rows)
    return answers_of(finished[:, np.isin(SECONDS, ASKED_AT)])
