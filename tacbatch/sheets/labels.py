"""Finds a place for each label: beside its part, else as a code, else on a lead line (LB-1 to LB-5)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from tacbatch.drawing.model import XY, Box, Drawing, Label
from tacbatch.drawing.placing import as_path
from tacbatch.drawing.proximity import Bools, Floats, cut_up, linestrings, near_pairs, norm
from tacbatch.sheets.dots import mark_dots, snap_points
from tacbatch.sheets.geometry import CLEAR, bounds, enclose, reach
from tacbatch.sheets.lettering import Block, Lettering
from tacbatch.sheets.model import Mark, Medium, Run
from tacbatch.sheets.pens import with_dashes

FURTHEST = 5.9  # from a label to its part (LB-1)
LABEL_GAP = 7.0  # more than a blank cell or the space between lines, so that two labels do not read as one
SAMPLE_STEP = 1.0
ON_INK = 1.5  # an anchor this near a line names that line
PUSH_STEP, LONGEST_PUSH = 1.0, 8.0
LEAD_LENGTHS = (20.5, 26.0, 31.5, 37.0)  # LD-1
LONG_LEAD_LENGTHS = (45.0, 55.0, 67.0, 80.0, 95.0, 112.0)
CROSSING_COST = 30.0  # a lead line that crosses a line counts as this much longer
LEADS_TRIED = 40
NEAR_MISS = 5.5  # from a line's centre
INSIDE_REACH, INSIDE_STEP = 36.0, 2.0

_TURNS = np.linspace(0, 2 * math.pi, 32, endpoint=False)
DIRECTIONS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]).round(9)
OUTWARDS = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0), "centre": (0, 0)}


@dataclass(frozen=True)
class Standard:
    """How good a place must be."""

    apart: XY  # from other labels, across or down
    lead_lengths: tuple[float, ...] = LEAD_LENGTHS + LONG_LEAD_LENGTHS
    slant: float | None = None  # the cotangent of the finest angle at which a lead line may meet a line


PINNED = Standard((CLEAR, CLEAR))
# Labels with no place try the next. A lead line that blurs is an error, but less of a loss than its label.
STANDARDS = (
    Standard((LABEL_GAP, LABEL_GAP), LEAD_LENGTHS, 1.4),
    Standard((LABEL_GAP, CLEAR), slant=3.0),
    Standard((LABEL_GAP, CLEAR)),
)


@dataclass(frozen=True)
class Placed:
    """A label in its place."""

    label: Label
    block: Block
    box: Box
    lead: tuple[XY, XY] | None = None
    blurred: bool = False  # its lead line may run too near another line
    displaced: bool = False  # it was pinned, and its place was taken

    def runs(self, medium: Medium) -> list[Run]:
        """Its lines of braille."""
        size = medium.braille
        role = "code" if self.block.coded else "label" if self.label.role == "name" else self.label.role
        x, y = self.box[0] + size.dot / 2, self.box[1] + size.dot / 2
        return [
            Run(line.text, line.cells, (x, y + number * size.line_pitch), role, self.label.at)
            for number, line in enumerate(self.block.lines)
        ]


class Placer:
    """Places the labels of one drawing, in its own coordinates, so that all of it still fits in `room`."""

    def __init__(self, marks: Sequence[Mark], extent: Box, room: XY, lettering: Lettering) -> None:
        self._lettering, self._medium, self._room = lettering, lettering.medium, np.array(room)
        self.extent = extent
        self.placed: list[Placed] = []
        self._ink, self._radii, self._is_symbol = _samples(marks, self._medium)
        lines = [
            (path, mark) for mark in marks for path in mark.paths if len(path) > 1 and mark.role != "point"
        ]
        self._lines = shapely.STRtree(linestrings([path for path, _ in lines]))
        self._half_widths = np.array([mark.width / 2 for _, mark in lines])
        self._raised, self._raised_radii = _raised(marks, self._medium, self._ink, self._radii)
        self._symbols = [_disc(mark, self._medium) for mark in marks if mark.role in ("point", "feature")]
        self._anchors = np.empty((0, 2))
        self._standard = PINNED
        self._leads: list[shapely.LineString] = []

    def place_all(self, drawing: Drawing, prefer_codes: bool) -> list[Label]:
        """Places pinned labels, then the rest, shortest first. Returns those that have no place."""
        # An exact drawing chose its pinned places for this room, and is asked again if they overrun it.
        waiting = [
            label for label in drawing.labels if not (label.side and self._pin(label, not drawing.exact))
        ]
        waiting.sort(key=lambda label: (label.lead, len(label.text)))
        for standard in STANDARDS:
            self._standard = standard
            left: list[Label] = []
            for number, label in enumerate(waiting):
                self._anchors = np.array([other.at for other in [*left, *waiting[number + 1 :]]]).reshape(
                    -1, 2
                )
                if not self._keep(next(self._options(label, prefer_codes), None)):
                    left.append(label)
            waiting = left
        return waiting

    def _keep(self, placed: Placed | None) -> bool:
        if placed is None:
            return False
        self.placed.append(placed)
        self.extent = enclose([self.extent, placed.box])
        if placed.lead:
            self._leads.append(shapely.LineString(placed.lead))
            points = _along(*np.array(placed.lead))
            radii = [reach(self._medium.weights["lead"], self._medium)] * len(points)
            self._ink, self._radii = np.concatenate([self._ink, points]), np.append(self._radii, radii)
            self._raised = np.concatenate([self._raised, points])
            self._raised_radii = np.append(self._raised_radii, radii)
            self._is_symbol = np.append(self._is_symbol, [False] * len(points))
        return True

    def _options(self, label: Label, prefer_codes: bool) -> Iterator[Placed]:
        """Places for a label, in order of preference (LB-5)."""
        codes = self._lettering.coded(label) if label.role != "value" else []
        widest = math.inf if label.max_width is None else label.max_width
        words = [block for block in self._lettering.shapes(label) if block.size[0] <= widest or not codes]
        words = (
            [] if prefer_codes and codes else words or ([] if codes else [self._lettering.as_written(label)])
        )
        near = self._inside if label.inside or label.side == "centre" else self._beside
        order = [(False, words), (False, codes), (True, words), (True, codes)]
        if label.lead or not any(map(str.isalpha, label.text)):  # a number means more than a code for it
            order = [
                (on_lead, blocks) for blocks in (words, codes) for on_lead in (label.lead, not label.lead)
            ]
        for on_lead, blocks in order:
            for block in blocks:
                placed = self._on_lead(label, block) if on_lead else near(label, block)
                if placed:
                    yield replace(placed, displaced=label.side is not None)

    def _pin(self, label: Label, fitting: bool) -> bool:
        block = self._lettering.preferred(label)
        pushes = np.arange(0, LONGEST_PUSH + PUSH_STEP, PUSH_STEP)[:, None] * OUTWARDS[label.side or "centre"]
        if label.side == "centre":
            pushes = np.concatenate([pushes[:1], *(DIRECTIONS[::4] * step for step in (1.0, 2.0))])
        elif self._medium.grid and self._girth(np.array(label.at)):
            # The gap allows for the worst snapping; most labels can stand a dot nearer.
            pushes = np.concatenate([-pushes[1:2] * self._medium.grid.pitch / PUSH_STEP, pushes])
        corners = self._lettering.pinned_box(label, block)[:2] + pushes
        for tried in (corners[:1], corners[1:]):
            boxes = self._boxes(tried, block)
            if len(clear := np.flatnonzero(self._clear(boxes, fitting))):
                return self._keep(Placed(label, block, _box(boxes[clear[0]])))
        return False

    def _beside(self, label: Label, block: Block) -> Placed | None:
        at = np.array(label.at)
        radius = self._girth(at)
        on_ink, slack = radius > 0, self._medium.slack
        gaps = (
            np.linspace(CLEAR + 0.15 - slack, FURTHEST - slack, 4)
            if on_ink
            else np.array([0.0, CLEAR, FURTHEST])
        )
        corners = [_facing(at + DIRECTIONS * (radius + gap), DIRECTIONS, block.size) for gap in gaps]
        for slide in (-0.3, 0.3):  # along the label, above or below the part
            upright = DIRECTIONS[[8, 24]]
            corners.append(
                _facing(at + upright * (radius + gaps[0]), upright, block.size)
                + np.array([slide * block.size[0], 0])
            )
        if not on_ink:
            corners.append((at - np.array(block.size) / 2)[None])
        boxes = self._boxes(np.concatenate(corners), block)
        distance = self._to_lines(at, block, boxes)
        usable = self._clear(boxes) & (distance <= FURTHEST + 0.3 + radius - 2 * slack)
        cost = self._wish(label, boxes) + 2 * distance
        others = np.concatenate([self._anchors, np.array([p.label.at for p in self.placed]).reshape(-1, 2)])
        rivals = np.concatenate([others, self._ink[self._is_symbol]])
        rivals = rivals[norm(rivals - at) > radius + ON_INK]
        if len(rivals):  # as near to another named part, it could be taken for that one's label
            cost += 20 * np.maximum(distance + 3 - _to_boxes(rivals, boxes).min(axis=1), 0)
        return _best(label, block, boxes, cost, usable)

    def _girth(self, at: Floats) -> float:
        """How far the line or symbol at a place rises round it; 0 if nothing is there."""
        for centre, radius in self._symbols:
            if math.dist(centre, at) < ON_INK:
                return radius
        return float(self._radii[norm(self._ink - at) < self._radii + ON_INK].max(initial=0))

    def _to_lines(self, at: Floats, block: Block, boxes: Floats) -> Floats:
        """From a place to the nearest line of a label, for each of its boxes. Short lines leave a gap."""
        size = self._medium.braille
        distances = []
        for number, line in enumerate(block.lines):
            corners = boxes[:, :2] + (0, number * size.line_pitch)
            own = np.concatenate(
                [corners, corners + np.array([size.width(len(line.cells)), size.height])], axis=1
            )
            distances.append(_to_boxes(at[None], own)[:, 0])
        return np.min(distances, axis=0)

    def _inside(self, label: Label, block: Block) -> Placed | None:
        at = np.array(label.at)
        for limit in (3 * INSIDE_STEP, INSIDE_REACH):
            steps = np.arange(-limit, limit + 1, INSIDE_STEP if limit < INSIDE_REACH else 1.5 * INSIDE_STEP)
            offsets = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
            boxes = self._boxes(at + offsets - np.array(block.size) / 2, block)
            boxes = boxes[_to_boxes(at[None], boxes)[:, 0] <= limit / 2]
            boxes = boxes[self._clear(boxes)]
            if len(boxes):
                centres = (boxes[:, :2] + boxes[:, 2:]) / 2
                usable = self._crossings(np.broadcast_to(at, centres.shape), centres) == 0
                if placed := _best(label, block, boxes, norm(centres - at), usable):
                    return placed
        return None

    def _on_lead(self, label: Label, block: Block) -> Placed | None:
        starts = self._lead_starts(label)
        return next(filter(None, (self._lead_from(start, label, block) for start in starts)), None)

    def _lead_starts(self, label: Label) -> list[Floats]:
        """Where a lead line may end at a label's part. Just short of a line, it would blur with it."""
        at = np.array(label.at)
        local = self._ink[_within(self._ink, (*at, *at), 4 * NEAR_MISS)]
        distances = norm(local - at)
        if not len(local) or distances.min() > NEAR_MISS or (self._girth(at) and not label.inside):
            return [at]
        if not label.inside:
            return [local[distances.argmin()], at]
        places = at + np.concatenate([DIRECTIONS[::2] * step for step in (1.5, 3.0, 6.0)])
        places = places[self._crossings(np.broadcast_to(at, places.shape), places) == 0]
        space = np.minimum(norm(places[:, None] - local).min(axis=1), NEAR_MISS)
        return [*places[np.argsort(-space, kind="stable")[:1]], at]

    def _lead_from(self, at: Floats, label: Label, block: Block) -> Placed | None:
        lengths = self._standard.lead_lengths
        ways, spans = np.tile(DIRECTIONS, (len(lengths), 1)), np.repeat(lengths, len(DIRECTIONS))
        girth = self._girth(at)
        holder = self._is_symbol & (norm(self._ink - at) < 1.5 * girth)
        ends = at + ways * (spans[:, None] + girth * holder.any())
        gap = CLEAR + 0.15 + reach(self._medium.weights["lead"], self._medium) + self._medium.slack
        boxes = self._boxes(_facing(ends + ways * gap, ways, block.size), block)
        keep = self._clear(boxes)
        if len(block.lines) > 1:  # a lead line must end at braille, not at the gap after a short line
            keep &= self._to_lines(np.zeros(2), block, boxes - np.tile(ends, 2)) < gap + CLEAR / 2
        if not keep.any():
            return None
        ways, spans, ends, boxes = ways[keep], spans[keep], ends[keep], boxes[keep]
        starts = np.broadcast_to(at, ends.shape)
        cost = (
            spans
            + CROSSING_COST * self._crossings(starts + ways * ON_INK * 2, ends)
            + self._wish(label, boxes) / 3
        )
        leads = shapely.linestrings(np.stack([starts, ends], axis=1))
        radius = reach(self._medium.weights["lead"], self._medium)
        taken = shapely.GeometryCollection([shapely.box(*placed.box) for placed in self.placed])
        blocked = (
            shapely.dwithin(leads, taken, CLEAR + radius) if self.placed else np.zeros(len(leads), dtype=bool)
        )
        blocked |= shapely.dwithin(leads, shapely.box(*boxes.T), CLEAR + radius)
        if self._leads:
            if (
                self._standard.slant is None
            ):  # two labels may name one place, so long as their lines then part
                leads = shapely.linestrings(np.stack([starts + ways * 2 * NEAR_MISS, ends], axis=1))
            blocked |= shapely.dwithin(leads, shapely.MultiLineString(self._leads), CLEAR + 2 * radius)
        for index in [index for index in np.argsort(cost, kind="stable") if not blocked[index]][:LEADS_TRIED]:
            if self._runs_clean(at, ends[index], radius, holder):
                start, end = as_path([at, ends[index]])
                return Placed(label, block, _box(boxes[index]), (start, end), self._standard.slant is None)
        return None

    def _runs_clean(self, start: Floats, end: Floats, radius: float, holder: Bools) -> bool:
        """Whether a lead line crosses squarely whatever it comes near, and keeps off other parts' symbols."""
        points, slant = _along(start, end), self._standard.slant
        others = self._anchors[norm(self._anchors - start) > ON_INK]
        if slant and len(others) and norm(points[:, None] - others).min() < CLEAR + 2 * radius:
            return False
        (local,) = np.nonzero(_within(self._ink, enclose([(*start, *start), (*end, *end)]), 12.0))
        if not len(local):
            return True
        way = (end - start) / math.dist(start, end)
        offsets = self._ink[local] - start
        along, across = offsets @ way, np.abs(offsets @ (way[::-1] * (-1, 1)))
        aside = np.hypot(across, along - np.clip(along, 0, math.dist(start, end)))
        near = (aside - self._radii[local] - radius < CLEAR) & ~holder[local]
        is_start = norm(offsets) < NEAR_MISS + CLEAR  # there, a lead line has no choice
        if (near & self._is_symbol[local] & ~(is_start & (slant is None))).any():
            return False
        if slant is None:
            return True
        meetings = along[near & (aside < SAMPLE_STEP * 0.6)]
        if meetings.max(initial=0) > math.dist(start, end) - 2 * CLEAR:
            return False
        # Ink near the lead must belong to a line that meets it there, and not at too fine an angle.
        from_meeting = np.abs(along[near, None] - meetings).min(axis=1, initial=np.inf)
        if (from_meeting > slant * across[near] + 1.5).any():
            return False
        return not near.any() or not self._nearly_meets(start, end, radius)

    def _nearly_meets(self, start: Floats, end: Floats, radius: float) -> bool:
        """Whether some line comes too near a lead line and turns away again."""
        around = shapely.LineString([start, end]).buffer(3 * CLEAR + 2 * self._medium.slack, quad_segs=2)
        found = self._lines.query(around, "intersects")
        pieces, owners = shapely.get_parts(self._lines.geometries[found] & around, return_index=True)
        is_line = shapely.length(pieces) > 0
        segments = cut_up([(start, end), *(piece.coords for piece in pieces[is_line])])
        radii = np.append(radius - self._medium.slack, self._half_widths[found][owners[is_line]])
        pairs = near_pairs(segments, radii, CLEAR + 2 * self._medium.slack)
        return bool((pairs.pinched & (segments.path[pairs.first] == 0)).any())

    def _crossings(self, starts: Floats, ends: Floats) -> np.ndarray:
        """How many lines lie between each start and its end."""
        ways = shapely.linestrings(np.stack([starts, ends], axis=1))
        way, line = self._lines.query(ways, "intersects")
        counts = shapely.get_num_geometries(shapely.intersection(ways[way], self._lines.geometries[line]))
        return np.bincount(way, weights=counts, minlength=len(ways))

    def _wish(self, label: Label, boxes: Floats) -> Floats:
        """How far each box is from the side where the label is wanted: as in print, else outwards."""
        at, centres = np.array(label.at), (boxes[:, :2] + boxes[:, 2:]) / 2
        if label.side is not None:
            way = np.array(OUTWARDS[label.side], dtype=float)
        elif label.near is not None:
            way = np.subtract(label.near, at)
        else:
            way = (at - np.reshape(self.extent, (2, 2)).mean(axis=0)) / 3
        nearest = np.clip(at, boxes[:, :2], boxes[:, 2:]) - at + (centres - at) / 20
        cosine = nearest @ way / np.maximum(norm(nearest) * np.hypot(*way), 1e-9)
        return (1 - cosine) * (30.0 if label.near is not None or label.side is not None else 10.0)

    def _boxes(self, corners: Floats, block: Block) -> Floats:
        radius = self._medium.braille.dot / 2
        corners = snap_points(corners + radius, self._medium.grid) - radius
        return np.concatenate([corners, corners + block.size], axis=1)

    def _clear(self, boxes: Floats, fitting: bool = True) -> Bools:
        """Which boxes keep their distance from all that is raised, and leave the whole within the room."""
        clear = np.ones(len(boxes), dtype=bool)
        if not len(boxes):
            return clear
        if fitting:
            size = np.maximum(boxes[:, 2:], self.extent[2:]) - np.minimum(boxes[:, :2], self.extent[:2])
            clear &= (
                size <= np.maximum(self._room, np.subtract(self.extent[2:], self.extent[:2])) + 1e-6
            ).all(axis=1)
        if self.placed:
            taken = np.array([placed.box for placed in self.placed])
            apart = np.maximum(taken[:, :2] - boxes[:, None, 2:], boxes[:, None, :2] - taken[:, 2:])
            clear &= (apart >= self._standard.apart).any(axis=2).all(axis=1)
        if self._standard.slant and len(self._anchors):  # a part still waiting may need a lead line
            clear &= _to_boxes(self._anchors, boxes).min(axis=1) >= CLEAR + reach(1.0, self._medium)
        around = (*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0))
        local = _within(self._raised, around, CLEAR + self._raised_radii.max(initial=0))
        if local.any():
            gaps = _to_boxes(self._raised[local], boxes[clear]) - self._raised_radii[local]
            clear[clear] = gaps.min(axis=1) >= CLEAR
        return clear


