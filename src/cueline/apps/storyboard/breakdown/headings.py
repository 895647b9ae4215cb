"""The place, time of day and weather that a scene's own words give."""

import re
from functools import lru_cache

from cueline.apps.storyboard.script_terms import SETTINGS, TIMES, Time, any_of, folded, times_in

_SETTING = re.compile(rf"^(?:{any_of(SETTINGS)}[-./ ]*)+", re.I)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BREAK = re.compile(r"\s[-–—]+\s|\s?(?:--|[–—])\s?|, |(?<=\w{4})\. ")
_TIME_OR_SETTING = re.compile(rf"\b{any_of([*TIMES, *SETTINGS])}")
_NO_PLACE = re.compile(
    r"(?:\W|\b(?:\d{4}S?|THE|AN?|THAT|NEXT|EARLY|LATE|FEW|MOMENTS?|MINUTES?|HOURS?|DAYS|WEEKS?|"
    r"MONTHS?|YEARS?|ONE|TWO|THREE|TEN|PRESENT|FLASHBACK|DREAM|MONTAGE|ESTABLISHING|MOVING|"
    r"(?:CHAPTER|PART) \w+|PROLOGUE|EPILOGUE|"
    r"FOLLOWING|EARLIER|ACTION|RAIN(?:ING)?|SNOW(?:ING)?|FOG|STORM)\b)*"
)
_LAST_TIME = re.compile(rf" {any_of(TIMES)}$")
WEATHER = {
    "clear": r"(?:rain|snow|storm|fog) (?:has )?(?:stop(?:s|ped)|clear(?:s|ed)|lift(?:s|ed)|passed)"
    r"|cloudless|sunny|clear sky",
    "storm": r"(?:a|the) storm|stormy|thunderstorm|thunder(?= (?:r[ou]|cr|cl|boom))"
    r"|lightning(?! fast)",
    "snow": r"snow(?:s|ing|y|fall|flakes)?(?![- ]white| globe)|blizzard",
    "rain": r"rain(?:s|ing|y|drops)?(?! (?:down|of|coat|on him|on her))|downpour|drizzl\w+",
    "fog": r"fog(?:gy)?(?! ?horn)|mist",
}
_WEATHER = re.compile("|".join(rf"\b(?P<{k}>{v})\b" for k, v in WEATHER.items()), re.I)
_FIGURE_OF_SPEECH = re.compile(r"\b(?:like|as \w+ as|no|of the) (?:an? |the )?\w+", re.I)
CARRIES_ON = (Time.CONTINUOUS, Time.LATER)
_MUCH_LATER = re.compile(r"\b(?:DAYS?|WEEKS?|MONTHS?|YEARS?) LATER", re.I)


@lru_cache(maxsize=4096)
def place_in(heading: str) -> str:
    """`INT. HOUSE - KITCHEN - NIGHT (1973)` is in `HOUSE - KITCHEN`."""
    parts = _BREAK.split(_SETTING.sub("", _ASIDE.sub("", heading[:200]).strip()))
    kept = [
        " ".join(part.strip(" .").split())
        for part in parts
        if not _NO_PLACE.fullmatch(_TIME_OR_SETTING.sub("", folded(part)))
    ]
    # `INT. COCINA NOCHE` has no mark before its time.
    if kept and len(parts) == 1 and (time := _LAST_TIME.search(folded(kept[0]))):
        kept[0] = kept[0][: -len(time[0])]
    return " - ".join(kept)


@lru_cache(maxsize=4096)
def time_in(heading: str) -> tuple[str, bool]:
    """The time of day, if it has one, and whether the scene carries on from the one before."""
    times = times_in(heading[:200].replace("[", "("))
    own = next((each.value for each in times if each not in CARRIES_ON), "")
    return own, any(each in CARRIES_ON for each in times) and not _MUCH_LATER.search(heading)


@lru_cache(maxsize=4096)
def weather_in(text: str) -> str:
    found = _WEATHER.search(text) and _WEATHER.search(_FIGURE_OF_SPEECH.sub("", text))
    return (found and found.lastgroup) or ""
