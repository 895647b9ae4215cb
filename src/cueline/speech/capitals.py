"""Lowers the case of words in capitals, which some engines would spell out.

Only what is surely a word is lowered. Anything that may be an initialism is left as written.
"""

import re
import unicodedata

# Most short runs of capitals are initialisms, so the words and names are the ones listed.
_SHORT_WORDS = """
    ACT ADD AGE AGO AIR ALL AND ANY ARE ARM ART ASK AT AXE BAD BAG BAM BAR BAT BE BED BEE BET BIG
    BIT BOO BOW BOX BOY BUS BUT BUY BY BYE CAB CAN CAR CAT COP COW CRY CUB CUP CUT DAD DAY DID DIE
    DIG DO DOC DOG DRY EAR EAT END EYE FAN FAR FAT FEW FIT FIX FLY FOG FOR FOX FUN GAS GET GO GOD
    GOT GUN GUY HAD HAS HAT HE HER HEY HIM HIS HIT HOT HOW HUH HUM ICE IF IS ITS JOB KEY KID LAW LEG
    LET LIE LOT LOW MAD MAN MAP MAY ME MEN MOB MOM MUD MUM MY NEW NO NOT NOW OF OFF OH OLD ON ONE
    OUR OUT OW OWL OWN PAY PEN PIG POP PUT RAT RED RUN SAD SAW SAY SEA SEE SET SEX SHE SIR SIT SIX
    SKY SO SON SUN TAP TEN THE TO TOO TOP TRY TWO UP VAN WAR WAS WAY WE WET WHY WIN WON WOW YES YET
    YOU
    ABE AMY ANA ANN AVA BEA BEN BOB DAN DON ELI EVA EVE FAY GUS HAL IAN IDA IVY JAN JAY JED JEN JIM
    JOE JON JOY KAY KEN KIM LEE LEN LEO LIZ LOU MAX MEG MEL MIA NAT NED PAM PAT RAY REX ROB RON ROY
    SAL SAM SID SUE TED TIM TOM VAL VIC ZOE
"""
_WORDS = frozenset(_SHORT_WORDS.split())
# Words in a shouted sentence, but initialisms alone or after an article: HELP US, THE US.
_EITHER = frozenset({"AM", "AN", "AS", "IN", "IT", "OR", "US", "WHO"})
_ARTICLES = ("A", "AN", "THE")
# Longer initialisms that could be said as words.
_INITIALISMS = frozenset(
    {
        "AARP",
        "ACLU",
        "ASAP",
        "ASPCA",
        "IEEE",
        "UCLA",
        "USAF",
        "USDA",
        "USPS",
        "USSR",
        "YMCA",
        "YWCA",
    }
)
_SAYABLE = re.compile(
    r"(?:[^AEIOU]|[BCFGKPSV]L|[BCDFGKPTW]R|[CGKPRSTWZ]H|S[CKMNPQTVW]|[DGKT]W|[GK]N|PS"
    r"|S[CHPT]R|SPL|SCH[LMNRW]?|[CPT]HR|CHL)?[AEIOUY](?:.*[AEIOUY])?"
    r"(?:(?:RL|[LNRW])?(?:[^AEIOUY]|([^AEIOUY])\1|[CGPST]H|[CS]K|[CFPSX]T|SP|M[BNPT]|MPT|GN|GHT|TCH|TZ)S?)?"
)
_ROMAN = re.compile(r"[IVXL]+")
_WORD = r"[^\W\d_a-z]+(?:'[^\W\d_a-z]+)*(?![^\W\d_])"
_RUN = re.compile(rf"\b{_WORD}(?: {_WORD})*")


def calmed(text: str) -> str:
    return _RUN.sub(_calmed_run, text)


def _calmed_run(found: re.Match[str]) -> str:
    words = found[0].split(" ")
    sure = list(map(_is_word, words))
    shouted = any(sure)
    said = []
    for word, is_word, previous in zip(words, sure, ["", *words], strict=False):
        if shouted and word in _EITHER and previous not in _ARTICLES:
            said.append(word.lower() if word == "US" else word.capitalize())
        else:
            said.append(word.capitalize() if is_word else word)
    return " ".join(said)


def _is_word(word: str) -> bool:
    if not word.isupper():
        return False
    stem, _, ending = word.partition("'")
    if not stem.isascii():
        return all("LATIN" in unicodedata.name(letter, "") for letter in stem)
    if ending and (ending != "S" or stem in _EITHER):
        return True
    if len(stem) <= 3:
        return stem in _WORDS
    return (
        stem not in _INITIALISMS and not _ROMAN.fullmatch(stem) and bool(_SAYABLE.fullmatch(stem))
    )
