"""Shares a page's graphics out among its captions, and gathers the rest into pictures."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from tacbatch.manuscripts.pdf.captions import Caption
from tacbatch.manuscripts.pdf.geometry import Box, union
from tacbatch.manuscripts.pdf.graphics import THIN, Cluster, Graphic, clusters
from tacbatch.manuscripts.pdf.text import Line

# All in points.
_SMALLEST_SEED = 12
_CAPTION_TO_ART = 110
_BESIDE_ART = 60
_BETWEEN_PANELS = 90
_BETWEEN_PARTS = 24  # of one picture that has no caption to hold it together
_TO_LABEL = 14
_TO_AXIS_TITLE = 50
_PAD = 2
_BELOW_COST, _BESIDE_COST, _TEXT_BOX_COST = 30, 25, 40  # captions usually stand under their art

_DIVIDED = (
    "Its art is joined to the next figure's, and was cut between their captions. Check it against print."
)


class _Offer(NamedTuple):
    cost: float
    caption: Caption
    cluster: Cluster


def without_frames(art: list[Cluster], captions: list[Box]) -> list[Cluster]:
    """Clusters, less the boxes and tints that surround a caption and would glue it to everything else."""
    kept = []
    for cluster in art:
        inside = [box for box in captions if cluster.box.grown(_PAD).holds(box)]
        rest = (
            [g for g in cluster.members if not _frames(g, cluster.box, inside)] if inside else cluster.members
        )
        printed_on_art = not rest and any(graphic.is_image for graphic in cluster.members)
        kept += [cluster] if printed_on_art or not inside else clusters(rest)
    return kept


def _frames(graphic: Graphic, whole: Box, captions: list[Box]) -> bool:
    box = graphic.box
    if min(box.width, box.height) < THIN:
        return not whole.grown(-THIN).holds(box) or box.width > 0.9 * whole.width
    return any(box.grown(_PAD).holds(caption) for caption in captions)


def assign(captions: list[Caption], art: list[Cluster], prose: list[Box], loose: list[Box]) -> list[Cluster]:
    """Fill in each caption's art. `loose` is the text that may be labels. Returns the clusters left over."""
    walls = [*prose, *(line.box for caption in captions for line in caption.lines)]
    free = list(art)
    costs = ((_seed_cost(c, cluster, walls, loose), c, cluster) for c in captions for cluster in free)
    for caption, cluster in _best_pairs(
        [_Offer(cost, c, cluster) for cost, c, cluster in costs if cost is not None]
    ):
        caption.art.append(cluster)
        free.remove(cluster)
    boxes = {caption: caption.box for caption in captions}
    regions = {caption: caption.art[0].box for caption in captions if caption.art}

    def can_take(caption: Caption, cluster: Cluster) -> bool:
        others = [region for other, region in regions.items() if other is not caption]
        # A boxed theorem or sidebar joins only a figure that is itself boxed text, such as pseudocode.
        if caption.heading and not caption.art[0].is_boxed_text:
            if cluster.is_boxed_text:
                return False
            others += [other.box for other in free if other.is_boxed_text]
        return _can_take(regions[caption], cluster, boxes[caption], walls + others)

    while True:
        waiting = len(free)
        for cluster in list(free):
            costs_by_taker = {
                caption: max(0, boxes[caption].gaps(cluster.box)[0]) + max(region.gaps(cluster.box))
                for caption, region in regions.items()
                if can_take(caption, cluster)
            }
            if costs_by_taker:
                taker = min(costs_by_taker, key=costs_by_taker.__getitem__)
                taker.art.append(cluster)
                regions[taker] |= cluster.box
                free.remove(cluster)
        if len(free) == waiting:
            return free


def divided(cluster: Cluster, captions: list[Caption]) -> list[Cluster]:
    """Figures side by side may touch. Cut a cluster between the captions that stand in a row along it."""
    art = cluster.box
    along = [
        c for c in captions if c.heading and c.box.gaps(art)[0] < 0 <= c.box.gaps(art)[1] < _BETWEEN_PARTS
    ]
    row = sorted((c for c in along if c.box.top > art.top), key=lambda c: c.box.left)
    row = row or sorted(along, key=lambda c: c.box.left)
    if cluster.is_rule or len(row) < 2:
        return [cluster]
    parts, rest = [], cluster.members
    for one, other in pairwise(row):
        if one.box.right > other.box.left:
            continue
        rest = sorted(rest, key=lambda graphic: graphic.box.left)
        reach, clear = rest[0].box.right, []
        for graphic in rest[1:]:
            if reach <= graphic.box.left + THIN and one.box.left < reach < other.box.right:
                clear.append(graphic.box.left)
            reach = max(reach, graphic.box.right)
        cut = min(clear, key=lambda x: abs(x - other.box.left), default=(one.box.right + other.box.left) / 2)
        if not clear:
            one.doubts.append(_DIVIDED)
            other.doubts.append(_DIVIDED)
        left = [g._replace(box=g.box._replace(right=min(cut, g.box.right))) for g in rest if g.box.left < cut]
        right = [
            g._replace(box=g.box._replace(left=max(cut, g.box.left)))
            for g in rest
            if g.box.right > cut + THIN
        ]
        if left and right:
            parts.append(left)
            rest = right
    return [Cluster(union(graphic.box for graphic in part), part) for part in (*parts, rest)]


