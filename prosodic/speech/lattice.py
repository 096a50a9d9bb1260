"""N-best lists from the decoder's lattice. Its own lists lack times and separate scores, and miss good paths."""

import heapq
import math
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pocketsphinx import Decoder

from prosodic.speech.sphinx import Stretch, Timed, base_word, is_word

Words = tuple[str, ...]


class Node(NamedTuple):
    """A dictionary entry that starts at a frame. Each edge in carries the acoustic score of the node it leaves."""

    entry: str
    frame: int
    edges_in: list[tuple[int, float]]


class Reading(NamedTuple):
    """A path through the lattice, with natural-log scores."""

    score: float
    lm_score: float
    acoustic_score: float
    nodes: tuple[Node, ...]

    def words(self, stretch: Stretch, end_frame: int) -> list[Timed]:
        ends = [*(node.frame for node in self.nodes[1:]), end_frame]
        spans = zip(self.nodes, ends, strict=True)
        return [stretch.timed(node.entry, node.frame, end) for node, end in spans if is_word(node.entry)]


def best_readings(decoder: Decoder, chosen: Words, count: int) -> dict[Words, Reading]:
    """The best path of `chosen`, and of about the `count` best word strings, in the last lattice."""
    nodes, initial, final = _read_lattice(decoder)
    weight, penalty = decoder.config["bestpathlw"], math.log(decoder.config["wip"])
    log_probability = _language_model(decoder)
    kept: dict[int, dict[Words, Reading]] = {initial: {(): Reading(0.0, 0.0, 0.0, (nodes[initial],))}}
    for number, node in sorted(nodes.items(), key=lambda item: item[1].frame):
        if number == initial:
            continue
        arrivals: dict[Words, tuple[float, float, Reading]] = {}
        for source, step in node.edges_in:
            for said, reading in kept[source].items():
                if said not in arrivals or reading.score + step > arrivals[said][0]:
                    arrivals[said] = reading.score + step, step, reading
        word = (base_word(node.entry),) if is_word(node.entry) else ()
        extended = []
        for said, (score, step, reading) in arrivals.items():
            lm = log_probability(said[-2:], *word) if word else 0.0
            if number == final:
                lm += log_probability((said + word)[-2:], "</s>")
            extended.append((score + weight * lm + penalty * len(word), lm, step, said + word, reading))
        survivors = heapq.nlargest(count, extended, key=lambda path: path[0])
        survivors += [path for path in extended if path[3] == chosen[: len(path[3])]]
        kept[number] = {
            said: Reading(score, before.lm_score + lm, before.acoustic_score + step, (*before.nodes, node))
            for score, lm, step, said, before in survivors
        }
    return kept[final]


def _language_model(decoder: Decoder) -> Callable[[Words, str], float]:
    model, unit = decoder.get_lm(), math.log(decoder.config["logbase"])

    @cache
    def log_probability(history: Words, word: str) -> float:
        return unit * model.prob([word, *reversed(history), "<s>"][:3])

    return log_probability


def _read_lattice(decoder: Decoder) -> tuple[dict[int, Node], int, int]:
    """The nodes by number, the initial one and the final one. The bindings show a lattice only as a file."""
    with tempfile.NamedTemporaryFile() as file:
        decoder.get_lattice().write(file.name)
        lines = [line.split() for line in Path(file.name).read_text().splitlines() if not line.startswith("#")]
    headings = {fields[0]: number for number, fields in enumerate(lines) if fields[0][0].isalpha()}
    rows = lines[headings["Nodes"] + 1 : headings["Initial"]]
    nodes = {int(number): Node(entry, int(frame), []) for number, entry, frame, *_ in rows}
    unit = math.log(decoder.config["logbase"])
    for source, target, score in lines[headings["Edges"] + 1 : headings["End"]]:
        nodes[int(target)].edges_in.append((int(source), int(score) * unit))
    return nodes, int(lines[headings["Initial"]][1]), int(lines[headings["Final"]][1])
