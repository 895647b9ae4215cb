import json

import pytest
from support.scenes import actor

from cueline.stage.block import block
from cueline.stage.draw.frame import svg
from cueline.stage.own_sets import check_own_sets
from cueline.stage.script import Beat, Place, StagedScene


def lair(props):
    return {"sets": {"lair": {"props": props}}}


def orb(parts):
    return {"props": {"orb": {"words": "orb", "parts": parts}}}


@pytest.mark.parametrize(
    "own",
    [
        {"sets": {"lair": {}}},
        lair("") | orb("glow lamp 0 1 0 .4"),
        lair("orb 2 0") | orb("glow lamp 0 1 0 .4"),
        lair("chair 9 -9\n" * 190),
        lair("chair 9 -9\n" * 200),
    ],
    ids=["empty", "a named glow", "a placed glow", "nearly full", "full"],
)
def test_whatever_is_accepted_is_drawn(own):
    check_own_sets(own)
    beat = Beat("Ada sees an orb, a piano and a crowd.", ("ADA",))
    place = Place("LAIR", set="lair", own=json.dumps(own))
    [shot] = block(StagedScene(place, (actor("ADA"),), (beat,)))
    assert shot.scenery.name == "lair"
    assert "<path" in svg(shot.picture(160, 90))


@pytest.mark.parametrize(
    "own",
    [
        lair("table nan 0"),
        lair("table 0 1e300"),
        lair("tree scatter inf 3 9"),
        orb("limb mid 0 0 0 0"),
        orb("box mid 0 0 0 1 1 1 *inf 1 0 0"),
    ],
)
def test_a_number_that_cannot_be_drawn_is_refused(own):
    with pytest.raises(ValueError, match="cannot be read"):
        check_own_sets(own)
