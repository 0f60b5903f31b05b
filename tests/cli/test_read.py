"""`dac read`, whose output is a contract."""

import json
import sys

import pytest

from dac_server.cli import main
from support import write
from support.documents import workbook

NOTES = "# Boats\n\nAna: Did you buy any?\n\nTom: I bought 12."
ROWS = [["Bay", "Sales", None], [None, "Q1", "Q2"], ["North", (0.075, "0%"), 4], ["Source: us"]]


@pytest.fixture
def read(tmp_path, shared_cache, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DAC_CACHE_DIR", str(shared_cache))

    def read(name, data, *options):
        write(tmp_path, {name: data})
        monkeypatch.setattr(sys, "argv", ["dac", "read", name, *options])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return read


def test_json(read):
    code, out, _ = read("a.xlsx", workbook({"Fish": ROWS}, ["B1:C1"]), "--format", "json")
    cell = {"page": None, "row": ["North"]}
    assert code == 0
    assert json.loads(out) == {
        "format": 1,
        "path": "a.xlsx",
        "title": None,
        "authors": "openpyxl",
        "passages": [
            {
                "text": "Source: us",
                "locator": "sheet Fish, row 4",
                "page": None,
                "headings": [],
                "speaker": None,
                "origin": "stated",
            }
        ],
        "tables": [
            {
                "caption": "Fish",
                "notes": "Source: us",
                "cells": [
                    cell | {"value": "8%", "column": ["Sales", "Q1"], "stored": "7.5%"},
                    cell | {"value": "4", "column": ["Sales", "Q2"]},
                ],
                "more_rows": 0,
            }
        ],
        "problems": [],
    }


def test_text_shows_headings_speakers_and_tables(read):
    assert read("a.md", f"{NOTES}\n\n| Bay | Cod |\n|-|-|\n| North | 12 |")[1].splitlines() == [
        "[line 1] Boats",
        "",
        "# Boats",
        "[line 3] Ana: Did you buy any?",
        "[line 5] Tom: I bought 12.",
        "",
        "Table: Tom: I bought 12.",
        "|        | Bay   | Cod |",
        "| ------ | ----- | --- |",
        "| line 9 | North | 12  |",
    ]


def test_a_source_that_is_unread_or_partly_read_exits_2(read):
    code, out, err = read("a.json", "{")
    assert (code, out) == (2, "") and "a.json is not valid JSON" in err
    code, out, _ = read("a.csv", "Bay,Day\nNorth,01/02/2024")
    assert code == 2 and "error: In a.csv, row 2" in out
