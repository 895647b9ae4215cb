"""The set words of screenplays, in English, Spanish, French, German, Italian and Portuguese.

A script need not say its language, and many mix in English terms, so all are tried at once.
Terms are listed in capitals and without accents, as `folded` gives them.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")


class Setting(StrEnum):
    INTERIOR = "interior"
    EXTERIOR = "exterior"
    BOTH = "both"


class Time(StrEnum):
    """The last two take their time of day from the scene before."""

    DAWN = "dawn"
    MORNING = "morning"
    DAY = "day"
    AFTERNOON = "afternoon"
    DUSK = "dusk"
    EVENING = "evening"
    NIGHT = "night"
    CONTINUOUS = "continuous"
    LATER = "later"


class Change(StrEnum):
    """How one shot gives way to the next."""

    CUT = "cut"
    DISSOLVE = "dissolve"
    FADE = "fade"


def _listed(terms: str) -> list[str]:
    return [term.strip() for term in terms.split(",")]


def _terms(listed: Mapping[T, str]) -> dict[str, T]:
    return {term: value for value, terms in listed.items() for term in _listed(terms)}


SETTINGS = _terms(
    {
        Setting.INTERIOR: "INT, INTERIOR, INTERIEUR, INNEN, INTERNO, INTERNA",
        # `EST.` is an establishing shot in English, and `ESTERNO` in Italian.
        Setting.EXTERIOR: "EXT, EST, EXTERIOR, EXTERIEUR, AUSSEN, ESTERNO, EXTERNA, EXTERNO",
        Setting.BOTH: "I/E, E/I, I/A, A/I",
    }
)
TIMES = _terms(
    {
        Time.DAWN: """DAWN, SUNRISE, DAYBREAK, PRE-DAWN, AMANECER, ALBA, AUBE, PETIT MATIN,
            MORGENGRAUEN, SONNENAUFGANG, AMANHECER, ALVORADA""",
        Time.MORNING: "MORNING, MANANA, MATIN, MORGEN, VORMITTAG, MATTINA, MATTINO, MANHA",
        Time.DAY: "DAY, NOON, MIDDAY, DIA, MEDIODIA, JOUR, MIDI, TAG, MITTAG, GIORNO, MEIO-DIA",
        Time.AFTERNOON: "AFTERNOON, TARDE, APRES-MIDI, NACHMITTAG, POMERIGGIO",
        Time.DUSK: """DUSK, SUNSET, TWILIGHT, MAGIC HOUR, ATARDECER, ANOCHECER, CREPUSCULO,
            CREPUSCULE, DAMMERUNG, SONNENUNTERGANG, TRAMONTO, CREPUSCOLO, ENTARDECER, ANOITECER""",
        Time.EVENING: "EVENING, SOIR, SOIREE, ABEND, SERA",
        Time.NIGHT: "NIGHT, MIDNIGHT, NOCHE, MEDIANOCHE, MADRUGADA, NUIT, NACHT, NOTTE, NOITE",
        Time.CONTINUOUS: """CONTINUOUS, CONTINUING, SAME, SAME TIME, CONTINUO, CONTINUA,
            CONTINUACION, CONTINUIDAD, CONTINU, CONTINUITE, SUITE, FORTLAUFEND, KONTINUIERLICH,
            ANSCHLUSS, DI SEGUITO, CONTINUACAO""",
        Time.LATER: """LATER, MAS TARDE, DESPUES, LUEGO, PLUS TARD, PEU APRES, SPATER, PIU TARDI,
            DOPO, MAIS TARDE, DEPOIS""",
    }
)
# What stands before a scene's number.
SCENE_WORDS = _listed(
    """SCENE, ESCENA, ESC, SECUENCIA, SEC, SEQUENCE, SEQ, SZENE, BILD, SCENA, SC, CENA, SEQUENCIA"""
)
TRANSITIONS = _terms(
    {
        Change.CUT: """CUT, SMASH CUT, CORTE, CORTA, CORTE DIRECTO, CORTE SECO, COUPE,
            COUPE FRANCHE, SCHNITT, HARTER SCHNITT, UMSCHNITT, STACCO, STACCO NETTO""",
        Change.DISSOLVE: """DISSOLVE, CROSSFADE, CROSS FADE, ENCADENADO, ENCADENA,
            FUNDIDO ENCADENADO, DISOLVENCIA, FONDU ENCHAINE, ENCHAINE, UBERBLENDE, UBERBLENDUNG,
            DISSOLVENZA, DISSOLVENZA INCROCIATA, FUSAO""",
        Change.FADE: """FADE, FADE IN, FADE OUT, FADE UP, FUNDIDO, FUNDE, ABRE DE NEGRO,
            FUNDIDO DE ENTRADA, FUNDIDO DE SALIDA, FONDU, OUVERTURE AU NOIR, FERMETURE AU NOIR,
            OUVERTURE EN FONDU, FERMETURE EN FONDU, AUFBLENDE, ABBLENDE, SCHWARZBLENDE, ASSOLVENZA,
            DISSOLVENZA IN APERTURA, DISSOLVENZA IN CHIUSURA, ESCURECIMENTO""",
    }
)
# What a transition may end in: `CORTE A:`, `FONDU AU NOIR.`
_TOWARDS = ("TO", "A", "AL", "AU", "SUR", "ZU", "AUF", "INS", "SU", "IN", "PARA", "DE", "DESDE")
_BLANK_SCREEN = _listed(
    """NEGRO, BLANCO, NOIR, BLANC, SCHWARZ, WEISS, NERO, BIANCO, PRETO, BRANCO, BLACK, WHITE"""
)
# After a speaker's name. Dots are left out, so `V.O.` is `VO`.
OFF_SCREEN = _listed(
    """VO, OS, OC, OFF, VOICE, PRELAP, PRE-LAP, FILTERED, ON RADIO, OVER RADIO, FC, FUERA DE CAMPO,
    FUERA DE CUADRO, VOZ, HC, HORS CHAMP, HORS-CHAMP, VOIX, STIMME, VFC, FUORI CAMPO, VOCE,
    FQ, FORA DE QUADRO, FORA DE CAMPO, FORA DE CENA"""
)
CONTINUED = _listed(
    """CONT, CONTD, CONT'D, CONTINUED, CONTINUING, CONTINUA, CONTINUACION, SIGUE, SUITE, FORTS,
    FORTSETZUNG, WEITER, SEGUE, CONTINUACAO"""
)
# Under a speech that a page's end has cut.
MORE = ("MORE", "MAS", "A SUIVRE", "PLUS", "MEHR", "ANCORA", "MAIS", "/", *CONTINUED)
FRAMINGS = {
    r"EXTREME CLOSE|ECU\b|PRIMERISIMO|TRES GROS PLAN|PRIMISSIMO PIANO": "Extreme close-up",
    r"CLOSE[- ]?UP|CLOSE (?:ON|SHOT)|CLOSER\b|CU\b|TIGHT ON|PRIMER PLANO|GROS PLAN|GROSSAUFNAHME"
    r"|NAHAUFNAHME|PRIMO PIANO|PRIMEIRO PLANO|GRANDE PLANO": "Close-up",
    r"INSERTO?\b|PLANO DETALLE|PLANO DETALHE|DETAILAUFNAHME|DETTAGLIO\b": "Insert",
    r"MEDIUM SHOT|MED\. SHOT|PLANO MEDIO|PLAN MOYEN|HALBNAH\b|PIANO MEDIO": "Medium shot",
    r"TWO[- ]SHOT": "Two shot",
    r"WIDE (?:ON|SHOT|ANGLE)|WIDER\b|LONG SHOT|ESTABLISHING SHOT|PLANO GENERAL|PLAN LARGE"
    r"|PLAN D'ENSEMBLE|TOTALE\b|CAMPO LUNGO|PLANO GERAL": "Wide shot",
    r"AERIAL\b|OVERHEAD SHOT|PLANO CENITAL": "Overhead shot",
    r"(?:[\w.]+(?: [\w.]+)?'S )?(?:POV\b|P\.O\.V\.)|PLANO SUBJETIVO|SOGGETTIVA": "Point of view",
    r"(?:NEW |REVERSE )?ANGLE ON|(?:NEW|REVERSE|ANOTHER) ANGLE": "",
}


def any_of(terms: Iterable[str]) -> str:
    """A pattern for whole terms, the longest first."""
    return rf"(?:{'|'.join(map(re.escape, sorted(terms, key=len, reverse=True)))})\b"


_SETTING = re.compile(rf"\b{any_of(SETTINGS)}")
_TIME = re.compile(rf"\b{any_of(TIMES)}")
_HEADING_PART = re.compile(r"\s[-–—]+\s|[/.,(–—]|--")
_TRANSITION = re.compile(
    rf"(?P<term>{any_of(TRANSITIONS)})"
    rf"(?P<towards> {any_of(_TOWARDS)}(?P<blank> {any_of(_BLANK_SCREEN)})?)? ?(?P<end>[.:]?)"
)
_OFF_SCREEN = re.compile(rf"\b(?:{any_of(OFF_SCREEN)}|V O\b|O [SC]\b)")
_FRAMING = re.compile("|".join(f"({pattern})" for pattern in FRAMINGS))
_ACCENTS = re.compile("[\u0300-\u036f]")


def folded(text: str) -> str:
    return _unaccented(text.upper())


def setting_of(heading: str) -> Setting | None:
    """From the start of a heading or, as in `KÜCHE - INNEN/NACHT`, from its end."""
    text = folded(heading)
    found = list(_SETTING.finditer(text))
    if not found:
        return None
    first = found[0] if found[0].start() == 0 else found[-1]
    named = {SETTINGS[each[0]] for each in found if _adjoin(first, each)}
    return named.pop() if len(named) == 1 else Setting.BOTH


def times_in(heading: str) -> list[Time]:
    """`INT. NIGHT CLUB - DAY (LATER)` has two. The place's own name gives none."""
    parts = [part for part in _HEADING_PART.split(folded(heading)) if part.strip()]
    place = next((part for part in parts if not _is_only_terms(part)), None)
    # `INT. COCINA NOCHE` has no mark before its time.
    last = place and len(parts) <= 2 and re.search(rf" ({any_of(TIMES)})\s*$", place.strip())
    found = [term for part in parts if part is not place for term in _TIME.findall(part)]
    return [TIMES[term] for term in found or ([last[1]] if last else [])]


