"""Stage 5: choose the prosodic features, and grow trees on pauses and on all of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from prosodic.core.files import write_text
from prosodic.features.columns import GROUPS, OWN_GROUP, PROSODIC_GROUPS, in_groups
from prosodic.models.selection import search_subset, select_by_usage
from prosodic.models.trees import TreeEnsemble
from prosodic.recipe.stages.experiment import REFERENCE, Experiment, Sample

ONE_PAUSE = "one-pause"  # the pause at the boundary alone, for the paper's first conclusion
# The HMM takes prosody to be independent of the words, which a raw duration is not: it half names its word.
NORMALISED = "normalised"
_RAW_DURATION = re.compile(r"duration\.(\w*(word|vowel|rhyme|syllable|phone)s?|with_gap_after)\.seconds|per_syllable")
_SELECTION_WORDS = 400_000


@dataclass(frozen=True)
class SelectionSettings:
    keep: int = 40
    subset_search: bool = True
    beam: int = 3
    turn_taking: bool = False


def trees_path(folder: Path, view: str, features: str) -> Path:
    return folder / (f"{features}.npz" if view == REFERENCE else f"{features}.{view}.npz")


def load_trees(experiment: Experiment, condition: str) -> dict[str, TreeEnsemble]:
    """The ensembles that apply to a condition, by feature set."""
    names = ("pause", "prosody", NORMALISED, ONE_PAUSE)
    paths = {name: trees_path(experiment.folder / "trees", experiment.view(condition), name) for name in names}
    return {name: TreeEnsemble.load(path) for name, path in paths.items() if path.exists()}


def train_trees(experiment: Experiment, settings: SelectionSettings, out: Path) -> None:
    train = experiment.sample("train", REFERENCE)
    if not (train.timed_labels >= 0).any():
        print("no prosodic trees: the training words have no times")
        return
    for view in sorted({experiment.view(condition) for condition in experiment.conditions} | {REFERENCE}):
        shared = set(experiment.archive("test", view).names)
        seen = replace(train, archive=train.archive.narrowed(shared))
        for features, names in choose_features(seen, experiment.timed_dev, settings).items():
            trees = grow_trees(train, names)
            trees.save(trees_path(out, view, features))
            write_text(trees_path(out, view, features).with_suffix(".txt"), trees.describe(4) + "\n")


def grow_trees(train: Sample, names: Sequence[str]) -> TreeEnsemble:
    return TreeEnsemble.train(train.table(names), train.timed_labels, train.units.classes, seed=train.task.seed)


def choose_features(train: Sample, dev: Sample, settings: SelectionSettings) -> dict[str, Sequence[str]]:
    useful = np.unique(train.units.meeting[train.timed_labels >= 0])
    words = np.isin(train.units.transcript.recording_codes, useful).sum()
    sample = train.only(useful[:: -(-words // _SELECTION_WORDS)]) if train.units.members is None else train
    table, labels, classes = sample.table(), sample.timed_labels, sample.units.classes
    candidates = in_groups(table.names, GROUPS if settings.turn_taking else (*PROSODIC_GROUPS, OWN_GROUP))
    if not candidates:
        return {}
    seed, own = train.task.seed, in_groups(table.names, [OWN_GROUP])
    names = select_by_usage(table.select(candidates), labels, classes, settings.keep, seed)
    if settings.subset_search and set(train.word_columns) <= set(dev.word_columns):
        held_out = dev.table(names), dev.timed_labels
        names = search_subset(table.select(names), labels, *held_out, classes, settings.beam, seed)
    if own:
        print(f"of your own features, the trees take: {', '.join(in_groups(names, [OWN_GROUP])) or 'none'}")
    pauses = in_groups(table.names, ["pause"])
    chosen = {"pause": pauses, "prosody": names, ONE_PAUSE: pauses[:1] if train.task.name == "sentence" else []}
    if train.units.members is None and any(map(_RAW_DURATION.search, names)):
        chosen[NORMALISED] = [name for name in names if not _RAW_DURATION.search(name)]
    return {features: names for features, names in chosen.items() if names}
