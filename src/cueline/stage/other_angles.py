"""The other ways to shoot what has been blocked, for a director to pick from."""

import math
from typing import Any

from cueline.stage.block import Blocking

# Each angle sets all of these, so that it looks the same whatever was set before.
_UNSET = dict.fromkeys(("size", "angle", "lens", "swing", "subjects", "over", "viewpoint"))


def other_angles(now: Blocking) -> list[dict[str, Any]]:
    """Each has a `label`, and the `camera` fields that give it."""
    names, pair = [each.name for each in now.figures], _pair(now)
    everyone = {"size": "wide", "subjects": names or None}
    angles: dict[str, dict[str, Any]] = {"Wide": everyone}
    if len(pair) == 2:
        angles["Two-shot"] = {"size": "medium", "subjects": pair}
        for near, far in (pair[::-1], pair):
            label = f"Over {near.title()}’s shoulder"
            angles[label] = {"size": "medium close-up", "subjects": [far], "over": near}
    elif pair:
        angles["Full"] = {"size": "full", "subjects": pair}
        angles["Medium"] = {"size": "medium", "subjects": pair}
        angles["Extreme close-up"] = {"size": "extreme close-up", "subjects": pair}
    for name in pair:
        angles[f"Close on {name.title()}"] = {"size": "close-up", "subjects": [name]}
    lead = {"size": "medium", "subjects": pair[:1]} if pair else everyone
    if len(pair) < 2:
        angles["Extreme wide"] = everyone | {"size": "extreme wide"}
    angles |= {
        "Low": lead | {"angle": "low"},
        "High": everyone | {"angle": "high"},
        "Overhead": everyone | {"angle": "overhead"},
        "Dutch": lead | {"angle": "dutch"},
        "From the left": everyone | {"swing": -40},
        "From the right": everyone | {"swing": 40},
    }
    plain = _UNSET | {"angle": "eye level", "over": "", "swing": 0}
    return [{"label": label, "camera": plain | fields} for label, fields in angles.items()]


def _pair(now: Blocking) -> list[str]:
    """Whoever speaks or else is framed, and whom they look at."""
    ranked = sorted(now.figures, key=lambda e: (not e.speaks, e.name not in now.setup.subjects))
    if not ranked:
        return []
    lead, *others = ranked
    others.sort(key=lambda each: math.dist(each.at, lead.gaze or lead.at))
    return [each.name for each in (lead, *others[:1])]
