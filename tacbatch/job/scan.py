"""Lists a manuscript's figures without drawing them."""

from pathlib import Path
from typing import Any

from tacbatch.manuscripts import open_manuscript

from .ids import identify
from .manifest import FORMAT, described


def scan(path: str | Path) -> dict[str, Any]:
    """The manifest's fields from `kind` to `id`, for each figure."""
    manuscript = open_manuscript(path)
    pairs = zip(manuscript.figures, identify(manuscript.figures), strict=True)
    return {
        "format": FORMAT,
        "manuscript": Path(path).name,
        "warnings": list(manuscript.warnings),
        "figures": [described(figure, identity.id) for figure, identity in pairs],
    }
