import math

import pytest
from support.scenes import actor

from cueline.errors import InvalidInput
from cueline.stage.action import doings
from cueline.stage.block import block
from cueline.stage.layout import CROWD, layout
from cueline.stage.locations import scenery_of
from cueline.stage.looks import look_of
from cueline.stage.report import report
from cueline.stage.script import ActorNote, Beat, Notes, Place, StagedScene
from cueline.stage.typed_notes import noted, to_field

ADA, WILL = actor("ADA", gender="woman"), actor("WILL", gender="man")
BOTH = ("ADA", "WILL")


def blocked(*beats, place="KITCHEN", actors=(ADA, WILL)):
    return block(StagedScene(Place(place, indoors=True), actors, beats))


def says(name, framing="", direction="", **more):
    return Beat("", BOTH, ((name, direction),), framing, **more)


def figure(blocking, name):
    return next(each for each in blocking.figures if each.name == name)


@pytest.mark.parametrize(
    ("text", "who", "part", "expected"),
    [
        ("Ada sits.", "ADA", "stance", "sit"),
        ("Ada and Will sit.", "WILL", "stance", "sit"),
        ("Will nods as Ada runs.", "WILL", "stance", ""),
        ("Will nods as Ada runs.", "ADA", "stance", "run"),
        ("Ada watches Will. He kneels.", "WILL", "stance", "kneel"),
        ("Ada watches Will sit.", "WILL", "stance", "sit"),
        ("Ada watches Will sit.", "ADA", "stance", ""),
        ("Will doesn't sit.", "WILL", "stance", ""),
        ("Will's dog runs.", "WILL", "stance", ""),
        ("Ada takes a walk.", "ADA", "stance", ""),
        ("Ada sits, then stands.", "ADA", "stance", "stand"),
        ("She holds the letter.", "ADA", "holds", "letter"),
        ("Ada falls.", "ADA", "stance", "fall"),
        ("Ada falls silent.", "ADA", "stance", ""),
        ("Ada runs a hand through her hair.", "ADA", "stance", ""),
        ("Ada lies to Will.", "ADA", "stance", ""),
        ("Will runs out.", "WILL", "move", "out"),
        ("Will exits.", "WILL", "move", "out"),
        ("Ada is terrified.", "ADA", "expression", "afraid"),
    ],
)
def test_a_verb_goes_to_its_subject(text, who, part, expected):
    assert getattr(doings(text, [ADA, WILL])[who], part) == expected


@pytest.mark.parametrize(
    ("text", "cast", "sitting"),
    [
        ("Mr. Smith sits.", ["MR. SMITH", "MRS. SMITH"], ["MR. SMITH"]),
        ("Mrs Smith sits.", ["MRS. SMITH", "MR. SMITH"], ["MRS. SMITH"]),
        ("Smith sits.", ["MR. SMITH", "MRS. SMITH"], []),
        ("Ada waits. Dr. Wu sits.", ["DR. WU"], ["DR. WU"]),
        ("Ada nods at J.J. Will sits.", ["J.J."], ["WILL"]),
        ("The Woman sits.", ["WOMAN"], ["WOMAN"]),
        ("The man sits.", ["OLD MAN"], ["OLD MAN"]),
        ("A man sits.", ["MAN"], ["MAN"]),
        ("Ada and the man sit.", ["MAN"], ["ADA", "MAN"]),
        ("The man sits.", [], ["WILL"]),
        ("Ali sits.", ["ALİ"], ["ALİ"]),
    ],
)
def test_a_name_means_its_owner_and_nobody_else(text, cast, sitting):
    done = doings(text, [ADA, WILL, *map(actor, cast)])
    assert [name for name, doing in done.items() if doing.stance == "sit"] == sitting


def test_a_word_that_is_also_a_name_names_nobody():
    assert doings("The rain will fall. Fog lies on the river.", [ADA, WILL]) == {}


