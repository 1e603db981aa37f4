"""Keeps each figure's outcome, so that a re-run or a resumed run draws only what changed."""

from collections.abc import Collection

from .folder import CACHE, BookFolder
from .outcome import Outcome


class OutcomeCache:
    def __init__(self, folder: BookFolder, profile: str) -> None:
        self._folder, self._inside = folder, f"{CACHE}/{profile}"

    def get(self, key: str) -> Outcome | None:
        content = self._folder.read(f"{self._inside}/{key}")
        try:
            return Outcome.from_bytes(content) if content else None
        except (ValueError, KeyError, TypeError):
            return None  # cut short by a power failure; it is drawn again

    def put(self, key: str, outcome: Outcome) -> None:
        if not outcome.failed:  # the cause may be gone next time: a program installed, memory freed
            self._folder.write(f"{self._inside}/{key}", outcome.to_bytes())

    def keep_only(self, keys: Collection[str]) -> None:
        for name in self._folder.names(self._inside):
            if name.rpartition("/")[2] not in keys:
                self._folder.delete(name)