def _best_pairs(offers: list[_Offer]) -> list[tuple[Caption, Cluster]]:
    """Cheapest first, unless putting every caption on one side of its art leaves fewer with none."""

    def paired(above_art: float) -> list[tuple[Caption, Cluster]]:
        pairs: dict[Caption, Cluster] = {}
        for _, caption, cluster in sorted(
            offers, key=lambda o: o.cost + above_art * (o.cluster.box.top > o.caption.box.top)
        ):
            if caption not in pairs and cluster not in pairs.values():
                pairs[caption] = cluster
        return list(pairs.items())

    def worth(pairs: list[tuple[Caption, Cluster]]) -> int:
        return sum(
            caption.heading is None or (caption.certain and not cluster.is_rule) for caption, cluster in pairs
        )

    return max(map(paired, (0, 2 * _CAPTION_TO_ART, -2 * _CAPTION_TO_ART)), key=worth)


def _seed_cost(caption: Caption, cluster: Cluster, walls: list[Box], loose: list[Box]) -> float | None:
    """How far a cluster is from being this caption's art. None if it cannot be."""
    art, box = cluster.box, caption.box
    is_table = caption.heading is None
    across, down = box.gaps(art)
    if max(art.width, art.height) < _SMALLEST_SEED or (cluster.is_rule and not is_table):
        return None
    if across < 0 and down < 0:
        return 0.0
    between = _between(box, art)
    if down < 0:
        if across > _BESIDE_ART or is_table:
            return None
        cost = across + _BESIDE_COST
    else:
        if down > (_BETWEEN_PARTS if is_table else 2 * _CAPTION_TO_ART) or across > _CAPTION_TO_ART:
            return None
        # Axis labels and panel captions may stand between, and only the widest empty band counts.
        band = Box(art.left, between.top, art.right, between.bottom)
        edges = [
            between.top,
            *sorted((text.top + text.bottom) / 2 for text in loose if band.meets(text)),
            between.bottom,
        ]
        widest = max(lower - upper for upper, lower in pairwise(edges))
        if widest > _CAPTION_TO_ART:
            return None
        cost = widest + down / 10 + 2 * max(across, 0) + _BELOW_COST * ((art.top > box.top) != is_table)
    if is_table:
        return cost
    own = [line.box for line in caption.lines]
    if any(wall.grown(-1).meets(between) and wall not in own and not art.holds(wall) for wall in walls):
        return None
    return cost + _TEXT_BOX_COST * cluster.is_boxed_text


def _between(one: Box, other: Box) -> Box:
    """On each axis, the stretch that two boxes share or that lies between them."""
    (left, right), (top, bottom) = (sorted((*one[axis::2], *other[axis::2]))[1:3] for axis in (0, 1))
    return Box(left, top, right, bottom)


def _crosses(region: Box, addition: Box, walls: Iterable[Box]) -> bool:
    """Whether a region would reach over a wall by taking in the addition."""
    joined, region = (region | addition).grown(-1), region.grown(-1)
    return any(joined.meets(wall) and not region.meets(wall) for wall in walls)


def _can_take(region: Box, cluster: Cluster, caption: Box, walls: list[Box]) -> bool:
    across, down = region.gaps(cluster.box)
    if cluster.is_rule and (max(across, down) > _TO_LABEL or cluster.box.width > 1.15 * region.width):
        return False
    over_caption = caption.gaps(cluster.box)[0] < 0
    if down > _BETWEEN_PANELS or (across > 2 * _BETWEEN_PANELS and not over_caption):
        return False
    return not _crosses(region, cluster.box, walls)


def pictures(art: list[Cluster], walls: list[Box]) -> list[list[Cluster]]:
    """Clusters that have no caption, gathered where they stand close with no text between."""
    groups: list[tuple[Box, list[Cluster]]] = []
    for cluster in sorted(art, key=lambda cluster: -cluster.box.area):
        for place, (region, members) in enumerate(groups):
            both_photos = all(
                c.members[0].is_image and c.box.area > region.area / 4 for c in (cluster, members[0])
            )
            close = max(region.gaps(cluster.box)) < _BETWEEN_PARTS
            if (
                close
                and not (both_photos or cluster.is_boxed_text)
                and _can_take(region, cluster, region, walls)
            ):
                groups[place] = region | cluster.box, [*members, cluster]
                break
        else:
            groups += [] if cluster.is_rule or cluster.is_boxed_text else [(cluster.box, [cluster])]
    return [members for _, members in groups]


def with_labels(
    art: list[Cluster],
    caption: Box | None,
    loose: list[tuple[Box, Line]],
    walls: list[Box],
    others: list[Box],
) -> tuple[Box, list[Line]]:
    """The art's region, grown over the text that labels it, and that text. `others` is other figures' art."""
    region = drawn = union(cluster.box for cluster in art)
    reach = region.grown(_TO_LABEL)
    if caption and region.bottom <= caption.top:
        reach |= Box(region.left, region.top, region.right, caption.top)

    def is_label(box: Box) -> bool:
        """A title stands further off than other labels, but is centred on a side of the art."""
        off_centre = min(
            abs(box[axis] + box[axis + 2] - drawn[axis] - drawn[axis + 2]) / 2 for axis in (0, 1)
        )
        is_title = off_centre < _TO_LABEL and max(drawn.gaps(box)) < _TO_AXIS_TITLE
        return reach.meets(box) or (is_title and reach.grown(_TO_LABEL).meets(box))

    taken = []
    walls = walls + others
    loose = [
        (box, line)
        for box, line in loose
        if max(drawn.gaps(box)) <= min([2 * _BETWEEN_PANELS, *(max(0, *other.gaps(box)) for other in others)])
    ]
    while near := [pair for pair in loose if is_label(pair[0])]:
        loose = [pair for pair in loose if not is_label(pair[0])]
        for box, line in near:
            if region.holds(box) or not _crosses(region, box, walls):
                region |= box
                taken.append(line)
        reach |= region.grown(_TO_LABEL * 0.7)
    return region.grown(_PAD), taken