@pytest.mark.parametrize(
    ("name", "indoors", "expected"),
    [
        ("FARMHOUSE - KITCHEN", True, "kitchen"),
        ("HOSPITAL CORRIDOR", True, "corridor"),
        ("ADA'S CAR", True, "car"),
        ("HALLWAY. COUNTY HOSPITAL", True, "corridor"),
        ("HOUSE", True, "home"),
        ("HOUSE", False, "house-front"),
        ("FERRY DECK", False, "deck"),
        ("SCHOOL - TEACHER’S LOUNGE", True, "office"),
        ("HIGH LANEWAYS", False, "road"),
        ("COCINA", True, "kitchen"),
        ("THE FOREST", None, "forest"),
    ],
)
def test_a_heading_chooses_its_set(name, indoors, expected):
    scenery = scenery_of(Place(name, indoors), [])
    assert (scenery.name, scenery.label) == (expected, "")


def test_an_unknown_place_is_plain_and_labelled():
    scenery = scenery_of(Place("THE ORRERY", True), [])
    assert (scenery.name, scenery.label) == ("bare-room", "THE ORRERY")


def test_the_action_adds_props_but_a_simile_does_not():
    actions = ["A piano stands by the wall.", "He barks like a dog, in a hat the size of a car."]
    assert scenery_of(Place("KITCHEN", True), actions).added == ("piano",)


@pytest.mark.parametrize(
    ("name", "description", "part", "expected"),
    [
        ("ADA", "thirty, in a yellow raincoat", "colour", "#e9bf3a"),
        ("ADA", "thirty, in a yellow raincoat", "clothes", "coat"),
        ("ADA", "long red hair and a blue dress", "hair_colour", "red"),
        ("ADA", "a black woman", "colour", "#4f86b8"),
        ("WILL", "bald, bearded, in sunglasses", "glasses", "dark"),
        ("COP #2", "", "hat", "peaked"),
        ("MARTIN KING", "", "hat", ""),
        ("DRAGON", "", "creature", "creature"),
        ("REX", "a small grey dog", "creature", "dog"),
        ("REX", "a man with a dog", "creature", ""),
        ("MR. FOX", "", "creature", ""),
    ],
)
def test_a_look_follows_the_description(name, description, part, expected):
    assert getattr(look_of(name, description, "", None, "#4f86b8"), part) == expected


@pytest.mark.parametrize(
    ("action", "crowded"),
    [
        ("Ada, a woman of 60 years, waits 20 minutes.", False),
        ("Una mujer de 60 años.", False),
        ("Hundreds of letters, and 12 dollars.", False),
        ("200 SOLDIERS march past.", True),
        ("Dozens of angry fishermen.", True),
    ],
)
def test_only_a_number_of_people_is_a_crowd(action, crowded):
    assert (CROWD in scenery_of(Place("KITCHEN", True), [action]).added) == crowded


@pytest.mark.parametrize("driver", ["ADA", "WILL", "KIT"])
@pytest.mark.parametrize("riders", [(), BOTH, (*BOTH, "KIT")])
def test_whoever_drives_is_at_the_wheel(driver, riders):
    beat = Beat(f"{driver} drives.", tuple(dict.fromkeys([*riders, driver])))
    (shot,) = blocked(beat, place="CAR", actors=(ADA, WILL, actor("KIT")))
    wheel = layout(shot.scenery).find("steering-wheel")
    assert [each.name for each in shot.figures if math.dist(each.at, wheel.at) < 0.7] == [driver]


def test_two_who_run_go_the_same_way():
    (shot,) = blocked(Beat("Ada and Will race down the hall.", BOTH))
    assert figure(shot, "ADA").turn == figure(shot, "WILL").turn


def test_a_point_of_view_shows_the_other_person():
    notes = noted(Notes(), "Ada's POV", [ADA, WILL])
    assert (notes.angle, notes.subjects) == ("point of view", ("WILL",))


def test_a_pose_lasts_until_something_changes_it():
    shots = blocked(Beat("Ada sits.", BOTH), says("WILL"), says("ADA"), Beat("Ada rises.", BOTH))
    assert [figure(each, "ADA").stance for each in shots] == ["sit", "sit", "sit", "stand"]


def test_a_parenthetical_sets_the_face_and_a_speaker_opens_their_mouth():
    [shot] = blocked(says("ADA", direction="furious"))
    assert (figure(shot, "ADA").expression, figure(shot, "ADA").speaks) == ("angry", True)
    assert not figure(shot, "WILL").speaks


