"""The greys of a set, from its hour and weather."""

from dataclasses import dataclass
from functools import lru_cache

from cueline.stage.draw.ink import mixed
from cueline.stage.layout import layout
from cueline.stage.picture import Scenery
from cueline.stage.tables import table

_DARKNESS = {"white": 0, "light": 0.15, "mid": 0.42, "extra": 0.46, "dark": 0.78, "black": 0.95}
_TINTS = ("#c9b48f", "#9db3c4", "#a9bb9f", "#c7a9a4", "#b3abc4")
_LAMPLIGHT = "#ffe9a8"


@dataclass(frozen=True, slots=True)
class Tones:
    fills: dict[str, str]
    sky: tuple[str, str]
    haze: str
    sight: float
    lamps: bool
    falls: str

    def far(self, colour: str, distance: float, soft: float = 0) -> str:
        """`soft` fades it further, as a long lens blurs what is behind a close-up."""
        share = distance / (distance + self.sight)
        return mixed(colour, self.haze, round(min(share + soft, 0.92) * 20) / 20)


@lru_cache(maxsize=64)
def tones_of(scenery: Scenery) -> Tones:
    laid = layout(scenery)
    hour = table("light")["hours"][
        "night" if laid.entry.get("horizon") == "stars" else scenery.hour
    ]
    weather = table("light")["weather"].get(scenery.weather, {})
    outdoors = hour["light"], hour["dark"], hour["haze"]
    light, dark, haze = hour["room"] if laid.room else outdoors
    if laid.room:
        light = mixed(light, _TINTS[scenery.variant % len(_TINTS)], 0.16)
    grey = mixed(hour["haze"], mixed(hour["light"], hour["dark"], 0.3), 0.55)
    top, low = (mixed(each, grey, weather.get("grey", 0)) for each in hour["sky"])
    lamps = bool(hour.get("lamps"))

    fills = {name: mixed(light, dark, share) for name, share in _DARKNESS.items()}
    fills["leaf"] = mixed(mixed(light, dark, 0.45), "#6f9468", 0.26)
    fills["water"] = mixed(mixed(top, dark, 0.15), "#7fa3b8", 0.25)
    fills["sky"] = mixed(top, low, 0.35)
    fills["glass"] = mixed(fills["sky"], dark, 0.4)
    fills["lit"] = _LAMPLIGHT if lamps else fills["glass"]
    fills["lamp"] = _LAMPLIGHT if lamps else fills["white"]
    if laid.room:
        return Tones(fills, (top, low), haze, 90, lamps, "")
    return Tones(
        fills,
        (top, low),
        low if weather else haze,
        weather.get("sight", 70),
        lamps,
        weather.get("falls", ""),
    )
