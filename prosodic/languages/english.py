"""Everything that the package knows of English, apart from its models."""

import re

CODE = "en"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLED_PAUSES = _words("uh um")
BACKCHANNELS = _words("yeah yes yep uhhuh mm hmm huh okay right sure oh wow")
FIRST_PERSON = _words("i i'm i'll i've i'd")
# The one token for words that transcribers spell in several ways.
SPELLINGS = {"ok": "okay", "mmhmm": "uhhuh", "mhm": "uhhuh", "umhum": "uhhuh", "er": "uh", "erm": "um", "uhm": "um"}
AFTER_UH = "huh"  # with this, `uh` is half of a word

# Abbreviations, without their last period.
TITLES = _words("mr mrs ms dr prof st messrs mme jr sr vs")
NEVER_LAST = _words(
    "mr mrs ms dr prof messrs mme vs e.g i.e cf viz approx incl excl dept mt ft capt lt col sgt gov sen rep rev hon gen"
)
OFTEN_LAST = _words("etc inc ltd corp co jr sr a.m p.m")
BEFORE_NUMBERS = _words(
    "no nos fig figs vol p pp ch sec art eq tab ca est tel ext jan feb mar apr jun jul aug sep sept oct nov dec"
)
ALSO_WORDS = _words("rep rev hon gen gov col sen ft ms co")  # abbreviations only with a capital
ABBREVIATION = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]|etc|inc|ltd|corp", re.IGNORECASE)

NUMBERS = _words(
    """zero oh one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
    point double triple"""
)
# Speakers double these on purpose.
DOUBLED = _words(
    """very really so no yes yeah never ever many much far long more over again bye blah ha had please well good bad big
    little super way go now yada etc knock tiny teeny wait okay"""
)
# A line of a subtitle should not end on these, since they lean on the word that follows.
LEANING = _words(
    """a an the my your his her its our their every each another of to in on at for with from by about into onto over
    under between through than as and or but nor i we they he she mr mrs ms dr"""
)
# Common words that other languages in Latin script do not share.
DISTINCTIVE = (
    _words(
        """the and of that you it this with have for not but they what there are be can just know like about think would
        from or if your my our their she his all how when which who will were been had did does going get yeah okay yes
        thanks thank hello right well some it's that's don't i'm uh uhhuh very here out up more should could because"""
    )
    | NUMBERS
)
# These stand before a colon in ordinary text, where a speaker's name would in a transcript.
HEADINGS = _words(
    """note notes warning caution tip example first second third next then finally step summary update problem solution
    remember important ps subject date time title topic agenda re nb result reason answer question anyway so well look
    listen also again yes no okay"""
)
FUNCTION_WORDS = _words(
    """the this that these those any some each every either neither both all none other others another such same own you
    she they him her them his hers its our ours your yours their theirs mine one ones myself yourself himself
    herself itself ourselves yourselves themselves anybody anyone anything everybody everyone everything nobody
    nothing somebody someone something who whom whose which what when where why how whoever whichever whatever
    whenever wherever however are was were been being has have had having does did done doing can cannot could may
    might must shall should will would and but nor yet because cuz since unless although though while whereas
    whether than then therefore thus otherwise about above across after against along among around before behind
    below beside besides between beyond down during except for from inside into off onto out outside over per
    through toward towards under until upon via with within without not never ever always often sometimes already
    again once still just only even also too very quite rather almost enough here there now next last first second
    anywhere everywhere nowhere somewhere else back together few less least many more most much several two three
    four five six seven eight nine ten get give keep made put see seem seems take okay alright right good great well
    anyway anyhow yeah yes uhhuh hmm"""
)
# Frequent in talk on any subject, and so no use in a title.
CHATTER = _words(
    """know think like mean want wanted wanna gonna going goes went come comes came getting got make makes making say
    says said saying talk talking look looking thing things stuff kind sort lot lots bit way actually basically really
    probably maybe pretty guess need use used using try trying people time sure cool nice little big new different
    something let thank thanks mm-hmm uh-huh"""
)
