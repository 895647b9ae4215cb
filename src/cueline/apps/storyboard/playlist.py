"""The timeline as JSON, with all that a player needs to equal the export. See docs/cut.md."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from cueline.apps.storyboard.notices import NoticeCode
from cueline.apps.storyboard.script_terms import Change
from cueline.apps.storyboard.shot_length import TimedSpeech
from cueline.apps.storyboard.timeline import Scene, TimedShot, Timeline
from cueline.apps.storyboard.tracks import Sound, Track, Tracks
from cueline.apps.storyboard.transitions import ShotTransition
from cueline.core.renders.takes import Take
from cueline.media import levels

# So much sound is measured for one reply, from the playhead on.
_MEASURED_SECONDS = 60


class PlaylistCue(BaseModel):
    """Times are in seconds. `media` is a take's hash, or null while there is none."""

    item: str
    start: float
    seconds: float
    media: str | None


class TransitionCue(BaseModel):
    kind: Change
    before: float
    after: float


class CropCue(BaseModel):
    x: float
    y: float
    size: float


class MoveCue(BaseModel):
    start: CropCue
    end: CropCue
    easing: Literal["smoothstep"] = "smoothstep"


class ShotCue(PlaylistCue):
    scene: str
    heading: str
    description: str
    label: str
    pending: bool
    clip: str | None
    clip_from: float
    move: MoveCue | None
    transition: TransitionCue | None
    titles: list[str]


class SoundCue(PlaylistCue):
    slot: str
    name: str = Field("", description="An effect's.")
    offset: float
    skip: float = 0
    plays: float = 0
    gain: float = 1
    levelling: float | None = Field(None, description="Null until the take has been measured.")
    fade_in: float = 0
    fade_out: float = 0


class SpeechCue(SoundCue):
    speaker: str
    text: str
    pending: bool


class MusicCue(SoundCue):
    loop: float
    ducks: list[tuple[float, float]]


class SceneCue(BaseModel):
    item: str
    start: float
    seconds: float
    heading: str


class NoticeCue(BaseModel):
    item: str
    field: str
    code: NoticeCode
    message: str


class MixRules(BaseModel):
    duck_gain: float = levels.from_db(levels.DUCKED_DB)
    duck_attack: float = levels.DUCK_ATTACK_SECONDS
    duck_release: float = levels.DUCK_RELEASE_SECONDS
    ceiling: float = levels.from_db(levels.CEILING_DB)


class Playlist(BaseModel):
    revision: int
    seconds: float
    fps: float
    width: int
    height: int
    scenes: list[SceneCue]
    shots: list[ShotCue]
    ending: TransitionCue | None
    speeches: list[SpeechCue]
    effects: list[SoundCue]
    clips: list[SoundCue] = Field(description="The clips' own sound.")
    music: list[MusicCue] = Field(description="Each loops for its length.")
    mix: MixRules = MixRules()
    notices: list[NoticeCue]


def playlist_of(timeline: Timeline, revision: int, at: float = 0) -> Playlist:
    """The takes that are heard soon after the second `at` are measured, if they never were."""
    screen, tracks, shots = timeline.screen, Tracks(timeline), timeline.shots
    _measure_ahead(timeline, tracks.sounds, at)
    heard = {id(speech): sound for speech, sound in tracks.speeches}
    return Playlist(
        revision=revision,
        seconds=screen.seconds(timeline.frames),
        fps=float(screen.fps),
        width=screen.width,
        height=screen.height,
        scenes=[_scene(timeline, scene) for scene in timeline.scenes],
        shots=[cue for scene in timeline.scenes for cue in _shots(timeline, scene)],
        ending=_transition(timeline, shots[-1].out) if shots else None,
        speeches=[_speech(timeline, each, heard.get(id(each))) for each in timeline.speeches],
        effects=[SoundCue(**_sound(timeline, each)) for each in tracks.effects],
        clips=[SoundCue(**_sound(timeline, each)) for each in tracks.clips],
        music=[_music(timeline, each) for each in tracks.music],
        notices=[
            NoticeCue(item=each.item.id, field=each.field, code=each.code, message=each.message)
            for each in (*timeline.notices, *tracks.notices)
        ],
    )


