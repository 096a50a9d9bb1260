"""Stage 8: a tagger on the test set, with each kind of evidence that the data has."""

from pathlib import Path

import numpy as np

from prosodic.core.dataset import Table
from prosodic.core.transcript import Transcript
from prosodic.features.table import evidence_of
from prosodic.recipe.stages.experiment import Experiment, Sample, save_outcome
from prosodic.recipe.tasks.task import Arrays
from prosodic.tagger.runtime import SHIPPED, Tagger
from prosodic.tagger.speakers import settle_speakers


def tag(experiment: Experiment, condition: str, model: Path | None, style: str, out: Path) -> None:
    task, tagger, tests = experiment.task, Tagger.load(model or SHIPPED), experiment.tests(condition)
    transcript = tests[""].units.transcript
    heard = [name for name in tagger.description.audio if name in tests[""].archive.names]
    audio = tests[""].archive.word_table(transcript, heard) if heard and task.name == "sentence" else None
    speakers = ["turn"] if len(transcript.streams) > len(transcript.recordings) else []
    runs: dict[str, tuple[Transcript, Table | None]] = {"lm": (transcript.without_times(), None)}
    if tests[""].timed.any():
        runs |= {"lm+pause": (transcript, None)} if audio else {}
        runs["lm+prosody"] = transcript, audio
    for features, (words, table) in runs.items():
        outputs: Arrays = {}
        for prefix, test in tests.items():
            if not (found := _predict(tagger, test, words, table, style)):
                print(f"nothing to do: the tagger was not trained for these {task.name} labels")
                return
            outputs |= {prefix + name: values for name, values in found.items()}
        used = [*speakers, *(["pause"] if features != "lm" else []), *(table.names if table else [])]
        name = "shipped" if model is None else "trained"
        save_outcome(out, condition, "tagger", features, outputs, evidence=evidence_of(used), model=name, style=style)


def _predict(tagger: Tagger, test: Sample, words: Transcript, audio: Table | None, style: str) -> Arrays | None:
    task, units, rule, rows = test.task, test.units, {}, np.arange(len(test.units.labels))
    if task.name == "sentence":  # as `prosodic segment` does it
        words, rows = settle_speakers(tagger, words)
        units, audio = task.units(words, units.priors), audio and audio.take(rows)
        rule = {"threshold": tagger.threshold(tagger.output(task.label, style) or "")}
    found = task.from_tagger(tagger, tagger.posteriors(tagger.logits(words, units.members), audio), units, style)
    if found is None:
        return None
    found["decisions"] = task.decide(units, found["posteriors"], rule)
    return {name: values[np.argsort(rows)] for name, values in found.items()}
