"""Word times and acoustic scores for N-best hypotheses, which pocketsphinx gives as bare text."""

import math
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pocketsphinx import Decoder

from prosodic.speech.sphinx import Stretch, Timed, base_word, is_word


class Lattice:
    """The decoder's last lattice. A node is a word with its first frame; an edge scores the word that it leaves."""

    def __init__(self, decoder: Decoder, stretch: Stretch) -> None:
        with tempfile.NamedTemporaryFile() as file:
            decoder.get_lattice().write(file.name)
            lines = [line.split() for line in Path(file.name).read_text().splitlines() if not line.startswith("#")]
        headings = {fields[0]: number for number, fields in enumerate(lines) if fields[0][0].isalpha()}
        nodes = lines[headings["Nodes"] + 1 : headings["Initial"]]
        self._entry = {int(node[0]): node[1] for node in nodes}
        self._word = {node: base_word(entry) if is_word(entry) else None for node, entry in self._entry.items()}
        self._frame = {int(node[0]): int(node[2]) for node in nodes}
        self._initial, self._final = (int(lines[headings[name]][1]) for name in ("Initial", "Final"))
        self._order = sorted(self._frame, key=self._frame.__getitem__)
        self._stretch, self._end_frame = stretch, decoder.n_frames() - 1
        self._edges: dict[int, list[tuple[int, float]]] = defaultdict(list)
        unit = math.log(decoder.config["logbase"])
        for source, target, score in lines[headings["Edges"] + 1 : headings["End"]]:
            self._edges[int(source)].append((int(target), int(score) * unit))

    def best_path(self, words: Sequence[str]) -> tuple[float, list[Timed]] | None:
        """The acoustic log likelihood and the times of the best path that says `words`, if there is one."""
        # For each node, by the number of words said before it: the best score, and the nodes that led there.
        reached: dict[int, dict[int, tuple[float, tuple[int, ...]]]] = defaultdict(dict)
        reached[self._initial][0] = 0.0, ()
        for node in self._order:
            word = self._word[node]
            for said, (score, path) in reached.get(node, {}).items():
                if word is not None and (said == len(words) or word != words[said]):
                    continue
                said, path = said + (word is not None), (*path, node)
                if node == self._final and said == len(words):
                    return score, self._times(path)
                for target, step in self._edges[node]:
                    if said not in reached[target] or score + step > reached[target][said][0]:
                        reached[target][said] = score + step, path
        return None

    def _times(self, path: Sequence[int]) -> list[Timed]:
        ends = [*(self._frame[node] for node in path[1:]), self._end_frame]
        spoken = ((node, end) for node, end in zip(path, ends, strict=True) if self._word[node])
        return [self._stretch.timed(self._entry[node], self._frame[node], end) for node, end in spoken]