def _samples(marks: Sequence[Mark], medium: Medium) -> tuple[Floats, Floats, Bools]:
    """Points along all that marks raise, with how far it rises round each, and which are of symbols."""
    paths = [(path if len(path) > 1 else path * 2, mark) for mark in marks for path in mark.paths]
    if not paths:
        return np.empty((0, 2)), np.empty(0), np.empty(0, dtype=bool)
    segments = cut_up([path for path, _ in paths], SAMPLE_STEP)
    radii = np.array([reach(mark.width, medium) for _, mark in paths])
    symbols = np.array([mark.role in ("point", "feature", "arrowhead") for _, mark in paths])
    owners = np.concatenate([segments.path, np.arange(len(paths))])
    return np.concatenate([segments.starts, [path[-1] for path, _ in paths]]), radii[owners], symbols[owners]


def _raised(marks: Sequence[Mark], medium: Medium, samples: Floats, radii: Floats) -> tuple[Floats, Floats]:
    """What labels must clear: on an embosser the very dots, in the gaps of broken lines too."""
    if not medium.grid or not marks:
        return samples, radii
    full = [
        replace(mark, width=max(mark.width, medium.grid.dot)) if not mark.filled else mark for mark in marks
    ]
    dashed = [mark for mark in with_dashes(marks, medium) if mark.dash]
    dots = np.concatenate([mark_dots(mark, medium.grid) for mark in (*full, *dashed)])
    return dots, np.full(len(dots), medium.grid.dot / 2)