def _measure_ahead(timeline: Timeline, sounds: Sequence[Sound], at: float) -> None:
    playhead, left = at * timeline.screen.fps, float(_MEASURED_SECONDS)
    for sound in sorted(sounds, key=lambda sound: sound.start):
        take = sound.played.take
        if sound.start > playhead + _MEASURED_SECONDS * timeline.screen.fps or left <= 0:
            return
        if sound.start + sound.frames > playhead and not timeline.measurements.is_known(
            take.sha256
        ):
            timeline.measurements.of(take.sha256)
            left -= 0 if sound.track is Track.MUSIC else take.seconds or 0


def _place(
    timeline: Timeline, part: TimedShot | TimedSpeech | Sound, take: Take | None
) -> dict[str, Any]:
    seconds = timeline.screen.seconds
    return {
        "item": part.item.id,
        "start": seconds(part.start),
        "seconds": seconds(part.frames),
        "media": take and take.sha256,
    }


def _scene(timeline: Timeline, scene: Scene) -> SceneCue:
    start, seconds = map(timeline.screen.seconds, (scene.start, scene.end - scene.start))
    return SceneCue(item=scene.item.id, start=start, seconds=seconds, heading=scene.title)


def _shots(timeline: Timeline, scene: Scene) -> list[ShotCue]:
    heading = scene.title
    return [
        ShotCue(
            **_place(timeline, shot, shot.frame),
            scene=scene.item.id,
            heading=heading,
            description=shot.item["description"],
            label=shot.label,
            pending=shot.pending,
            clip=shot.clip.sha256 if shot.clip else None,
            clip_from=timeline.screen.seconds(shot.clip_from),
            move=_move(shot),
            transition=_transition(timeline, shot.into),
            titles=shot.titles,
        )
        for shot in scene.shots
    ]


def _move(shot: TimedShot) -> MoveCue | None:
    if not (move := shot.move):
        return None
    return MoveCue(start=CropCue(**move.start._asdict()), end=CropCue(**move.end._asdict()))


def _transition(timeline: Timeline, transition: ShotTransition) -> TransitionCue | None:
    if not transition.frames:
        return None
    before, after = map(timeline.screen.seconds, (transition.before, transition.after))
    return TransitionCue(kind=transition.kind, before=before, after=after)


def _sound(timeline: Timeline, sound: Sound) -> dict[str, Any]:
    take, measurements = sound.played.take, timeline.measurements
    measured = measurements.of(take.sha256) if measurements.is_known(take.sha256) else None
    return _place(timeline, sound, take) | {
        "slot": sound.slot,
        "name": sound.item.values.get("name") or "",
        "offset": timeline.screen.seconds(sound.offset),
        "skip": sound.played.skip,
        "plays": sound.seconds,
        "gain": levels.from_db(sound.decibels),
        "levelling": measured and measured.levelling,
        "fade_in": sound.fade_in,
        "fade_out": sound.fade_out,
    }


def _speech(timeline: Timeline, speech: TimedSpeech, sound: Sound | None) -> SpeechCue:
    if sound:
        heard = _sound(timeline, sound)
    else:
        offset = timeline.screen.seconds(speech.offset)
        heard = _place(timeline, speech, None) | {"slot": speech.slot, "offset": offset}
    return SpeechCue(**heard, speaker=speech.speaker, text=speech.text, pending=speech.pending)


def _music(timeline: Timeline, sound: Sound) -> MusicCue:
    seconds = timeline.screen.seconds
    ducks = [(seconds(start), seconds(end)) for start, end in sound.ducks]
    return MusicCue(**_sound(timeline, sound), loop=max(sound.played.seconds, 1), ducks=ducks)
