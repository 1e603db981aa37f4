"""`reviews.json`: who approved or objected to which figure, and when. Rendering never writes it."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from tacbatch.errors import InputError

from .manifest import Record, json_bytes, read_stored

FORMAT = 1
FILE_NAME = "reviews.json"


@dataclass(frozen=True)
class Review:
    figure: str
    profile: str  # the medium and paper
    content: str  # the figure's `content` at the time
    verdict: Literal["approved", "rejected"]
    by: str
    at: str
    note: str


class Reviews:
    """Every review ever given, oldest first."""

    def __init__(self, folder: Path) -> None:
        self._all: list[Review] = []
        self._by_figure: dict[str, list[Review]] = defaultdict(list)
        file, remedy = folder / FILE_NAME, "Restore it from a backup."
        try:
            for review in read_stored(file, FORMAT, remedy)["reviews"] if file.exists() else ():
                self.add(Review(**review))
        except (KeyError, TypeError) as error:
            raise InputError(f"{file} is damaged ({error}). {remedy}") from error

    def add(self, review: Review) -> None:
        self._all.append(review)
        self._by_figure[review.figure].append(review)

    def figures(self) -> set[str]:
        return {review.figure for review in self._all}

    def to_bytes(self) -> bytes:
        return json_bytes({"format": FORMAT, "reviews": [asdict(review) for review in self._all]})

    def judge(self, record: Record, profile: str) -> None:
        """Sets a drawn figure's status and reasons from its doubts and its latest review."""
        if not record.sheets:
            return
        record.reasons, record.review = list(record.doubts), None
        # An approval is of one medium and paper. An objection may be to the content, so it holds for all.
        bearing = [
            r for r in self._by_figure.get(record.id, ()) if r.profile == profile or r.verdict == "rejected"
        ]
        if bearing:
            last = bearing[-1]
            same, day = last.content == record.content, last.at[:10]
            if last.verdict == "rejected" or same:
                record.review = {"verdict": last.verdict, "by": last.by, "at": last.at, "note": last.note}
            if last.verdict == "approved" and same:
                record.status, record.reasons = "approved", []
                return
            if last.verdict == "approved":
                record.reasons.append(
                    f"It has changed since {last.by} approved it on {day}. Approve it again."
                )
            else:
                earlier = "" if same else " to another version"
                record.reasons.append(f"{last.by} objected{earlier} on {day}: {last.note}")
        record.status = "review" if record.reasons else "draft"
