"""Breaks against the real core, with engines that reload, fail and lie."""

import pytest
from support.radio import NAME, songs

from cueline.apps.station.order.requests import MAX_REQUESTS, CoolingDown
from cueline.apps.station.song import Song
from cueline.core.policy import ATTEMPTS
from cueline.engines.faults import Failed, Rejected, Unavailable
from cueline.errors import Conflict, InvalidInput

PERSONA = "You are a night-time presenter."


def attempts_spent(workspace, item_id):
    renders = workspace.renders(f"{NAME}/{item_id}")
    assert renders
    return sum(render.attempts for render in renders)


def first(radio, kind):
    return radio.run_until(lambda: radio.upcoming(kind))[0]


def claim_then_reload(radio, voice):
    """The engine goes down with a render in its hands, and is back a second later."""
    assert radio.stepper.start() == 1
    voice.down = Unavailable("reloading")
    radio.workspace.reload_engine("voice")
    radio.stepper.drain()
    radio.run(1)
    assert voice.rendered == []
    voice.down = None


def test_a_planted_break_survives_a_reload(workspace, tune_in, voice):
    radio = tune_in(workspace=workspace)
    radio.director.step(0)
    link = radio.upcoming("link")[0]
    claim_then_reload(radio, voice)
    line = radio.run_until(lambda: radio.fate(link["id"]))
    assert (line.outcome, line.words) == ("aired", link["words"])
    assert attempts_spent(workspace, link["id"]) == 0


def test_a_welcome_survives_a_reload(workspace, tune_in, voice):
    radio = tune_in(workspace=workspace, mode="audience", breaks=[])
    radio.run(10)
    radio.listeners = 1
    radio.director.step(1)
    (welcome,) = radio.status()["requests"]
    claim_then_reload(radio, voice)
    assert radio.run_until(lambda: radio.fate(welcome["id"]), stride=1).outcome == "aired"
    assert attempts_spent(workspace, welcome["id"]) == 0


def test_a_welcome_airs_late_if_the_voice_is_down_when_the_listener_comes(tune_in, voice, clock):
    voice.down = Unavailable("loading its model")
    radio = tune_in(mode="audience", breaks=[])
    radio.listeners, arrived = 1, clock.now
    radio.run(240)
    assert "loading its model" in radio.status()["quiet"]
    assert "loading its model" in radio.status()["requests"][0]["reason"]
    voice.down = None
    (line,) = radio.run_until(lambda: radio.log("welcome"))
    assert line.outcome == "aired" and line.at > arrived + 240


def test_the_welcome_cooldown_survives_a_restart(tune_in):
    radio = tune_in(mode="audience", breaks=[])

    def visit(after):
        radio.listeners = 0
        radio.run(after, stride=300)
        radio.listeners = 1
        radio.run(30)
        return len(radio.log("welcome"))

    assert visit(1) == 1
    radio.crash_and_restart()
    assert visit(600) == 1
    assert visit(1800) == 2


def test_a_welcome_is_not_spent_on_a_listener_who_has_left(tune_in):
    radio = tune_in(mode="audience", breaks=[])
    radio.director.step(1)
    radio.run(60)
    assert radio.log("welcome") == []
    radio.listeners = 1
    radio.run(20)
    assert [line.outcome for line in radio.log("welcome")] == ["aired"]


def test_a_break_that_is_not_ready_is_skipped_and_its_render_cancelled(studio, tune_in, voice):
    voice.down = Unavailable("connection refused")
    radio = tune_in()
    link = first(radio, "link")
    line = radio.run_until(lambda: radio.fate(link["id"]))
    assert line.outcome == "skipped" and "connection refused" in line.reason
    assert studio.renders(f"{NAME}/{link['id']}", unfinished=True) == []
    radio.run(10)
    tracks = [heard.clip for heard in radio.heard]
    assert tracks[2].start == tracks[1].yields_at


def test_with_no_speech_engine_the_music_plays_and_the_console_says_why(
    open_workspace, tune_in, clock
):
    radio = tune_in(workspace=open_workspace(clock=clock))
    radio.run(500, stride=200)
    assert [line.outcome for line in radio.log("track")] == ["aired"] * 2
    assert "nobody talks: there is no speech engine" in radio.status()["quiet"]


