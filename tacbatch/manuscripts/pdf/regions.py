"""Shares a page's graphics out among its captions, and gathers the rest into pictures."""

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
_PAD = 2
_BELOW_COST, _BESIDE_COST = 30, 25  # captions usually stand under their art


def without_frames(graphics: list[Graphic], captions: list[Box], prose: list[Box]) -> list[Cluster]:
    """Clusters, less the boxes and tints that surround a caption or running text and would glue all together."""
    kept = []
    texts = [*captions, *prose]
    for cluster in clusters(graphics):
        inside = [box for box in texts if cluster.box.grown(_PAD).holds(box)]
        if not inside:
            kept.append(cluster)
            continue
        rest = [g for g in cluster.members if not _frames(g, cluster.box, inside)]
        boxed_text = not any(box in captions for box in inside)
        printed_on_art = not rest and any(g.is_image for g in cluster.members)
        kept += [cluster] if printed_on_art or (boxed_text and not rest) else clusters(rest)
    return kept


def _frames(graphic: Graphic, whole: Box, texts: list[Box]) -> bool:
    box = graphic.box
    on_edge = not whole.grown(-THIN).holds(box)
    spans = box.width > 0.9 * whole.width
    if min(box.width, box.height) < THIN:
        return on_edge or spans
    return any(box.grown(_PAD).holds(text) for text in texts)


def assign(captions: list[Caption], art: list[Cluster], prose: list[Box]) -> list[Cluster]:
    """Fill in each caption's art. Returns the clusters that are left."""
    boxes = {caption: caption.box for caption in captions}
    walls = [*prose, *(line.box for caption in captions for line in caption.lines)]
    free = list(art)
    offers = [
        (cost, order, caption, cluster)
        for order, (caption, cluster) in enumerate((c, cluster) for c in captions for cluster in free)
        if (cost := _seed_cost(caption, boxes[caption], cluster, walls)) is not None
    ]
    for caption, cluster in _best_pairs(offers):
        caption.art.append(cluster)
        free.remove(cluster)
    regions = {caption: caption.art[0].box for caption in captions if caption.art}
    grew = True
    while grew:
        grew = False
        for cluster in list(free):
            takers = [
                c
                for c in regions
                if _can_take(
                    regions[c], cluster, boxes[c], [*walls, *(r for o, r in regions.items() if o is not c)]
                )
            ]
            if takers:
                taker = min(
                    takers,
                    key=lambda c: max(0, boxes[c].gaps(cluster.box)[0]) + max(regions[c].gaps(cluster.box)),
                )
                taker.art.append(cluster)
                regions[taker] |= cluster.box
                free.remove(cluster)
                grew = True
    return free


def _best_pairs(offers: list[tuple[float, int, Caption, Cluster]]) -> list[tuple[Caption, Cluster]]:
    """Cheapest first, unless reading the captions as above their art leaves fewer of them with none."""

    def paired(penalty: float) -> list[tuple[Caption, Cluster]]:
        pairs: dict[Caption, Cluster] = {}
        for _, _, caption, cluster in sorted(
            offers, key=lambda o: (o[0] + penalty * (o[3].box.bottom <= o[2].lines[0].box.bottom), o[1])
        ):
            if caption not in pairs and cluster not in pairs.values():
                pairs[caption] = cluster
        return list(pairs.items())

    return max(
        paired(0),
        paired(_CAPTION_TO_ART + _BELOW_COST),
        key=lambda pairs: sum(c.certain or not c.heading for c, _ in pairs),
    )


def _seed_cost(caption: Caption, box: Box, cluster: Cluster, walls: list[Box]) -> float | None:
    """How far a cluster is from being this caption's art. None if it cannot be."""
    art = cluster.box
    is_table = caption.heading is None
    if max(art.width, art.height) < _SMALLEST_SEED:
        return None
    across, down = box.gaps(art)
    cost = 0.0
    if across < 0 and down < 0:
        return None if cluster.is_rule else 0.0
    if down < 0:
        if across > _BESIDE_ART or cluster.is_rule or is_table:
            return None
        cost = across + _BESIDE_COST
        between = Box(
            min(box.right, art.right),
            max(box.top, art.top),
            max(box.left, art.left),
            min(box.bottom, art.bottom),
        )
    else:
        if down > (_BETWEEN_PARTS if is_table else _CAPTION_TO_ART):
            return None
        below = art.top > box.top
        cost = down + 2 * max(across, 0) + _BELOW_COST * (below != is_table)
        left, right = sorted((max(box.left, art.left), min(box.right, art.right)))
        between = Box(left, min(box.bottom, art.bottom), right, max(box.top, art.top))
        if cost > _CAPTION_TO_ART + 3 * _BELOW_COST:
            return None
    own = [line.box for line in caption.lines]
    if not is_table and any(
        wall.grown(-1).meets(between) and wall not in own and not art.holds(wall) for wall in walls
    ):
        return None
    if cluster.is_rule and not is_table:
        return cost + 2 * _CAPTION_TO_ART if len(cluster.members) > 1 else None
    return cost


def _can_take(region: Box, cluster: Cluster, caption: Box, walls: list[Box]) -> bool:
    across, down = region.gaps(cluster.box)
    joined = region | cluster.box
    if cluster.is_rule and not region.grown(_TO_LABEL).meets(cluster.box):
        return False
    if cluster.is_rule and cluster.box.width > 1.3 * max(region.width, caption.width):
        return False
    over_caption = caption.gaps(cluster.box)[0] < 0
    if down > _BETWEEN_PANELS or (across > 2 * _BETWEEN_PANELS and not over_caption):
        return False
    return not any(joined.meets(wall.grown(-1)) and not region.meets(wall.grown(-1)) for wall in walls)


def pictures(art: list[Cluster], walls: list[Box]) -> list[list[Cluster]]:
    """Clusters that have no caption, gathered where they stand close with no text between."""
    groups: list[tuple[Box, list[Cluster]]] = []
    for cluster in sorted(art, key=lambda cluster: -cluster.box.area):
        for place, (region, members) in enumerate(groups):
            both_photos = all(
                c.members[0].is_image and c.box.area > region.area / 4 for c in (cluster, members[0])
            )
            if (
                max(region.gaps(cluster.box)) < _BETWEEN_PARTS
                and not both_photos
                and _can_take(region, cluster, region, walls)
            ):
                groups[place] = region | cluster.box, [*members, cluster]
                break
        else:
            groups += [] if cluster.is_rule else [(cluster.box, [cluster])]
    return [members for _, members in groups]


def with_labels(
    art: list[Cluster], caption: Box | None, loose: list[tuple[Box, Line]], walls: list[Box]
) -> tuple[Box, list[Line]]:
    """The art's region, grown over the text that labels it, and that text."""
    region = union(cluster.box for cluster in art)
    reach = region.grown(_TO_LABEL)
    if caption and region.bottom <= caption.top:
        reach |= Box(region.left, region.top, region.right, caption.top)
    taken = []
    while near := [pair for pair in loose if reach.meets(pair[0])]:
        loose = [pair for pair in loose if not reach.meets(pair[0])]
        for box, line in near:
            joined = region | box
            if joined == region or not any(
                joined.meets(w.grown(-1)) and not region.meets(w.grown(-1)) for w in walls
            ):
                region = joined
                taken.append(line)
        reach |= region.grown(_TO_LABEL * 0.7)
    return region.grown(_PAD), taken
