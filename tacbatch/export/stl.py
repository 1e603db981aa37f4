"""Binary STL: the sheet as one closed solid, a plate with flat-topped relief and domed braille.

The plate's top is cut into faces along every outline, and each face is lifted to its height. Walls and domes
are then built on the edges that those faces leave open, so the solid closes whatever the drawing.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely

from tacbatch.sheets.geometry import shape
from tacbatch.sheets.model import Mark, Sheet

PLATE = 1.5
# Relief, in steps above the plate: faint marks have one, and arrowheads stand one above their line.
STEP = 0.5
_STEPS = {"texture": 1, "grid": 1, "lead": 1, "hidden": 1, "arrowhead": 3}
_USUAL_STEPS, _MOST_STEPS = 2, 3
NARROWEST_LINE = 1.1
NARROWEST_TEXTURE = 0.8  # well under a braille dot (AR-6)
DOME_WIDTH, DOME_HEIGHT = 1.44, 0.6

_DOME_RINGS = ((1.0, 0.0), (0.82, 0.5), (0.48, 0.87), (0.0, 1.0))  # shares of its radius and height
_DOME_CLEARANCE = 0.1
_TILE = 24.0  # triangulating is slow on a face with many holes, so the plate is cut into tiles
_UNITS_PER_MM = 256  # corners lie on this grid, which float32 holds exactly
_SMOOTHING = 0.02
_MOST_WELDINGS = 6
_HEADER = b"tacbatch tactile sheet, in millimetres".ljust(80)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def write_stl(sheet: Sheet) -> bytes:
    width, height = sheet.profile.paper.width, sheet.profile.paper.height
    plate = shapely.box(0, 0, width, height)
    centres, layers = _relief(sheet, plate)
    feet = shapely.buffer(shapely.points(centres), DOME_WIDTH / 2, quad_segs=3)
    for _ in range(_MOST_WELDINGS):
        corners, steps = _top(plate, layers, feet)
        cliffs, open_edges = _edges(corners, steps)
        welds = [_welds(edges) for edges in cliffs]
        if all(weld.is_empty for weld in welds):
            break
        layers = [layer | weld for layer, weld in zip(layers, welds, strict=True)]
    facets = [_lift(corners, PLATE + STEP * steps[:, None])]
    for step, edges in enumerate(cliffs):
        facets.append(_band(_lift(edges, PLATE + STEP * (step + 1)), _lift(edges, PLATE + STEP * step)))

    middles = shapely.points(open_edges.mean(axis=1))
    on_rim = shapely.dwithin(plate.boundary, middles, _DOME_CLEARANCE / 2)
    rim = open_edges[on_rim]
    underside = _lift(np.broadcast_to([width / 2, height / 2], rim.shape), 0)
    facets += [_band(_lift(rim, PLATE), _lift(rim, 0)), _band(_lift(rim, 0), underside)]
    if len(centres):
        nearest = shapely.STRtree(shapely.points(centres)).nearest(middles[~on_rim])
        facets += _domes(open_edges[~on_rim], centres[nearest][:, None])
    return _encode(np.concatenate(facets), height)


def _relief(sheet: Sheet, plate: shapely.Polygon) -> tuple[np.ndarray, list[shapely.Geometry]]:
    """The centres of the domes, and the ground that each step of relief covers, lowest first."""
    size = sheet.profile.medium.braille
    dots = shapely.points(np.array([dot[:2] for run in sheet.runs for dot in run.dots(size)]).reshape(-1, 2))
    inside = plate.buffer(-_DOME_CLEARANCE)
    # An edit can leave dots that touch each other or the edge. With no room for a dome, they rise flat.
    near, _ = shapely.STRtree(dots).query(dots, "dwithin", DOME_WIDTH + _DOME_CLEARANCE)
    free = (np.bincount(near, minlength=len(dots)) == 1) & shapely.contains(
        inside.buffer(-DOME_WIDTH / 2), dots
    )
    shapes: list[list[shapely.Geometry]] = [[] for _ in range(_MOST_STEPS)]
    shapes[0].extend(shapely.buffer(dots[~free], DOME_WIDTH / 2))
    for mark in sheet.marks:
        shapes[_STEPS.get(mark.role, _USUAL_STEPS) - 1].append(shape(_printable(mark)))
    clearings = shapely.union_all(shapely.buffer(dots[free], DOME_WIDTH / 2 + _DOME_CLEARANCE, quad_segs=3))
    layers = [shapely.union_all(shapely.simplify(group, _SMOOTHING)) for group in shapes]
    return shapely.get_coordinates(dots[free]), [(layer & inside) - clearings for layer in layers]


def _printable(mark: Mark) -> Mark:
    narrowest = NARROWEST_TEXTURE if mark.role == "texture" else NARROWEST_LINE
    return mark if mark.filled else replace(mark, width=max(mark.width, narrowest))


def _top(
    plate: shapely.Polygon, layers: list[shapely.Geometry], feet: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Triangles that cover the plate but for the domes' feet, all turning one way, and each one's step."""
    _, _, width, height = plate.bounds
    cuts = [shapely.LineString([(x, 0), (x, height)]) for x in np.arange(_TILE, width - 1, _TILE)]
    cuts += [shapely.LineString([(0, y), (width, y)]) for y in np.arange(_TILE, height - 1, _TILE)]
    outlines = shapely.get_rings(shapely.get_parts([plate, *layers, *feet]))
    noded = shapely.union_all([*outlines, *cuts], grid_size=1 / _UNITS_PER_MM)
    faces = shapely.get_parts(shapely.polygonize([noded]))
    inner = shapely.point_on_surface(faces)
    steps = np.zeros(len(faces), int)
    for step, layer in enumerate(layers, 1):
        shapely.prepare(layer)
        steps[shapely.contains(layer, inner)] = step
    kept = np.ones(len(faces), bool)
    kept[shapely.STRtree(inner).query(feet, "contains")[1]] = False
    triangles, face = shapely.get_parts(
        shapely.constrained_delaunay_triangles(faces[kept]), return_index=True
    )
    corners = shapely.get_coordinates(shapely.orient_polygons(triangles)).reshape(-1, 4, 2)[:, :3]
    return corners, steps[kept][face]