def test_a_link_is_rewritten_when_the_tracks_it_names_are_reordered(tune_in):
    radio = tune_in(templates={"link": ["That was {previous_title}. Now {next_title}."]})
    radio.run(1)
    _, link, after, other, *_ = radio.upcoming()
    assert link["state"] == "ready" and after["title"] in link["words"]
    with radio.edit() as editor:
        editor.move(other["id"], before=after["id"])
    line = radio.run_until(lambda: radio.fate(link["id"]))
    assert line.outcome == "aired" and line.words.endswith(f"Now {other['title']}.")


def test_a_link_is_dropped_if_there_is_no_time_to_render_it_again(tune_in, voice):
    radio = tune_in(templates={"link": ["Now {next_title}."]})
    radio.run(1)
    _, link, after, *_ = radio.upcoming()
    voice.down = Unavailable("reloading")
    with radio.edit() as editor:
        editor.delete(after["id"])
    assert radio.run_until(lambda: radio.fate(link["id"])).outcome == "skipped"
    assert all(heard.entry.song for heard in radio.heard)


@pytest.mark.parametrize(("words", "outcome"), [("I love {title}!", "skipped"), ("Hi!", "aired")])
def test_typed_words_are_kept_and_air_only_while_they_are_true(tune_in, words, outcome):
    radio = tune_in(templates={"link": ["Now {next_title}."]})
    radio.run(1)
    _, link, after, *_ = radio.upcoming()
    with radio.edit() as editor:
        editor.change(link["id"], {"text": words.format(**after)})
        editor.delete(after["id"])
    line = radio.run_until(lambda: radio.fate(link["id"]))
    assert (line.outcome, line.words) == (outcome, words.format(**after))


def test_a_time_check_follows_a_skip(tune_in, clock):
    assert clock.now % 3600 == 0
    rules, says = [{"type": "time", "at_minutes": [9]}], {"time": ["{time}"]}
    radio = tune_in(songs(seconds=lambda: 303), breaks=rules, templates=says)
    radio.run(60)
    assert first(radio, "time")["words"] == "8:10 AM"
    radio.skip(radio.status()["playing"]["id"])
    (line,) = radio.run_until(lambda: radio.log("time"))
    assert (line.outcome, line.words) == ("aired", "8:11 AM")
    assert abs(line.at % 3600 - 11 * 60) < 30


def test_a_break_that_a_person_removes_is_not_planted_again(tune_in):
    radio = tune_in(breaks=[{"type": "time", "at_minutes": [5]}])
    with_time = first(radio, "time")
    with radio.edit() as editor:
        editor.delete(with_time["id"])
    radio.run(900, stride=200)
    assert radio.log("time") == []


def test_new_rules_replant_the_order_and_keep_what_people_wrote(tune_in):
    radio = tune_in()
    typed = first(radio, "link")
    with radio.edit() as editor:
        editor.change(typed["id"], {"text": "My own words."})
    radio.set(breaks=[{"type": "ident", "every_tracks": 4}], title="Owl FM")
    radio.step()
    assert [each["words"] for each in radio.upcoming("link")] == ["My own words."]
    assert radio.upcoming("ident")
    assert all("Owl FM" in each["words"] for each in radio.upcoming("ident"))


def test_each_urgency_takes_its_place(tune_in):
    radio = tune_in(breaks=[])
    radio.run(20)
    for urgency in ("soon", "next", "interrupt"):
        radio.say(f"This is {urgency}.", urgency)
    asked_at = radio.clock.now
    radio.run(450)
    aired = [heard.entry.urgency or "track" for heard in radio.heard]
    assert aired == ["track", "interrupt", "next", "track", "soon", "track"]
    assert radio.heard[1].at - asked_at < 0.5


def test_a_request_has_no_place_until_its_audio_exists(tune_in, voice):
    voice.down = Unavailable("starting")
    radio = tune_in(breaks=[])
    request = radio.say("Hello.")
    radio.run(450)
    assert radio.upcoming("message") == [] and radio.fate(request) is None
    voice.down = None
    assert radio.run_until(lambda: radio.fate(request)).outcome == "aired"


