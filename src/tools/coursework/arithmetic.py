"""Sums and notation that the pencil questions share."""

import math
from collections.abc import Sequence
from random import Random

Vector = Sequence[float]


class Dice(Random):
    """Draws a question's numbers. Practice has small whole ones. Marked work has decimals and wide
    ranges, so that each question has over a million versions."""

    marked = False

    def number(self, lowest: int, highest: int, places: int = 1) -> float:
        if not self.marked:
            return self.randint(lowest, highest)
        return self.randint(lowest * 10**places, highest * 10**places) / int(10**places)

    def numbers(self, count: int, lowest: int, highest: int, places: int = 1) -> list[float]:
        return [self.number(lowest, highest, places) for _ in range(count)]

    def different(self, count: int, lowest: int, highest: int) -> Vector:
        if not self.marked:
            return self.sample(range(lowest, highest + 1), count)
        return [tenths / 10 for tenths in self.sample(range(10 * lowest, 10 * highest + 1), count)]

    def among(self, practice: Sequence[int], marked: Sequence[int]) -> int:
        return self.choice(marked if self.marked else practice)


def dice_for(name: str, marked: bool) -> Dice:
    dice = Dice(name)
    dice.marked = marked
    return dice


def dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def softmax(scores: Vector) -> list[float]:
    powers = [math.exp(score) for score in scores]
    return [power / sum(powers) for power in powers]


def own_example(dice: Dice) -> tuple[str, list[float]]:
    """An X of two words for the programs of Part I, and the first word's undivided scores."""
    w_q = [(2, 1, 1, 0), (1, 1, 0, 1), (2, 0, 0, 0)]  # by columns, as chapter 2 has them
    w_k = [(2, 2, 1, 0), (1, 1, 1, 0), (2, 2, 1, -1)]
    scores = [0.0, 0.0]
    while not 3 < abs(scores[0] - scores[1]) < 9:
        x = [dice.numbers(4, 0, 2) for _ in range(2)]
        query = [dot(x[0], column) for column in w_q]
        scores = [dot(query, [dot(word, column) for column in w_k]) for word in x]
    return "; ".join(" ".join(f"{entry:g}" for entry in word) for word in x), scores


def show(*values: float) -> str:
    """As a page writes a number, or a vector of them."""
    texts = [f"{round(value, 4) + 0:.10g}".replace("-", "−") for value in values]
    return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"


def braced(values: Sequence[object]) -> str:
    """As C++ writes a list."""
    return "{" + ", ".join(map(str, values)) + "}"


def matrix(*rows: Vector) -> str:
    """As C++ writes a Matrix with these rows."""
    if len(rows) == 1:  # in double braces, a single number would be ambiguous
        return f"numbers({braced(rows[0])})"
    return f"Matrix{braced([braced(row) for row in rows])}"