def _disc(symbol: Mark, medium: Medium) -> tuple[XY, float]:
    left, top, right, bottom = bounds(symbol, reach(symbol.width, medium))
    return ((left + right) / 2, (top + bottom) / 2), (right - left) / 2


def _along(start: Floats, end: Floats) -> Floats:
    return np.linspace(start, end, math.ceil(math.dist(start, end) / SAMPLE_STEP) + 1)


def _within(points: Floats, box: Sequence[float], margin: float) -> Bools:
    x, y = points.T
    return (x > box[0] - margin) & (x < box[2] + margin) & (y > box[1] - margin) & (y < box[3] + margin)


def _to_boxes(points: Floats, boxes: Floats) -> Floats:
    """The distance from each box (rows) to each point (columns)."""
    x, y = points.T
    dx = np.maximum(np.maximum(boxes[:, :1] - x, x - boxes[:, 2:3]), 0)
    dy = np.maximum(np.maximum(boxes[:, 1:2] - y, y - boxes[:, 3:]), 0)
    return np.sqrt(dx * dx + dy * dy)


def _facing(points: Floats, ways: Floats, size: XY) -> Floats:
    """The top left corners of boxes that touch `points` and lie beyond them along `ways`."""
    return points + (np.sign(ways) - 1) / 2 * size


def _box(row: Floats) -> Box:
    left, top, right, bottom = row.tolist()
    return left, top, right, bottom


def _best(label: Label, block: Block, boxes: Floats, cost: Floats, usable: Bools) -> Placed | None:
    return (
        Placed(label, block, _box(boxes[np.where(usable, cost, np.inf).argmin()])) if usable.any() else None
    )
