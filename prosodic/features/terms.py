"""The terms that tell one topic from another: stems of content words."""

from collections.abc import Sequence

from snowballstemmer import stemmer

_SHORTEST = 3
_LONGEST = 40
_FUNCTION_WORDS = """
the this that these those any some each every either neither both all none other others another such same own
you she they him her them his hers its our ours your yours their theirs mine one ones
myself yourself himself herself itself ourselves yourselves themselves
anybody anyone anything everybody everyone everything nobody nothing somebody someone something
who whom whose which what when where why how whoever whichever whatever whenever wherever however
are was were been being has have had having does did done doing
can cannot could may might must shall should will would
and but nor yet because cuz since unless although though while whereas whether than then therefore thus otherwise
about above across after against along among around before behind below beside besides between beyond down during except
for from inside into off onto out outside over per through toward towards under until upon via with within without
not never ever always often sometimes already again once still just only even also too very quite rather almost enough
here there now next last first second anywhere everywhere nowhere somewhere else back together
few less least many more most much several two three four five six seven eight nine ten
get give keep made put see seem seems take
okay alright right good great well anyway anyhow yeah yes uhhuh hmm
"""
_IGNORED = frozenset(_FUNCTION_WORDS.split())


def terms_of(tokens: Sequence[str]) -> list[str]:
    """Empty for a function word, a contraction or a cut-off word.

    >>> terms_of(["recordings", "recorded", "which", "don't", "rec-"])
    ['record', 'record', '', '', '']
    """
    stem = stemmer("english").stemWord
    return [stem(token) if _is_content(token) else "" for token in tokens]


def _is_content(token: str) -> bool:
    plain = _SHORTEST <= len(token) <= _LONGEST and "'" not in token and not token.endswith("-")
    return plain and token not in _IGNORED
