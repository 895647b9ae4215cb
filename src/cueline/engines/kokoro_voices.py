"""Kokoro's voices. A name's first letter is its language, and its second its sex."""

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
# Servers call theirs `kokoro`, and those cannot do all that the built-in engine can.
MODEL = "kokoro-82m"

_LOCALES = {
    **{"a": "en-US", "b": "en-GB", "e": "es", "f": "fr-FR", "h": "hi", "i": "it"},
    **{"j": "ja", "p": "pt-BR", "z": "zh"},
}
# The English ones are in the order of their makers' grades, best first.
_NAMES = """
    af_heart af_bella bf_emma am_michael am_fenrir am_puck af_sarah af_kore af_aoede bm_george
    bm_fable bf_isabella af_nova af_alloy af_nicole af_sky bm_lewis am_onyx am_echo am_eric am_liam
    bm_daniel bf_alice bf_lily af_jessica af_river am_santa am_adam
    ef_dora em_alex em_santa ff_siwis hf_alpha hf_beta hm_omega hm_psi if_sara im_nicola
    jf_alpha jf_gongitsune jf_nezumi jf_tebukuro jm_kumo pf_dora pm_alex pm_santa
    zf_xiaobei zf_xiaoni zf_xiaoxiao zf_xiaoyi zm_yunjian zm_yunxi zm_yunxia zm_yunyang
"""
VOICES = tuple(_NAMES.split())
ENGLISH_VOICES = tuple(voice for voice in VOICES if voice[0] in "ab")


def locale_of(voice: str) -> str | None:
    return _LOCALES.get(voice[0])
