import pytest

from cueline.apps.storyboard.prose.story import read_story


@pytest.mark.parametrize("marks", ['"{}"', "“{}”", "„{}“", "«{}»", "« {} »", "»{}«", "‘{}’"])
def test_the_speech_is_what_stands_inside_the_marks(marks):
    first, second = marks.format("Halt!"), marks.format("Wer da?")
    text = f"{first} Die Wache trat langsam aus dem Schatten der Mauer. {second}"
    [paragraph] = read_story(text).paragraphs
    assert [each.words for each in paragraph.quotations] == ["Halt!", "Wer da?"]
