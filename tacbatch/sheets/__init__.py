"""Lays graphics out on true-size sheets, and checks sheets against the rules."""

from tacbatch.sheets.composing import compose
from tacbatch.sheets.model import Composition, Finding, Mark, Profile, Run, Sheet
from tacbatch.sheets.pages import Note, notes_pages, stamp
from tacbatch.sheets.profiles import load_profile, media, papers
from tacbatch.sheets.rules import check
from tacbatch.sheets.text import unbrailled

__all__ = [
    "Composition",
    "Finding",
    "Mark",
    "Note",
    "Profile",
    "Run",
    "Sheet",
    "check",
    "compose",
    "load_profile",
    "media",
    "notes_pages",
    "papers",
    "stamp",
    "unbrailled",
]
