"""Mistakes in the pages, and in their tests, that are refused wherever they are written."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# A handler that is a property cancels its event by returning false, as `a && b()` often does.
HANDLER_PROPERTY = re.compile(
    r"\.on[a-z]+\s*(?:\?\?|\|\|)?=(?!=)|Object\.assign\([^;]*?[{,]\s*on[a-z]+\s*[:,}]"
)
# These reach a control that no person could.
PRETENCE = re.compile(
    r"\.(?:fill|select_option|dispatch_event|dispatchEvent|set_input_files)\(|force\s*=\s*True"
)
USES_A_BROWSER = re.compile(r"playwright|support\.(?:browser|pages)|open_page")


def offences(rule, sources):
    return [f"{path}: {found[0]}" for path, text in sources for found in rule.finditer(text)]


def read(folder, pattern):
    paths = [path for path in (ROOT / folder).rglob(pattern) if path != Path(__file__)]
    return [(path.relative_to(ROOT), path.read_text()) for path in paths]


def test_scripts_attach_handlers_as_listeners():
    scripts = read("src", "*.js")
    assert scripts
    assert offences(HANDLER_PROPERTY, scripts) == []


def test_browser_tests_use_a_real_mouse_and_keyboard():
    tests = [each for each in read("tests", "*.py") if USES_A_BROWSER.search(each[1])]
    assert tests
    assert offences(PRETENCE, tests) == []


@pytest.mark.parametrize(
    ("rule", "code", "refused"),
    [
        (HANDLER_PROPERTY, "box.onkeydown = (event) => false;", True),
        (HANDLER_PROPERTY, "Object.assign(box, { name, onblur: save });", True),
        (HANDLER_PROPERTY, 'h("input", { onkeydown })', False),
        (PRETENCE, 'box.fill("a")', True),
        (PRETENCE, "button.click(force=True)", True),
        (PRETENCE, "route.fulfill()", False),
    ],
)
def test_the_rules_tell_good_from_bad(rule, code, refused):
    assert bool(rule.search(code)) is refused