def test_an_interrupt_goes_ahead_of_a_break_that_is_cued(tune_in):
    radio = tune_in()
    radio.run_until(lambda: any(e["cued"] and e["type"] == "link" for e in radio.status()["next"]))
    radio.say("Now!", "interrupt")
    radio.run(30)
    interrupt, link, track = (heard.clip for heard in radio.heard[2:])
    assert (interrupt.entry.words, link.entry.type) == ("Now!", "link")
    assert interrupt.end < link.start < track.start < link.end


@pytest.mark.parametrize(
    ("failures", "outcome"), [(ATTEMPTS - 1, "aired"), (ATTEMPTS, "failed")], ids=str
)
def test_a_request_has_the_cores_attempts_and_no_more(studio, tune_in, voice, failures, outcome):
    voice.then(*[Failed("out of memory")] * failures)
    radio = tune_in(breaks=[])
    request = radio.say("Hello.", "interrupt")
    line = radio.run_until(lambda: radio.fate(request), stride=2)
    assert line.outcome == outcome and len(voice.rendered) == ATTEMPTS
    assert attempts_spent(studio, request) == failures
    assert ("out of memory" in line.reason) == (outcome == "failed")


def test_a_planted_break_that_was_cancelled_is_asked_again_but_not_one_that_failed(
    studio, tune_in, voice
):
    voice.then(Rejected("no such voice"))
    radio = tune_in()
    radio.director.step(0)
    failing, cancelled, *_ = radio.upcoming("link")
    studio.cancel(f"{NAME}/{cancelled['id']}")
    radio.run(90)
    assert [len(studio.renders(f"{NAME}/{each['id']}")) for each in (failing, cancelled)] == [1, 2]


@pytest.mark.parametrize("again", ["queue", "key"])
def test_a_failed_request_waits_to_be_retried(studio, tune_in, voice, again):
    voice.then(Rejected("no such voice"))
    radio = tune_in(breaks=[])
    request = radio.say("Hello.", key="door")
    radio.run(10)
    (shown,) = radio.status()["requests"]
    assert shown["state"] == "failed" and "no such voice" in shown["reason"]
    if again == "queue":
        studio.retry(NAME)
    else:
        request = radio.say("Hello again.", key="door")
    assert radio.run_until(lambda: radio.fate(request)).outcome == "aired"


def test_a_link_that_will_be_dropped_says_so_beforehand(tune_in):
    radio = tune_in(templates={"link": ["Stay with us."]})
    radio.run(10)
    one, other, *_ = radio.upcoming("link")
    with radio.edit() as editor:
        editor.move(other["id"], before=one["id"])
    radio.step()
    dropped = {each["id"]: each["dropped"] for each in radio.upcoming("link") if each["dropped"]}
    assert dropped == {one["id"]: "it would follow another link"}
    assert radio.run_until(lambda: radio.fate(one["id"])).reason == dropped[one["id"]]


def test_a_name_with_a_pronunciation_can_be_spoken(tune_in):
    library = [Song(f"{n}", f"Song {n}", "!!!", "", 200) for n in range(3)]
    radio = tune_in(library, templates={"link": ["{next_artist}."]}, pronunciations={"!!!": "chk"})
    assert first(radio, "link")["words"] == "!!!."


@pytest.mark.parametrize(
    ("fields", "down", "urgency", "why"),
    [
        ({}, Unavailable("connection refused"), "interrupt", "voice: connection refused"),
        ({"mode": "audience"}, None, "interrupt", "nobody was listening"),
        ({}, None, "next", "no boundary came in time"),
    ],
)
def test_a_request_that_expires_says_why(tune_in, voice, fields, down, urgency, why):
    voice.down = down
    radio = tune_in(breaks=[], **fields)
    radio.step()
    request = radio.say("Hello.", urgency, within=40)
    line = radio.run_until(lambda: radio.fate(request), stride=15)
    assert (line.outcome, line.reason) == ("expired", f"its deadline passed: {why}")