@pytest.mark.parametrize("framing", ["Close-up", "Over the shoulder"])
def test_reverse_shots_match(framing):
    shots = blocked(says("ADA", framing), says("WILL", framing))
    first, second = (report(each.picture(1280, 720)) for each in shots)
    assert first["camera"]["lens"] == pytest.approx(second["camera"]["lens"], rel=0.15)
    facings = [
        next(each["facing"] for each in seen["figures"] if each["speaks"])
        for seen in (first, second)
    ]
    assert facings == ["right", "left"]


def test_two_like_shots_in_a_row_differ_by_thirty_degrees():
    first, second = blocked(says("ADA", "Close-up"), says("ADA", "Close-up"))
    assert abs(first.setup.swing - second.setup.swing) >= 30


def test_a_single_holds_nothing_of_anyone_else():
    bearded = actor("WILL", "with a beard and a top hat", "man")
    before, after = (
        blocked(says("ADA", "Close-up"), actors=(ADA, each)) for each in (WILL, bearded)
    )
    assert before[0].picture(1280, 720) == after[0].picture(1280, 720)


def test_a_placed_person_stays_there_and_inside_the_room():
    placed = Notes(people=(ActorNote("ADA", at=(-40, 1)),))
    shots = blocked(says("ADA", notes=placed), says("WILL"))
    assert [figure(each, "ADA").at for each in shots] == [(-2.75, 1)] * 2


def test_two_hundred_people_are_a_few_and_a_crowd():
    cast = tuple(actor(f"GUEST {number}") for number in range(200))
    names = tuple(each.name for each in cast)
    [shot] = blocked(Beat("", names, (("GUEST 150", ""),), "Wide"), place="BALLROOM", actors=cast)
    assert "crowd" in shot.scenery.added
    seen = report(shot.picture(1280, 720))["figures"]
    assert len(seen) == 8
    assert [each["character"] for each in seen if each["speaks"]] == ["GUEST 150"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (
            "low angle, over Ada's shoulder, will sits",
            {"angle": "low", "over": "ADA", "people": [{"name": "WILL", "stance": "sit"}]},
        ),
        ("close-up on ada", {"size": "close-up", "subjects": ["ADA"], "over": ""}),
        ("wide, 24mm, from the left", {"size": "wide", "lens": 24, "swing": -30, "over": ""}),
        (
            "Ada points, angry",
            {"people": [{"name": "ADA", "gesture": "point", "expression": "angry"}]},
        ),
    ],
)
def test_a_typed_direction(typed, expected):
    assert to_field(noted(Notes(), typed, [ADA, WILL])) == expected


@pytest.mark.parametrize("typed", ["low angle, make it purple", "over Zed's shoulder", "5mm"])
def test_a_direction_that_is_not_understood_is_refused(typed):
    with pytest.raises(InvalidInput, match=r"does not understand|A lens"):
        noted(Notes(), typed, [ADA, WILL])


def test_a_scene_that_opens_on_its_place_shows_nobody_yet():
    first, second = blocked(Beat("Dust hangs in the air.", BOTH, (), "Wide"), says("ADA", "Wide"))
    assert [len(each.picture(1280, 720).figures) for each in (first, second)] == [0, 2]


def test_someone_stands_by_the_prop_that_the_action_names():
    [shot] = blocked(Beat("Ada stands by the fridge.", ("ADA",)))
    assert math.dist(figure(shot, "ADA").at, layout(shot.scenery).find("fridge").at) < 1.2


def test_a_reaction_is_seen_past_the_speaker():
    [shot] = blocked(says("ADA", "Close-up", subjects=("WILL",)))
    assert (shot.setup.subjects, shot.setup.over) == (("WILL",), "ADA")


@pytest.mark.parametrize(
    ("action", "stand_ins"),
    [
        ("A huge DRAGON lands.", ["DRAGON"]),
        ("Ada has the cross to bear.", []),
        ("Will roars like a lion.", []),
        ("A horse waits.", []),
    ],
)
def test_a_silent_creature_gets_a_stand_in(action, stand_ins):
    [shot] = blocked(Beat(action, BOTH))
    assert [
        each.name for each in shot.picture(1280, 720).figures if each.look.creature
    ] == stand_ins
