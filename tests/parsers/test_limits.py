"""Input past each stated limit is refused, by a process with little memory and time."""

import io
import json
import re
import struct
import zipfile
import zlib
from pathlib import Path

import openpyxl
import pytest
from support.capped import read_capped
from support.imports import png, put
from support.typescripts import docx, pdf

MB = 1024**2
MANUAL = Path(__file__).parents[2] / "docs" / "importing.md"
SHEET = "xl/worksheets/sheet1.xml"
BOOK = "xl/workbook.xml"
ISSUE = "data/pipeline-issues/a/index.json"


def full(unit, head="", tail=""):
    """As many of the unit as a file may hold."""
    return head + unit * ((16 * MB - 200) // len(unit.encode())) + tail


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(rows, times=1):
    openpyxl.Workbook().save(data := io.BytesIO())
    with zipfile.ZipFile(data) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    parts[BOOK] = re.sub(rb"<sheet .*?>", lambda sheet: sheet[0] * times, parts[BOOK])
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'
    return zipped(parts | {SHEET: sheet})


def archive(body):
    return zipped({"manifest.json": f'{{"format": 1, "body": {body}}}'})


def huge_png():
    small = png("red")
    header = b"IHDR" + struct.pack(">II", 20_000, 20_000) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def issue(stage, content):
    return json.dumps({"stages": {stage: content}})


def fdx(paragraphs):
    return f"<FinalDraft><Content>{paragraphs}</Content></FinalDraft>"


PANEL = "PAGE 1\nPanel 1\n"
PAST_A_LIMIT = {
    "a file's size": ("a.fountain", lambda: "a" * 17 * MB, "16 MB"),
    "a field's size": ("a.fountain", lambda: "a " * MB, "1024 KB"),
    "fountain, items": ("a.fountain", lambda: "Rain.\n\n" * 200_001, "200,000 items"),
    "fountain, lines": ("a.fountain", lambda: full(".A\n"), "500,000 lines"),
    "comic, panels": ("a.txt", lambda: PANEL + "Panel 1\n" * 400_000, "36 panels"),
    "comic, balloons": ("a.txt", lambda: PANEL + "ADA: Hi.\n" * 400_000, "40 balloons"),
    "comic, items": ("a.txt", lambda: PANEL + "PAGE 1\nPAGE 2\n" * 200_000, "200,000 items"),
    "comic, lines": ("a.txt", lambda: full("ab\n", PANEL), "500,000 lines"),
    "final draft, tags": ("a.fdx", lambda: full("<a/>", "<a>", "</a>"), "500,000 XML tags"),
    "final draft, nesting": ("a.fdx", lambda: "<a>" * 100_000, "32 levels"),
    "pdf, pages": ("a.pdf", lambda: pdf(*[""] * 1001), "1,000 pages"),
    "pdf, characters": (
        "a.pdf",
        lambda: pdf("\n".join(["ab" * 10_000] * 101)),
        "2,000,000 characters",
    ),
    "pdf, memory": ("a.pdf", lambda: pdf("", stamp="0 0 m 1 1 l S " * 4 * MB), "512 MB"),
    "word, unpacked": ("a.docx", lambda: docx(" " * 33 * MB), "32 MB"),
    "word, tags": ("a.docx", lambda: docx("<a/>" * 2 * MB), "XML tags"),
    "word, nesting": ("a.docx", lambda: docx("<a>" * 100_000, "</a>" * 100_000), "not a Word"),
    "csv, rows": ("a.csv", lambda: "Description\n" + "a\n" * 400_000, "50,000 rows"),
    "csv, cells": ("a.csv", lambda: full(",", "Description,Notes\n"), "2,000,000 cells"),
    "csv, blank rows": ("a.csv", lambda: "Description" + "\n" * 400_000, "2,000,000 cells"),
    "csv, columns": ("a.csv", lambda: "Description" + ",a" * 100_000 + "\na", "256 columns"),
    "csv, items": ("a.csv", lambda: "Dialogue\n" + ('"' + "A:\n" * 9000 + '"\n') * 50, "200,000"),
    "xlsx, unpacked": ("a.xlsx", lambda: xlsx(" " * 33 * MB), "32 MB"),
    "xlsx, tags": ("a.xlsx", lambda: xlsx("<a/>" * 2 * MB), "XML tags"),
    "xlsx, a distant row": ("a.xlsx", lambda: xlsx('<row r="2000000000"/>'), "2,000,000 cells"),
    "xlsx, distant cells": ("a.xlsx", lambda: xlsx('<row><c r="XFD1"/></row>' * 9000), "cells"),
    "xlsx, one sheet many times": ("a.xlsx", lambda: xlsx("<a/>" * MB, 2000), "not an Excel"),
    "json, values": ("a.storyboarder", lambda: full("[],", "[", "0]"), "2,000,000 JSON values"),
    "json, nesting": ("a.storyboarder", lambda: "[" * 65 + "]" * 65, "64 levels"),
    "json, deep nesting": ("a.storyboarder", lambda: "[" * 500_000 + "]" * 500_000, "64 levels"),
    "boards": ("a.storyboarder", lambda: json.dumps({"boards": [{}] * 20_001}), "20,000 boards"),
    "pixels": ("data/a.png", huge_png, "100 million pixels"),
    "portos, items": (ISSUE, lambda: issue("storyboards", {"scenes": [{}] * 200_001}), "200,000"),
    "portos, panels": (
        ISSUE,
        lambda: issue("comicPages", {"pages": [{"panels": [{}] * 37}]}),
        "36",
    ),
    "archive, manifest": ("a.cueline", lambda: archive(" " * 129 * MB), "128 MB"),
    "archive, values": (
        "a.cueline",
        lambda: archive("[" + "[]," * 40 * MB + "0]"),
        "lists and objects",
    ),
    "archive, nesting": ("a.cueline", lambda: archive("[" * MB + "]" * MB), "malformed"),
    "playlist, size": ("a.m3u", lambda: "a" * 17 * MB, "16 MB"),
    "playlist, entries": ("a.m3u", lambda: full("a\n"), "500,000 lines"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(tmp_path, case):
    name, make, limit = PAST_A_LIMIT[case]
    put(tmp_path / name, make())
    refusal, made = read_capped(tmp_path / "workspace", tmp_path / name.partition("/")[0])
    assert limit in (refusal or "it was accepted")
    assert made == []


def test_the_manual_gives_each_limit():
    table = MANUAL.read_text().partition("## Limits")[2]
    limits = {limit for _, _, limit in PAST_A_LIMIT.values() if limit[0].isdigit()}
    assert [limit for limit in limits if limit not in table] == []


def test_too_many_pictures_are_refused_before_any_is_read(tmp_path):
    (folder := tmp_path / "art").mkdir()
    for number in range(20_001):
        (folder / f"{number}.png").touch()
    assert "20,000 pictures" in read_capped(tmp_path / "workspace", folder)[0]