def _edges(corners: np.ndarray, steps: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """The edges at the top of each step's wall, and those with no triangle beyond them."""
    edges = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2, 2)
    own, twins = np.repeat(steps, 3), _twins(edges)
    cliffs = [edges[(twins >= 0) & (own > step) & (own[twins] <= step)] for step in range(_MOST_STEPS)]
    return cliffs, edges[twins < 0]


def _welds(cliffs: np.ndarray) -> shapely.Geometry:
    """A speck of relief wherever two walls meet at a single point, which slicers take for a flaw."""
    starts, counts = np.unique(cliffs[:, 0], axis=0, return_counts=True)
    return shapely.multipoints(starts[counts > 1]).buffer(_SMOOTHING, quad_segs=2)


def _twins(edges: np.ndarray) -> np.ndarray:
    """For each edge, the index of the one that runs the other way along it, or -1."""
    whole = np.rint(edges * _UNITS_PER_MM).astype(np.int64)
    _, ends = np.unique(whole[..., 0] << 32 | whole[..., 1], return_inverse=True)
    start, end = ends.reshape(-1, 2).T
    forward, backward = start << 32 | end, end << 32 | start
    order = np.argsort(forward)
    found = order[np.searchsorted(forward, backward, sorter=order) % len(order)]
    return np.where(forward[found] == backward, found, -1)


def _lift(points: np.ndarray, z: float | np.ndarray) -> np.ndarray:
    return np.concatenate([points, np.broadcast_to(z, points.shape[:-1])[..., None]], axis=-1)


def _band(near: np.ndarray, far: np.ndarray) -> np.ndarray:
    """Facets that carry the surface on from the open edges `near` to the matching edges, or points, `far`."""
    first = np.stack([near[:, 1], near[:, 0], far[:, 0]], axis=1)
    second = np.stack([near[:, 1], far[:, 0], far[:, 1]], axis=1)
    return np.concatenate([first, second[(far[:, 0] != far[:, 1]).any(axis=1)]])


def _domes(feet: np.ndarray, centres: np.ndarray) -> list[np.ndarray]:
    rings = [
        _lift(feet * span + centres * (1 - span), PLATE + DOME_HEIGHT * rise) for span, rise in _DOME_RINGS
    ]
    return [_band(*pair) for pair in pairwise(rings)]


def _encode(corners: np.ndarray, height: float) -> bytes:
    # A sheet's y runs down and a solid's runs up. Turning it over reverses each facet too.
    corners = (corners * [1, -1, 1] + [0, height, 0])[:, ::-1].astype(np.float32).astype(float)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), _FACET)
    facets["corners"] = corners
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    return _HEADER + len(facets).to_bytes(4, "little") + facets.tobytes()