def test_a_key_dedupes_while_waiting_and_cools_down_once_aired(workspace, tune_in):
    radio = tune_in(workspace=workspace, breaks=[])

    def ring():
        return radio.say("Someone is at the door.", "interrupt", key="door", cooldown=300)

    assert ring() == ring()
    radio.run(20)
    with pytest.raises(CoolingDown):
        ring()
    radio.run(300, stride=150)
    ring()
    radio.run(20)
    assert [line.outcome for line in radio.log("message")] == ["aired"] * 2


@pytest.mark.parametrize(
    "options",
    [{"text": ""}, {"text": "🎉 ..."}, {"text": "x" * 1001}, {"urgency": "later"}, {"cooldown": 5}],
    ids=lambda options: str(options)[:24],
)
def test_a_bad_request_is_refused_and_leaves_nothing(studio, tune_in, options):
    radio = tune_in()
    with pytest.raises(InvalidInput):
        radio.say(**{"text": "Hello.", **options})
    assert radio.status()["requests"] == studio.renders() == []


def test_waiting_requests_are_limited(tune_in):
    radio = tune_in()
    for _ in range(MAX_REQUESTS):
        radio.say("Hello.")
    with pytest.raises(Conflict, match="waiting already"):
        radio.say("Hello.")


def test_a_request_that_was_being_spoken_at_a_crash_airs_afterwards(tune_in):
    radio = tune_in(breaks=[])
    request = radio.say("Hello.", "interrupt")
    radio.run(2)
    radio.crash_and_restart()
    radio.run(20)
    assert [heard.entry.id for heard in radio.heard].count(request) == 2
    assert [line.outcome for line in radio.log("message")] == ["aired"]


def reworded(job):
    return "Ah, yes. " + job.params["prompt"].rpartition("\n")[2]


def test_a_model_rewords_a_link_in_its_persona(tune_in, engine):
    engine.otherwise = reworded
    radio = tune_in(persona=PERSONA)
    (line,) = radio.run_until(lambda: radio.log("link"), stride=100)
    assert line.outcome == "aired" and line.words.startswith("Ah, yes.")
    assert engine.rendered[0].params["system"] == PERSONA


@pytest.mark.parametrize(
    ("answer", "note"),
    [
        (Unavailable("busy"), "late"),
        (Rejected("refused"), "failed"),
        ("...", "blank"),
        ("Here comes a lovely tune.", "left out"),
        (lambda job: reworded(job) + ' And later, "Purple Harbour".', "named Purple Harbour"),
        (lambda job: reworded(job) + " Very radiohead.", "named radiohead"),
    ],
    ids=["late", "failed", "blank", "vague", "wrong", "lower case"],
)
def test_the_template_speaks_when_the_model_will_not_do(studio, tune_in, engine, answer, note):
    engine.otherwise = answer
    radio = tune_in(persona=PERSONA, templates={"link": ["Now {next_title}."]})
    (line,) = radio.run_until(lambda: radio.log("link"))
    after = radio.status()["playing"]["title"]
    assert (line.outcome, line.words) == ("aired", f"Now {after}.")
    assert note in studio.document(NAME).item(line.item)["note"]


def test_a_resting_station_checks_the_words_that_a_person_asks_for(studio, tune_in, engine):
    engine.otherwise = "Here comes a lovely tune."
    radio = tune_in(mode="audience", persona=PERSONA, templates={"link": ["Now {next_title}."]})
    radio.run(10)
    assert engine.rendered == []
    studio.render(NAME)
    radio.run(10)
    link = first(radio, "link")
    assert link["words"].startswith("Now ") and link["state"] == "ready"


def test_a_title_is_said_as_it_is_and_is_no_template(tune_in):
    library = [Song(f"{n}", f"{{station}} \\{n} {{0}}", "", "", 200) for n in range(3)]
    radio = tune_in(library, templates={"link": ["Now {next_title}."]})
    assert first(radio, "link")["words"].startswith("Now {station} \\")


def test_every_planned_link_has_words_so_that_a_long_show_has_talk_to_its_end(studio, tune_in):
    tune_in(songs(seconds=lambda: 40), mode="audience").step()
    links = [item for item in studio.document(NAME).children() if item.kind == "break"]
    assert len(links) > 45 and all(link["text"] for link in links)
