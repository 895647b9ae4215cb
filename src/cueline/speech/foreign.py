"""Tells a line that is plainly not English, whose figures must not be given English words."""

import re

_ENGLISH = re.compile(
    r"\b(?:the|and|is|are|was|of|to|you|it|that|this|for|with|at|my|we|he|she|not|have|said)\b",
    re.I,
)
# In lower case only, since `Los Angeles` and `Des Moines` are English enough.
_FOREIGN = re.compile(
    r"[¿¡]|\b(?:el|las|los|una|que|por|está|años|les|des|est|une|je|vous|pas|il|heures|und|ist|nicht"
    r"|ich|das|der|ein|eine|Uhr|che|sono|gli|anni|não|você|uma|são|horas|tengo|tenho)\b"
)
_LATIN_ENDS = "\u024f"


def is_foreign(text: str) -> bool:
    if not text.isascii():
        letters = [each for each in text if each.isalpha()]
        if sum(each > _LATIN_ENDS for each in letters) > len(letters) / 2:
            return True
    foreign = len(_FOREIGN.findall(text))
    return foreign > 0 and foreign > len(_ENGLISH.findall(text))
