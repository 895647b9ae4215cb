"""Which song comes next. Pure."""

from collections.abc import Iterator, Sequence

from cueline.apps.station.song import Song

# How many other tracks play before a song, or an artist, is heard again.
SONG_GAP = 50
ARTIST_GAP = 5


def rotate(candidates: Sequence[Song], recent: Sequence[Song]) -> Iterator[Song]:
    """Each candidate at most once, the longest waiting first, as far as separation allows.

    It ends when only a repeat is left, though it always gives at least one. `recent` is what
    comes before, oldest first. A small library has smaller gaps.
    """
    waiting = [(song.identity, song) for song in candidates]
    song_gap = min(SONG_GAP, len({identity for identity, _ in waiting}) // 2)
    artist_gap = min(ARTIST_GAP, _possible_artist_gap([artist for (artist, _), _ in waiting]))
    heard = [song.identity for song in recent[-SONG_GAP:]]
    for gap in range(artist_gap, -1, -1):
        given = False
        while (index := _first_apart(waiting, heard, song_gap, gap)) is not None:
            identity, song = waiting.pop(index)
            heard.append(identity)
            given = True
            yield song
        if given:
            return


def _possible_artist_gap(artists: Sequence[str]) -> int:
    """Half the largest possible separation, so that the order does not become a fixed cycle."""
    return (len(set(artists) - {""}) + artists.count("")) // 2


def _first_apart(
    waiting: Sequence[tuple[tuple[str, str], Song]],
    heard: Sequence[tuple[str, str]],
    song_gap: int,
    artist_gap: int,
) -> int | None:
    songs = set(heard[-song_gap:]) if song_gap else set()
    # Songs with no artist tag are not by one artist.
    artists = {artist for artist, _ in heard[-artist_gap:] if artist} if artist_gap else set()
    apart = (
        index
        for index, (identity, _) in enumerate(waiting)
        if identity not in songs and identity[0] not in artists
    )
    return next(apart, None)
