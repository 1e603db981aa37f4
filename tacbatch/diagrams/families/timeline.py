"""Timelines, running down the sheet with dates on the left and events on the right."""

import itertools
from dataclasses import dataclass

from tacbatch.diagrams.phrases import take_subject
from tacbatch.diagrams.reading import Reading
from tacbatch.diagrams.sketch import HALF_TICK, Sketch, require
from tacbatch.diagrams.vocabulary import number, pattern, span
from tacbatch.drawing.model import Drawing, Graphic, Room
from tacbatch.errors import Declined

MAX_EVENTS = 14
LONGEST = 180.0
ROW = 22.0  # holds an event of two lines


@dataclass(frozen=True)
class Timeline:
    events: tuple[tuple[float, str, str], ...]  # when, its date as written, and what happened

    @property
    def to_scale(self) -> bool:
        times = [when for when, *_ in self.events]
        return min(b - a for a, b in itertools.pairwise(times)) * LONGEST >= 11.5 * (times[-1] - times[0]) > 0

    def draw(self, room: Room) -> Drawing:
        sketch = Sketch(room)
        free = (
            room.width
            - max(sketch.width(date) for _, date, _ in self.events)
            - 2 * (HALF_TICK + sketch.gap)
            - 2
        )
        times = [when if self.to_scale else index for index, (when, *_) in enumerate(self.events)]
        length = min(LONGEST if self.to_scale else ROW * 1.5 * (len(times) - 1), room.height - 2 * ROW + 10)
        ys = [(when - times[0]) / (times[-1] - times[0]) * length for when in times]
        gaps = [ROW, *(b - a for a, b in itertools.pairwise(ys)), ROW]
        require(min(gaps) >= 11, "so many events")
        sketch.arrow([(0, -8), (0, length + 16)], "axis")
        for index, (y, (_, date, event)) in enumerate(zip(ys, self.events, strict=True)):
            sketch.line([(-HALF_TICK, y), (HALF_TICK, y)], "tick")
            sketch.pin(date, (-HALF_TICK, y), "left")
            if event:
                text, _ = sketch.fit(event, free, 2 if min(gaps[index : index + 2]) >= ROW - 0.01 else 1)
                sketch.pin(text, (HALF_TICK, y), "right", free)
        return sketch.finish()


def read(reading: Reading) -> Graphic | None:
    if not reading.said("time[ -]?line"):
        return None
    ends = reading.take("(?<=line )(?:running )?{RANGE}", "from {INT} to {INT}(?=:)")
    take_subject(reading, "time[ -]?line")
    date = r"(?P<date>(?:c\. ?)?(?:AD )?(?P<year>{INT})(?: ?(?P<era>BCE?|AD|CE))?)"
    start, end = (
        r"(?:^|(?<=[,;:.] )|(?<= and ))(?:and )?",
        r"(?=[;,]|\.(?: |$)|$| and (?:in )?‹|(?<=[›)]) and )",
    )
    event = r"(?P<event>[^\W\d](?:[^,;:.‹()]|(?<=[a-z] )‹\d{1,2}›|(?<=[A-Z])\.(?=\S)){0,90}?)"
    forms = (
        rf"{start}(?:in )?{date}(?: ?[:,=] ?| ?- ?| \(| )(?!and ){event}\)?{end}",
        rf"{start}{event}(?: in | ?[:=] ?| - | \(| ){date}\)?{end}",
    )
    found = max((reading.find_all(form) for form in forms), key=len)
    for each in reversed(found):
        reading.drop(*each.match.span())
    events = [
        (
            number(each["year"]) * (-1 if each["era"][:1].upper() == "B" else 1),
            each.words("date"),
            each.words("event"),
        )
        for each in found
    ]
    for each in found:
        if pattern("with a|label+ed|marked|shown|arrows?|highlighted").search(each["event"]):
            reading.doubt(each, "Check that all of this is the event's name")
    if not 2 <= len(events) <= MAX_EVENTS:
        raise Declined(
            f"A timeline needs 2 to {MAX_EVENTS} dated events, as in '1914 war begins, 1918 war ends'."
        )
    if ends:
        low, high = span(ends[0])
        if not all(low <= when <= high for when, *_ in events):
            raise Declined("An event is beyond the ends of the timeline; correct one of them.")
        events += [(end, f"{end:g}", "") for end in (low, high) if all(when != end for when, *_ in events)]
    timeline = Timeline(tuple(sorted(events, key=lambda each: each[0])))
    reading.notes.append(
        "Time runs down the page." + " The dates are evenly spaced, not to scale." * (not timeline.to_scale)
    )
    return reading.finish(timeline.draw, filler="events dates")
