"""Finds who the text says is speaking: `said Ada`, `she whispered`, `the old man asked`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from cueline.cast.words import PERSON_NOUNS, TITLES, word_set

# With the parenthetical that each gives, if it tells how.
MANNERS = {
    **dict.fromkeys(
        word_set(
            """said says asked asks answered answers replied replies added adds cried cries called
            calls remarked observed continued began exclaimed declared explained inquired enquired
            returned responded retorted repeated interrupted suggested announced demanded agreed
            insisted admitted protested persisted resumed concluded told echoed urged warned"""
        ),
        "",
    ),
    **dict.fromkeys(("went on", "put in", "broke in", "called out", "cried out"), ""),
    **dict.fromkeys(("whispered", "whispers"), "whispering"),
    **dict.fromkeys(("shouted", "shouts", "yelled", "roared", "bellowed"), "shouting"),
    **dict.fromkeys(("screamed", "screams", "shrieked"), "screaming"),
    **dict.fromkeys(("muttered", "mutters", "murmured", "mumbled"), "quietly"),
    **dict.fromkeys(("pleaded", "begged"), "pleading"),
    **dict.fromkeys(("snapped", "snarled"), "sharply"),
    "stammered": "stammering",
    "thought": "",
}
# These are a tag only where the sentence of the speech runs on into them.
_NOISES = word_set("laughed sighed sobbed gasped groaned growled grumbled wailed hissed breathed")
PRONOUNS = ("he", "she", "they", "it", "we", "you", "someone", "somebody")
NOT_NAMES = word_set(
    """a an the he she it they we you i his her their its my our your this that these those then
    and but so or now when as at in on of to for with after before if there here what who how why
    no one yes oh well all both each someone somebody nobody everyone everybody nothing something
    another still just again once soon presently suddenly finally however while though yet"""
)
_NO_ONE_CERTAIN = word_set(
    "other others latter former first second third last one same voice friend companion fellow"
)


def _either(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_WORD = (
    rf"(?!(?:{_either({word.title() for word in NOT_NAMES})})\b)(?:[A-Z]['’])?[A-ZÀ-ÖØ-Þ][^\W\d_]+"
)
_WORD += r"(?:['’-](?!s\b)[^\W\d_]+)?\b"
_TITLE = rf"(?:{_either({word.title() for word in TITLES if len(word) < 5})})\."
NAME = rf"(?:{_TITLE} |[A-Z]\. )*{_WORD}(?: (?:of |de |van |von |St\. )?{_WORD}){{0,3}}"
OWNER = r"(?:[Tt]he|[Hh]is|[Hh]er|[Mm]y|[Oo]ur|[Tt]heir|[Aa]n?)"
_ADJECTIVE = rf"(?!(?:{_either(NOT_NAMES)})\b)[a-z-]+ "
ROLE = rf"{OWNER} (?:{_ADJECTIVE}){{0,2}}(?:{_either(PERSON_NOUNS | {'companion'})})\b(?! [A-Z])"
_WHO = (
    rf"(?P<who>(?:{ROLE}|(?:{OWNER} )?(?:(?:poor|little|old|young) )?{NAME}"
    rf"|(?i:{_either(PRONOUNS)})\b|I\b|{OWNER} (?:{_ADJECTIVE})?[a-z-]+\b(?<!ly)"
    rf"(?=[.,;:]| \w+ly\b| (?:{_either(MANNERS)})\b))(?!['’-]\w))"
)
_VERB = rf"(?P<verb>{_either(MANNERS.keys() | _NOISES)})\b"
_ADVERB = r"(?:(?P<how>[a-z]+ly) |then |only |had )?"
# `Ada said nothing` and `Ada asked for tea` tell of no speech.
_NO_SPEECH = r"(?! (?:nothing|no|that|so|for|about|it|of)\b)"
_INVERTED = re.compile(rf"[\s,—–-]*{_VERB} {_WHO}")
_UPRIGHT = re.compile(rf"[\s,—–-]*{_WHO} {_ADVERB}{_VERB}{_NO_SPEECH}")
_CLAUSE = r"(?:^|(?<=[,;] )|\b(?:[Aa]nd|[Bb]ut|[Tt]hen|[Ss]o|[Ww]hen|last|length) )"
_LEAD = re.compile(rf"{_CLAUSE}{_WHO} {_ADVERB}{_VERB}(?P<rest>[^.!?;:]{{0,40}})[,:][\s—–-]*$")
_LEAD_AFTER_A_DEED = re.compile(
    rf"(?:Then |But |So )?{_WHO} (?P<deed>[^.!?;:]*) and {_VERB}[^.!?;:A-Z]{{0,30}}[,:][\s—–-]*$"
)
_ANY_VERB = re.compile(rf"\b{_VERB}")
_ANOTHER_SUBJECT = re.compile(r"\b(?:[A-Z]\w*|s?he|they|who)\b")


@dataclass(frozen=True, slots=True)
class Tag:
    """`who` is as written. `start` and `end` are where the subject and its verb stand."""

    who: str
    verb: str
    start: int
    end: int
    how: str = ""

    @property
    def pronoun(self) -> str | None:
        return self.who.lower() if self.who.lower() in PRONOUNS else None


def tag_after(speech: str, text: str) -> Tag | None:
    """At the start of the `text` that follows a speech."""
    if speech.endswith(".") and not speech.endswith("..") and not text.lstrip()[:1].islower():
        return None
    if found := _INVERTED.match(text):
        return _tag(found)
    if not (found := _UPRIGHT.match(text)):
        return None
    runs_on = speech.endswith(",") or text.lstrip()[:1].islower() or text.startswith(",")
    starts_a_sentence = found["who"].split()[0].lower() in NOT_NAMES - {"i"}
    return _tag(found) if runs_on or not (starts_a_sentence or found["verb"] in _NOISES) else None


def tag_before(sentence: str) -> Tag | None:
    """In a sentence that leads up to a speech: `Ada turned and said,`."""
    if len(sentence) > 400:
        return None
    if (found := _LEAD.search(sentence)) and " and " not in found["rest"]:
        return _tag(found)
    found = _LEAD_AFTER_A_DEED.match(sentence)
    return _tag(found) if found and not _ANOTHER_SUBJECT.search(found["deed"]) else None


def tells_of_speech(text: str) -> bool:
    return bool(_ANY_VERB.search(text))


def cue_of(who: str) -> str | None:
    """`the old man` is OLD MAN. `the other` is nobody that can be named."""
    words = re.sub(rf"^(?:{OWNER} )?(?:(?:poor|little|old|young) (?=[A-Z]))?", "", who).split()
    if words[-1].lower() in {*_NO_ONE_CERTAIN, *PRONOUNS} or words[0] in ("other", "poor"):
        return None
    if words[1:] and words[0] in ("Mr", "Mrs", "Ms"):
        words[0] += "."
    return " ".join(words).upper()


def _tag(found: re.Match[str]) -> Tag:
    start = min(found.start("who"), found.start("verb"))
    end = max(found.end("who"), found.end("verb"))
    return Tag(found["who"], found["verb"], start, end, found.groupdict().get("how") or "")
