"""Lays graphics out on true-size sheets, and checks sheets against the rules."""

from tacbatch.sheets.model import Composition, Finding, Mark, Profile, Run, Sheet
from tacbatch.sheets.profiles import load_profile

__all__ = ["Composition", "Finding", "Mark", "Profile", "Run", "Sheet", "load_profile"]
