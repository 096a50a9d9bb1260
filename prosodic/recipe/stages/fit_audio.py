"""What pitch, energy and a researcher's own features add to one head of a finished tagger."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from prosodic.features.columns import AUDIO, OWN, evidence_of, is_causal
from prosodic.formats.ark import Archive
from prosodic.formats.datadir import read_datadir
from prosodic.tagger.audio_head import AudioHead, Examples
from prosodic.tagger.heads import output_slices, targets
from prosodic.tagger.runtime import Tagger

_OF_THE_VOICE = "raw_hz"  # like raw energy, it says who spoke and into what, more than how


def fit_audio_head(folder: Path, head: str, style: str, train: Sequence[Path], dev: Sequence[Path]) -> None:
    """`train` and `dev` are each a data directory and its feature folder. Without audio features nothing changes."""
    tagger = Tagger.load(folder)
    output = tagger.output(head, style)
    stored = Archive(train[1] / "feats.scp").names
    names = [name for name in stored if evidence_of([name], words=False)[0] in (AUDIO, OWN)]
    if head != "sentence":  # a question is heard in its own words, and often nothing follows it
        names = [name for name in names if is_causal(name) and not name.endswith(_OF_THE_VOICE)]
        names = [name for name in names if not (name.startswith("energy") and name.endswith(".raw"))]
    if not names or not output:
        return

    def examples(data: Path, features: Path) -> Examples:
        words, outputs = read_datadir(data).transcript, tagger.description.outputs
        wanted = targets(words, style, outputs)[:, output_slices(outputs)[output]]
        probability = tagger.posteriors(tagger.logits(words), outputs=[output])[output][:, 1].clip(1e-6, 1 - 1e-6)
        known, table = wanted.sum(axis=1) > 0, Archive(features / "feats.scp").word_table(words, names)
        return Examples(table.take(known), np.log(probability / (1 - probability))[known], wanted[known, 1].astype(int))

    fitted = AudioHead.fit(examples(*train), examples(*dev), with_trees=head == "ending")
    evidence = " and ".join(evidence_of(names, words=False))
    print(f"{output} {'gains' if fitted.columns else 'gains nothing'} on dev from {evidence}")
    if fitted.columns:
        tagger.description.audio[head] = fitted
        tagger.description.save(folder)
