"""Hashes that name content, for ids, cache keys and the record of what was written."""

import functools
import hashlib
from collections.abc import Iterable
from pathlib import Path

from tacbatch.resources import TEMPLATES


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def key_of(*values: object) -> str:
    """A hash of plain values and frozen dataclasses. Not for anything stored: it follows their `repr`."""
    return sha256(ascii(values).encode())[:32]


def stable_hash(*texts: str) -> str:
    """A hash that users' stored work depends on, so it never changes between releases."""
    return sha256("\0".join(texts).encode("utf-8", "replace"))


def source_hash(words: str, art: str, braille_code: str) -> str:
    """Of what a sheet is drawn from, as far as a person who edited or approved it would care."""
    return stable_hash(words, art, braille_code)[:32]


def content_hash(source: str, svgs: Iterable[bytes]) -> str:
    """Of what an approval covers."""
    return stable_hash(source, *map(sha256, svgs))[:32]


def hash_files(paths: Iterable[Path]) -> str:
    return key_of(*(sha256(path.read_bytes()) for path in sorted(paths) if path.is_file()))


@functools.cache
def program_hash() -> str:
    """Changes with any change to the code or its templates, released or not."""
    return hash_files([*Path(__file__).parents[1].rglob("*.py"), *TEMPLATES.rglob("*")])
