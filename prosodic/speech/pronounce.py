"""Pronunciations for spellings that the dictionary lacks: numbers, compounds, acronyms, names and fragments."""

import itertools
import re
import unicodedata
from collections.abc import Callable

from num2words import num2words

Lookup = Callable[[str], str | None]

_MAX_VARIANTS = 6
_MAX_NUMBER_DIGITS = 15
_MAX_ACRONYM_LETTERS = 5
_STEM_LETTERS = range(4, 21)  # shorter dictionary entries are mostly abbreviations
_PIECE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+|(?:st|nd|rd|th|'?s)\b)?|[a-z]+(?:'[a-z]+)*|[%&+@=]")
_SYMBOLS = {"%": "percent", "&": "and", "+": "plus", "@": "at", "=": "equals"}
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}

# Letters and their usual sound. `^` and `$` are the edges of the word.
_RULES = """
^= $= '= a=AE b=B c=K d=D e=EH f=F g=G h=HH i=IH j=JH k=K l=L m=M n=N o=AA p=P q=K r=R s=S t=T u=AH v=V w=W x=K.S
y=IH z=Z bb=B cc=K dd=D ff=F gg=G ll=L mm=M nn=N pp=P rr=R ss=S tt=T zz=Z ch=CH ck=K gh=G ng=NG nk=NG.K ph=F qu=K.W
sh=SH th=TH wh=W tch=CH sch=SH dg=JH ce=S.EH ci=S.IH cy=S.IY ai=EY ay=EY au=AO aw=AO ea=IY ee=IY ei=AY ey=IY eu=UW
ew=UW ia=IY.AH ie=IY io=IY.OW oa=OW oe=OW oi=OY oy=OY oo=UW ou=AW ow=OW ue=UW ar=AA.R er=ER ir=ER or=AO.R ur=ER
igh=AY ough=OW augh=AO tion=SH.AH.N sion=ZH.AH.N ture=CH.ER ^kn=N ^wr=R ^ps=S ^x=Z ^y=Y ^un=AH.N ^re=R.IY ^de=D.IH
^be=B.IH ^mc=M.AH.K a$=AH e$= i$=IY o$=OW u$=UW y$=IY h$= s$=Z 's$=Z es$=Z ed$=D ts$=T.S ks$=K.S ps$=P.S ss$=S
ce$=S ge$=JH le$=AH.L ly$=L.IY ted$=T.IH.D ded$=D.IH.D ses$=S.IH.Z ies$=IY.Z ing=IH.NG ness=N.AH.S less=L.AH.S
ment=M.AH.N.T ful=F.AH.L able=AH.B.AH.L ous=AH.S us$=AH.S al$=AH.L an$=AH.N en$=AH.N on$=AH.N est$=AH.S.T
eth$=AH.TH ate$=EY.T ine$=AY.N ite$=AY.T ize=AY.Z ise$=AY.Z ism=IH.Z.AH.M ity$=IH.T.IY
"""
_SOUNDS = {letters: sound.replace(".", " ") for letters, sound in (rule.split("=") for rule in _RULES.split())}


def guess_pronunciations(spelling: str, lookup: Lookup) -> list[str]:
    """Ways to say `spelling`, as space-separated phones; none if it has no Latin letter or digit."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", spelling) if not unicodedata.combining(c))
    pieces = _PIECE.findall(plain.replace("’", "'").casefold())
    if len(pieces) == 1 and pieces[0].isalpha() and plain.rstrip(".,?!").endswith("-"):
        fragment = [sound_out(pieces[0], lookup), lookup(pieces[0])]
        return list(dict.fromkeys(phones for phones in fragment if phones))
    choices = [_readings(piece, len(pieces) > 1, plain.isupper(), lookup) for piece in pieces]
    choices += [[name, ""] for sign, name in _CURRENCIES.items() if sign in plain]
    readings = (" ".join(parts).split() for parts in itertools.islice(itertools.product(*choices), _MAX_VARIANTS))
    sounds = (" ".join(lookup(word) or sound_out(word, lookup) for word in words).split() for words in readings)
    return list(dict.fromkeys(" ".join(phones) for phones in sounds if phones))


def sound_out(word: str, lookup: Lookup) -> str:
    """The phones of the fewest dictionary stems and letter rules that spell `word`."""
    letters = f"^{word}$"
    best: list[tuple[int, str]] = [(0, "")]
    for end in range(1, len(letters) + 1):
        options = []
        for start in range(max(0, end - _STEM_LETTERS.stop), end):
            piece = letters[start:end]
            sound = lookup(piece) if len(piece) in _STEM_LETTERS else None
            if (sound := _SOUNDS.get(piece, sound)) is not None:
                options.append((best[start][0] + 1, f"{best[start][1]} {sound}"))
        best.append(min(options, key=lambda option: option[0]))
    return " ".join(phone for phone, _ in itertools.groupby(best[-1][1].split()))


def _readings(piece: str, in_compound: bool, in_capitals: bool, lookup: Lookup) -> list[str]:
    if piece[0].isdigit():
        return number_readings(piece)
    spelled = " ".join(f"{letter}." for letter in piece if letter.isalpha())
    if len(piece) == 1 and in_compound:
        return [_SYMBOLS.get(piece, spelled)]
    is_acronym = in_capitals or not re.search("[aeiouy]", piece)
    if is_acronym and 1 < len(piece) <= _MAX_ACRONYM_LETTERS and not lookup(piece):
        return [piece, spelled]
    return [_SYMBOLS.get(piece, piece)]


def number_readings(number: str) -> list[str]:
    """
    >>> number_readings("21st"), number_readings("3.05")[0], number_readings("1980s")[0]
    (['twenty first'], 'three point zero five', "nineteen eighty's")
    """
    digits, suffix = re.findall(r"(\d+)(.*)", number.replace(",", ""))[0]
    if len(digits) > _MAX_NUMBER_DIGITS:
        return [_digit_by_digit(digits)]
    if suffix in ("st", "nd", "rd", "th"):
        readings = [num2words(int(digits), to="ordinal")]
    else:
        whole = num2words(int(digits))
        year = [num2words(int(digits), to="year")] if len(digits) == 4 else []
        one_by_one = _digit_by_digit(digits)
        readings = [*year, whole.replace(" and ", " "), whole, one_by_one, one_by_one.replace("zero", "oh")]
        ending = f" point {_digit_by_digit(suffix[1:])}" if suffix.startswith(".") else "'s" * bool(suffix)
        readings = [reading + ending for reading in readings]
    return list(dict.fromkeys(re.sub("[-, ]+", " ", reading) for reading in readings))


def _digit_by_digit(digits: str) -> str:
    return " ".join(num2words(int(digit)) for digit in digits)
