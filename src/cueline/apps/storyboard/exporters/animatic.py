"""The animatic: an MP4 with H.264, AAC, subtitles and a chapter for each scene."""

from cueline.apps.storyboard.exporters.preflight import HEARD_AND_SEEN, Staged, stage
from cueline.apps.storyboard.exporters.soundtrack import Soundtrack
from cueline.apps.storyboard.exporters.subtitles import subtitles_of
from cueline.apps.storyboard.timeline import Shot
from cueline.formats.exporting import Export
from cueline.media.film import Film, update_film
from cueline.media.footage import Excerpt, Footage, Still
from cueline.store.files import Files

CACHE_FOLDER = "film"


def export(export: Export) -> None:
    staged, files = stage(export, HEARD_AND_SEEN), export.files
    timeline = staged.timeline
    sound = Soundtrack(timeline, staged.tracks, files)
    film = Film(
        staged.title,
        timeline.screen,
        [(footage_of(shot, staged, files), shot.frames) for shot in timeline.shots],
        sound.layers,
        sound.channels,
        subtitles_of(timeline),
        sound.chapters,
    )
    cache = export.cache / CACHE_FOLDER
    update_film(film, export.partial, export.output, cache, export.progress)


def footage_of(shot: Shot, staged: Staged, files: Files) -> Footage:
    screen, mark = staged.timeline.screen, staged.mark(shot)
    if shot.clip:
        return Excerpt(files.path(shot.clip.sha256), screen, shot.clip_from, shot.frames, mark)
    return Still(files.path(shot.frame.sha256) if shot.frame else None, screen, mark)
