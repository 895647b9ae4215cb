"""The figures of a mix that an export and a player share."""

# What streaming services and podcasts are mixed to.
TARGET_LUFS = -16.0
# Music under speech: how far it drops, and the seconds that it takes to go down and to come back.
DUCKED_DB = -12.0
DUCK_ATTACK_SECONDS = 0.25
DUCK_RELEASE_SECONDS = 0.75
# Lossy codecs overshoot, so peaks are kept below full scale.
CEILING_DB = -1.5


def from_db(decibels: float) -> float:
    return float(10 ** (decibels / 20))
