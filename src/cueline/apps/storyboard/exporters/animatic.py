"""The animatic: an MP4 with H.264, AAC, subtitles and a chapter for each scene."""

from cueline.apps.storyboard.exporters.picture_track import Burn, burns_in, burnt, stretches_of
from cueline.apps.storyboard.exporters.preflight import HEARD_AND_SEEN, stage
from cueline.apps.storyboard.exporters.soundtrack import Soundtrack
from cueline.apps.storyboard.exporters.subtitles import subtitles_of
from cueline.formats.exporting import Export
from cueline.media.film import Film, write_film

CACHE_FOLDER = "film"


def export(export: Export) -> None:
    burns = burns_in(export.options.get("burn", ""))
    staged = stage(export, HEARD_AND_SEEN)
    timeline, stretches = staged.timeline, stretches_of(staged, export.files)
    sound, cues = Soundtrack(timeline, staged.tracks, export.files), subtitles_of(timeline)
    film = Film(
        staged.title,
        timeline.screen,
        list(burnt(stretches, timeline, cues, burns)) if burns else stretches,
        sound.layers,
        sound.channels,
        # A player would draw its track over the burnt ones.
        [] if Burn.SUBTITLES in burns else cues,
        sound.chapters,
    )
    write_film(film, export.partial, export.cache / CACHE_FOLDER, export.progress)