def change_of(line: str) -> Change | None:
    """What a line does, if it is a transition and nothing else."""
    if not line.isupper():
        return None
    text = folded(line)
    found = _TRANSITION.fullmatch(text)
    # Alone, with no mark, `CORTE` may be a speaker; and `CUT.` is what a director shouts.
    if found and (" " in text or found["end"] == ":" or (found["end"] and len(text) > 6)):
        change = TRANSITIONS[found["term"]]
        return Change.FADE if found["blank"] and change is Change.DISSOLVE else change
    if not re.search(r"\bTO:$", text):
        return None
    if "DISSOLVE" in text or "CROSS" in text:
        return Change.DISSOLVE
    return Change.FADE if "FADE" in text else Change.CUT


def framing_of(text: str) -> str | None:
    """For text that starts with a camera direction in capitals. It is "" if that gives no size."""
    found = _FRAMING.match(_unaccented(text[:80]))
    return list(FRAMINGS.values())[found.lastindex - 1] if found and found.lastindex else None


@lru_cache(maxsize=256)
def is_off_screen(extension: str) -> bool:
    return bool(_OFF_SCREEN.search(folded(extension).replace(".", "")))


def is_continued(extension: str) -> bool:
    return folded(extension).replace(".", "").strip() in CONTINUED


def is_more(line: str) -> bool:
    """`(MORE)`, or the French `(.../...)`."""
    inside = line.startswith("(") and line.endswith(")") and not line.islower()
    return inside and folded(line).strip("(). …") in MORE


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text)).replace("’", "'").replace("ẞ", "SS")


def _adjoin(one: re.Match[str], other: re.Match[str]) -> bool:
    between = one.string[min(one.end(), other.end()) : max(one.start(), other.start())]
    return one is other or between.strip(". ") in ("/", "-") or between == "."


def _is_only_terms(part: str) -> bool:
    return not re.search(r"\w\w", _TIME.sub("", _SETTING.sub("", part)))
