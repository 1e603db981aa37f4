"""What became of one figure, as plain data that a worker can return and the cache can keep."""

import base64
import json
from dataclasses import asdict, dataclass, field
from typing import Any

from tacbatch.figure import Route


@dataclass(frozen=True)
class DrawnSheet:
    kind: str  # "graphic", "text" or "key"
    svg: bytes
    size: tuple[float, float]  # mm
    dots: bytes  # the SVG of what the medium raises, where that differs from `svg`
    print_runs: list[tuple[str, float, float, float]]  # each run of braille: print, left, bottom, width


@dataclass(frozen=True)
class Outcome:
    route: Route = "none"
    failed: bool = False
    reasons: list[str] = field(default_factory=list)
    sheets: list[DrawnSheet] = field(default_factory=list)
    subjects: list[dict[str, Any]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    findings: list[dict[str, Any]] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)
    previews: list[bytes] = field(default_factory=list)  # PNGs of the print art

    # JSON, not pickle: a book's folder is passed between people, and opening it must never run code.
    def to_bytes(self) -> bytes:
        return json.dumps(
            asdict(self), default=lambda raw: {"base64": base64.b64encode(raw).decode()}
        ).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Outcome":
        data = json.loads(
            content, object_hook=lambda o: base64.b64decode(o["base64"]) if "base64" in o else o
        )
        return cls(**{**data, "sheets": [DrawnSheet(**sheet) for sheet in data["sheets"]]})
