"""Solves a triangle from some of its sides and angles, and checks that the rest agree."""

import itertools
import math
from dataclasses import dataclass, field

from tacbatch.diagrams.phrases import TOLERANCE, Measure, sizes
from tacbatch.diagrams.reading import Reading
from tacbatch.errors import Declined

# Vertices run anticlockwise from the top. Side i is opposite vertex i; a right angle is at the lower left.
TOP, LEFT, RIGHT = BASE, HYPOTENUSE, UPRIGHT = range(3)


@dataclass
class Triangle:
    kinds: set[str]
    names: list[str] = field(default_factory=list)
    sides: list[Measure | None] = field(default_factory=lambda: [None] * 3)
    angles: list[Measure | None] = field(default_factory=lambda: [None] * 3)
    height: Measure | None = None

    def put(self, where: list[Measure | None], measure: Measure | None, *choices: int) -> None:
        """Labels the first free place among `choices`."""
        if measure and not any(where[i] == measure for i in choices if len(choices) == 1):
            free = next((i for i in choices if not where[i]), None)
            if free is None:
                raise Declined(
                    f"The triangle has no side or angle left for {measure.text}; correct the description."
                )
            where[free] = measure

    def vertex(self, name: str) -> int:
        if name not in self.names:
            raise Declined(
                f"{name} is not a vertex of the triangle; name its vertices, as in 'triangle ABC'."
            )
        return self.names.index(name)


def _solve(sides: list[float | None], angles: list[float | None]) -> list[float] | None:
    """The three angles, if the known parts fix them. Where two triangles fit, this gives the acute one."""
    known = [i for i in range(3) if angles[i]]
    size = [side or 0 for side in sides]
    if all(size):
        if 2 * max(size) >= sum(size) * (1 - 1e-9):
            raise Declined(
                "These sides make no triangle, as one is no shorter than the other two together; correct "
                "them."
            )
        return [
            math.degrees(
                math.acos(
                    (size[i - 1] ** 2 + size[i - 2] ** 2 - size[i] ** 2) / (2 * size[i - 1] * size[i - 2])
                )
            )
            for i in range(3)
        ]
    if len(known) >= 2:
        rest = 180 - sum(angles[i] or 0 for i in known[:2])
        return [angles[i] or 0 if i in known[:2] else rest for i in range(3)]
    if known and sum(map(bool, size)) == 2:
        i, turn = known[0], math.radians(angles[known[0]] or 0)
        if not size[i]:
            size[i] = math.sqrt(
                size[i - 1] ** 2 + size[i - 2] ** 2 - 2 * size[i - 1] * size[i - 2] * math.cos(turn)
            )
            return _solve([*size], angles)
        j = next(j for j in range(3) if j != i and size[j])
        if (sine := size[j] * math.sin(turn) / size[i]) > 1 + 1e-9:
            raise Declined("These sides and angles make no triangle; correct them.")
        return _solve(
            [None] * 3, [math.degrees(math.asin(min(sine, 1))) if k == j else angles[k] for k in range(3)]
        )
    return None


def solved_angles(reading: Reading, triangle: Triangle) -> list[float]:
    """The shape: what the words fix, and an ordinary look for the rest."""
    kinds = triangle.kinds
    *sides, height = sizes(*triangle.sides, triangle.height)
    angles = [angle.size if angle else None for angle in triangle.angles]
    if sum(angle or 0 for angle in angles) > 180.5 or any((angle or 0) >= 180 for angle in angles):
        raise Declined("The triangle's angles add up to more than 180°; correct them.")
    if "right" in kinds:
        angles[LEFT] = angles[LEFT] or 90
    guesses: list[dict[int, float]] = [{}]
    if "equilateral" in kinds:
        guesses = [{LEFT: 60, RIGHT: 60}]
    elif "isosceles" in kinds:
        foot = 45 if "right" in kinds else angles[LEFT] or angles[RIGHT] or (180 - (angles[TOP] or 44)) / 2
        if height and (base := sides[BASE]):
            foot = math.degrees(math.atan(2 * height / base))
        guesses += [{RIGHT: foot}, {LEFT: foot, RIGHT: foot}]
        if "right" not in kinds and not all(sides):
            sides[UPRIGHT] = sides[HYPOTENUSE] = sides[UPRIGHT] or sides[HYPOTENUSE]
    elif height and (base := sides[BASE]) and not any(angles):
        slant = sides[UPRIGHT] or sides[HYPOTENUSE]
        foot = math.sqrt(max(slant**2 - height**2, 0)) if slant else base * 0.36
        foot = foot if sides[UPRIGHT] or not slant else base - foot
        guesses += [
            {
                LEFT: math.degrees(math.atan2(height, foot)),
                RIGHT: math.degrees(math.atan2(height, base - foot)),
            }
        ]
    else:
        spare = 180 - sum(angle or 0 for angle in angles)
        left = 115 if "obtuse" in kinds else 72
        guesses += [{RIGHT: spare * 0.42}] * any(angles) + [
            {LEFT: left},
            {LEFT: left, RIGHT: (180 - left) * 0.42},
            {TOP: spare * 0.58},
        ]
    solved = next(
        filter(None, (_solve(sides, [angles[i] or guess.get(i) for i in range(3)]) for guess in guesses)),
        None,
    )
    if not solved or min(solved) <= 0 or not _fits(triangle, solved, sides, angles, height):
        raise Declined("The triangle's sides, angles and kind do not agree; correct one of them.")
    given = [i for i in range(3) if angles[i]]
    if (
        len(given) == 1
        and sum(map(bool, sides)) == 2
        and 0 < (sides[given[0]] or 0) < max(side or 0 for side in sides)
    ):
        reading.doubts.append(
            "Two different triangles have these sides and this angle; the acute one is drawn."
        )
    return solved


def _fits(
    triangle: Triangle,
    solved: list[float],
    sides: list[float | None],
    angles: list[float | None],
    height: float | None,
) -> bool:
    sines = [math.sin(math.radians(angle)) for angle in solved]
    scales = [side / sine for side, sine in zip(sides, sines, strict=True) if side]
    scales += [height / sines[LEFT] / sines[RIGHT]] if height else []
    equal = sum(abs(a - b) < 0.5 for a, b in itertools.combinations(solved, 2))
    true = {
        "equilateral": equal == 3,
        "isosceles": equal > 0,
        "scalene": not equal,
        "acute": max(solved) < 90,
    }
    true |= {"obtuse": max(solved) > 90, "right": True, "right somewhere": abs(max(solved) - 90) < 1}
    return (
        all(true[kind] for kind in triangle.kinds)
        and all(
            abs(angle - found) <= (1.5 if all(sides) else 0.51)
            for angle, found in zip(angles, solved, strict=True)
            if angle
        )
        and max(scales, default=0) <= min(scales, default=0) * (1 + TOLERANCE)
    )
