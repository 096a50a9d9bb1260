"""What the synthetic speakers say, with every label."""

from collections.abc import Iterator
from typing import NamedTuple

from numpy.random import Generator

from prosodic.core.labels import NO, YES

_TOPICS = (
    "budget invoice salary grant account expense",
    "microphone cable speaker mixer headset channel",
    "garden fence hedge lawn gate flower",
    "schedule deadline calendar holiday review workshop",
    "server backup network laptop password printer",
)
_FORMS = {
    "statement": (
        "we need a new N",
        "i think the N is A",
        "the N was A last week",
        "we can check the N and the N",
        "they said that the N is A",
        "it depends on the N",
    ),
    "question": ("is the N A", "what about the N", "can we check the N", "the N is A"),
    "disruption": ("but the N was", "i think we", "and if the"),
    "floor": ("so", "well", "and um"),
}
_ADJECTIVES = ("ready", "late", "fine", "broken", "useful")
_TAILS = ("right now", "i think", "as well", "today")
BACKCHANNELS = ("yeah", "okay", "right", "uhhuh")
_MARKS = {"question": "question", "disruption": "abandoned"}
LABELS = ("sentence", "punctuation", "dialog-act", "disfluency", "reparandum", "topic")


class Word(NamedTuple):
    text: str
    act: str
    topic: int
    event: str = "fluent"

    @property
    def labels(self) -> tuple[str, ...]:
        ends, retracted = self.event == "sentence", self.event in ("repetition", "deletion", "repair")
        mark = _MARKS.get(self.act, "period") if ends else "none"
        return YES if ends else NO, mark, self.act, self.event, YES if retracted else NO, str(self.topic)


def vocabulary() -> list[str]:
    forms = (form for act in _FORMS.values() for form in act)
    return sorted({word for text in (*_TOPICS, *forms, *_ADJECTIVES, *_TAILS) for word in text.split()} - {"N", "A"})


def meeting_sentences(rng: Generator, topics: int, per_topic: int) -> Iterator[list[Word]]:
    for number, topic in enumerate(rng.permutation(len(_TOPICS))[:topics]):
        nouns = _TOPICS[topic].split()
        yield _sentence(rng, "okay so next is the N", "statement", number, nouns)
        for _ in range(rng.integers(per_topic // 2, 3 * per_topic // 2)):
            act = str(rng.choice(list(_FORMS), p=(0.62, 0.22, 0.08, 0.08)))
            tail = f" {rng.choice(_TAILS)}" if act == "statement" and rng.random() < 0.3 else ""
            yield _sentence(rng, str(rng.choice(_FORMS[act])) + tail, act, number, nouns)


def _sentence(rng: Generator, form: str, act: str, topic: int, nouns: list[str]) -> list[Word]:
    fillers = {"N": nouns, "A": _ADJECTIVES}
    words = []
    for slot in form.split():
        text, roll = str(rng.choice(fillers.get(slot, [slot]))), rng.random()
        if roll < 0.03:
            words.append(Word("uh", act, topic, "filled-pause"))
        elif roll < 0.06:
            words.append(Word(text, act, topic, "repetition"))
        elif roll < 0.14 and slot in fillers:
            words.append(Word(str(rng.choice(fillers[slot])), act, topic, "repair"))
        elif roll > 0.96 and not words:
            words.append(Word("they", act, topic, "deletion"))
        words.append(Word(text, act, topic))
    return [*words[:-1], words[-1]._replace(event="sentence")]
