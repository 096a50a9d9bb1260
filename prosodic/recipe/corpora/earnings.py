"""Rev's Earnings-21 and Earnings-22 calls, with the output of the recognisers that give times."""

from collections import defaultdict
from dataclasses import replace

from prosodic.core.dataset import Dataset
from prosodic.core.matching import spoken_words
from prosodic.core.transcript import Transcript
from prosodic.formats.transcripts.ctm import read_ctm
from prosodic.formats.transcripts.nlp import read_nlp
from prosodic.recipe.corpora.layout import Corpus, Layout

_REFERENCES = "earnings21/transcripts/nlp_references"
_ALIGNED = "earnings22/transcripts/force_aligned_nlp_references"
_OUTPUT = "earnings21/output"


def read(layout: Layout) -> Corpus:
    # Rev's repository holds other corpora in folders of the same names.
    is_whole = bool(layout.ending(".nlp", _REFERENCES))
    references, aligned, output = (f if is_whole else f.rpartition("/")[2] for f in (_REFERENCES, _ALIGNED, _OUTPUT))
    files = layout.required(".nlp", references) | layout.by_stem(".aligned.nlp", aligned)
    reference = spoken_words(Transcript.concatenate(read_nlp(path, call) for call, path in files.items()))

    outputs = defaultdict(list)
    for path in layout.ending(".nlp", output) + layout.ending(".ctm", output):
        parts = path.parts[::-1]
        vendor = parts[parts.index("output") - 1].replace("_", "-")
        if path.stem in files and path.suffix == ".ctm":
            outputs[vendor].append(replace(read_ctm(path), labels={}))
        elif path.stem in files and path.parent.parent.name == "output":
            outputs[vendor].append(read_nlp(path, path.stem))
    recognised = {vendor: Transcript.concatenate(calls) for vendor, calls in sorted(outputs.items())}
    timed = {vendor: Dataset(words) for vendor, words in recognised.items() if words.timed.any()}
    notes = [f"left out: {vendor}'s output, which has no times" for vendor in recognised if vendor not in timed]
    return Corpus(Dataset(reference), timed, ["left out: tags such as <inaudible>", *notes])
