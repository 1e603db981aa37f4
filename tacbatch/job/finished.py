"""Remembers a finished run, so that an unchanged re-run reads no manuscript and loads no model."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from .folder import CACHE, BookFolder
from .hashes import sha256

FILE_NAME = f"{CACHE}/finished.json"


@dataclass(frozen=True)
class Finished:
    inputs: str  # a hash of all that the run read
    outputs: Mapping[str, str]  # the hash of each file that it wrote
    keys: list[str]  # each figure's place in the cache

    def holds(self, folder: BookFolder, inputs: str) -> bool:
        return inputs == self.inputs and all(
            sha256(folder.read(name) or b"") == expected for name, expected in self.outputs.items()
        )

    def save(self, folder: BookFolder) -> None:
        folder.write(FILE_NAME, json.dumps(asdict(self)).encode())


def last_finished(folder: BookFolder) -> Finished | None:
    try:
        return Finished(**json.loads(folder.read(FILE_NAME) or b""))
    except (ValueError, TypeError):
        return None
