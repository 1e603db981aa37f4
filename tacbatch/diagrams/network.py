"""Boxes joined by arrows: chains, cycles, trees and webs."""

import itertools
import math
from dataclasses import dataclass

import shapely

from tacbatch.diagrams.sketch import EDGE, Sketch, between, box, no_room, require, towards
from tacbatch.drawing.model import XY, Drawing, NeedsRoom, Room

LINK = 16.0  # the least length of an arrow
MAX_LINES = 3


@dataclass(frozen=True)
class Network:
    nodes: tuple[str, ...]
    links: tuple[tuple[int, int, str], ...]  # from, to, and the label on the way
    tree: bool = False  # plain lines and bare names, in place of arrows and boxes

    def draw(self, room: Room) -> Drawing:
        """The first arrangement that fits: with every name in full if any does, else with long ones keyed."""
        for keyed, places in itertools.product((False, True), self._arrangements()):
            try:
                return self._draw(Sketch(room), places, keyed)
            except NeedsRoom:
                continue
        raise no_room(f"{len(self.nodes)} boxes and their arrows")

    def _arrangements(self) -> list[list[XY]]:
        """Each node's column and row."""
        many, pairs = len(self.nodes), [link[:2] for link in self.links]
        chain = [(i, i + 1) for i in range(many - 1)]
        if pairs == chain and not self.tree:
            snakes = ([divmod(i, across) for i in range(many)] for across in (1, 2, 3))
            return [
                [(column if row % 2 == 0 else across - column, row) for row, column in snake]
                for across, snake in enumerate(snakes)
            ]
        if pairs == [*chain, (many - 1, 0)] and many > 2:
            # Clockwise from the top: down the right, and back up the left.
            rows = (many - 1) // 2
            ring: list[XY] = [(0.5, 0), *((1, row + 1) for row in range(rows))]
            ring += [(0.5, rows + 1)] * (many % 2 == 0)
            block: list[XY] = [(0, 0), *((1, row) for row in range(many // 2))]
            block += [(0, row) for row in range((many - 1) // 2, 0, -1)]
            return [ring + [(0, row) for row in range(rows, 0, -1)], block]
        import igraph

        graph = igraph.Graph(many, pairs, directed=True)
        roots = [node for node, incoming in enumerate(graph.indegree()) if not incoming]
        layout = graph.layout_reingold_tilford(root=roots) if graph.is_tree() else graph.layout_sugiyama()
        left = min(x for x, _ in layout.coords[:many])
        down = [(x - left, y) for x, y in layout.coords[:many]]
        return [down, [(y, x) for x, y in down]]

    def _draw(self, sketch: Sketch, places: list[XY], keyed: bool) -> Drawing:
        room, pad = sketch.room, 0 if self.tree else sketch.gap + 0.3
        columns, rows = (max(place[axis] for place in places) + 1 for axis in (0, 1))
        clear = sketch.gap + 0.3
        reach = LINK + 2 * clear + room.line_pitch * any(label for *_, label in self.links)
        level = any(places[a][1] == places[b][1] for a, b, _ in self.links)
        sideways = all(abs(places[a][0] - places[b][0]) == 1 for a, b, _ in self.links) and columns > 1
        apart = reach if level or sideways else 9.0
        limit = min((room.width - 2 * EDGE + apart) / columns - apart - 2 * pad, 125)
        require(limit >= 12, "the boxes")
        texts = [sketch.fit(name, limit, MAX_LINES)[0] for name in self.nodes]
        fits = [sketch.width(text) <= limit for text in texts]
        require(keyed or all(fits), "the names")
        sizes = [
            (
                (sketch.width(text) if fit else 12) + 2 * pad,
                (sketch.height(text) if fit else room.label_height) + 2 * pad,
            )
            for text, fit in zip(texts, fits, strict=True)
        ]
        width, height = max(w for w, _ in sizes), max(h for _, h in sizes)
        across = min((room.width - 2 * EDGE - width) / max(columns - 1, 1), max(width + reach * 1.5, 60))
        down = min((room.height - 2 * EDGE - height) / max(rows - 1, 1), height + reach * 1.4)
        require(down >= height + (9 if sideways else reach), "the rows")
        centres = [(column * across, row * down) for column, row in places]
        shapes = []
        for text, (x, y), (own, high) in zip(texts, centres, sizes, strict=True):
            own, high = (own, high) if self.tree else (width, height)
            shapes.append(shapely.Polygon(box(x - own / 2, y - high / 2, own, high)))
            if not self.tree:
                sketch.shape(box(x - own / 2, y - high / 2, own, high))
            sketch.pin(text, (x, y), "centre", limit)
        margins = [shape.buffer(clear, join_style="mitre") for shape in shapes]
        for start, end, label in self.links:
            self._link(sketch, start, end, label, centres, margins)
        return sketch.finish()

    def _link(
        self,
        sketch: Sketch,
        start: int,
        end: int,
        label: str,
        centres: list[XY],
        margins: list[shapely.Polygon],
    ) -> None:
        (ax, ay), (bx, by) = centres[start], centres[end]
        if any(link[:2] == (end, start) for link in self.links):
            shift = 6 / math.dist((ax, ay), (bx, by))
            dx, dy = (ay - by) * shift, (bx - ax) * shift
            ax, ay, bx, by = ax + dx, ay + dy, bx + dx, by + dy
        straight = shapely.LineString([(ax, ay), (bx, by)]).difference(margins[start].union(margins[end]))
        require(isinstance(straight, shapely.LineString) and straight.length >= LINK - 0.01, "an arrow")
        path = list(straight.coords)
        if self.tree:
            # Branches fan out from one point, so that they meet instead of nearly touching.
            (_, _, r1, b1), (l2, t2, _, _) = margins[start].bounds, margins[end].bounds
            downward = (
                all(centres[b][1] > centres[a][1] for a, b, _ in self.links)
                and len({round(centres[b][1] - centres[a][1]) for a, b, _ in self.links}) == 1
            )
            path = [(ax, b1), (bx, t2)] if downward else [(r1, ay), (l2, by)]
        others = shapely.union_all([margin for i, margin in enumerate(margins) if i not in (start, end)])
        if shapely.LineString(path).intersects(others):
            # Round the right of everything between, as a loop back to an earlier step goes.
            outside = max(margin.bounds[2] for margin in margins) + LINK
            path = [
                (margins[start].bounds[2], ay),
                (outside, ay),
                (outside, by),
                (margins[end].bounds[2], by),
            ]
            require(not shapely.LineString(path).intersects(others), "an arrow")
        if self.tree:
            sketch.line(path, "detail")
        else:
            sketch.arrow(path, "outline")
        if label:
            first, second = path[len(path) // 2 - 1 : len(path) // 2 + 1]
            dx, dy = towards(first, second)
            sketch.name(
                label,
                between(first, second),
                (math.copysign(dy, dx + 1e-9), -abs(dx) if dy >= 0 else abs(dx)),
            )
