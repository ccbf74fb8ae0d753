"""What the reader writes in each chapter. Most are the assignments' own exercises."""

import runpy
from pathlib import Path

from material import Exercise, load_assignment

OWN: dict[int, list[Exercise]]
OWN = runpy.run_path(str(Path(__file__).with_name("own_exercises.py")))["OWN"]

# For each chapter: the assignment, and the ids of its exercises, each after those that it uses.
BORROWED = {
    3: (1, "scores softmax attend"),
    4: (1, "visible-keys hide"),
    5: (2, "head-columns multi-head"),
    7: (2, "standardise layer-norm residual"),
    8: (2, "sinusoids"),
    9: (3, "encoder-layer"),
    10: (3, "scopes decoder-layer shift"),
    11: (4, "shares loss"),
    12: (4, "softmax-gradient attention-gradient"),
    13: (4, "adam"),
    14: (3, "greedy"),
    15: (5, "merge encode"),
    16: (5, "ngrams"),
    17: (5, "length-penalty beam"),
    21: (6, "rope"),
    28: (7, "rms-norm swiglu groups"),
    36: (8, "answer-places masked-loss"),
    37: (8, "preference-loss preference-gradient"),
    38: (8, "advantages"),
}


def chosen(chapter: int) -> tuple[str, list[Exercise]]:
    """The CMake target that holds the chapter's checks, and its exercises."""
    if chapter in OWN:
        return f"checks_ch{chapter:02}", OWN[chapter]
    number, ids = BORROWED[chapter]
    stubs = {exercise.id: exercise for exercise in load_assignment(number).stubs}
    return f"checks_{number}", [stubs[name] for name in ids.split()]


CHAPTERS = {chapter: chosen(chapter) for chapter in sorted(OWN | BORROWED)}
