"""What an assignment is made of. Each coursework/N-name/name.py describes one in these terms.

A class keeps its own copy of this module, which later graders use. See pinning.py.
"""

import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from arithmetic import Dice, dice_for
from project import BookError, read

ROOT = Path(__file__).resolve().parents[3]
BUG = "bug"  # the id of every assignment's hunt
QUESTION_POINTS = 5


@dataclass(frozen=True)
class Function:
    """A function of the library. Its file is named from src/clearhead."""

    file: str
    name: str
    hint: str = ""
    patterns: tuple["Function", ...] = ()  # alike in form, and left for the student to follow
    twins: tuple["Function", ...] = ()  # so much alike that a handout leaves them out

    @property
    def path(self) -> str:
        return f"src/clearhead/{self.file}"


@dataclass(frozen=True)
class Fault:
    """A wrong text in place of the right one, which must stand exactly once in the function."""

    name: str
    function: Function
    right: str
    wrong: str
    symptom: str  # of a bug, what the sheet says; of a mistake, words that the checker must say


@dataclass(frozen=True)
class Exercise:
    id: str  # also names its checks, and its column of the grades
    points: int
    page: str  # from chapters/
    functions: Sequence[Function]
    uses: Sequence[str] = ()  # the exercises that its checks pass through
    mistakes: Sequence[Fault] = ()  # classic ones, which its checks must recognise

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(function.path for function in self.functions))


@dataclass(frozen=True)
class Question:
    text: str
    working: str
    answer: Sequence[float]
    by_library: str  # the body of a C++ function that returns the same numbers as a Matrix
    rounding: float = 0  # what three places on the way can add to the error, beyond the usual


@dataclass(frozen=True)
class Variant:
    """All that differs from one sheet to another."""

    numbers: str  # decides those of the pencil and the written questions
    hidden: int  # decides the hidden checks' inputs
    bug: int
    marked: bool


def practice(seed: int) -> Variant:
    return Variant(str(seed), seed, seed, marked=False)


@dataclass(frozen=True)
class Assignment:
    folder: Path
    title: str
    chapters: Sequence[int]
    stubs: Sequence[Exercise]
    bugs: Sequence[Fault]
    bug_page: str
    questions: Sequence[Callable[[Dice], Question]]
    own_numbers: Callable[[Dice], dict[str, object]]  # for the {{slots}} of sheet.md
    hours: str  # an estimate
    bug_points: int = 10
    bug_uses: Sequence[str] = ()

    @property
    def number(self) -> int:
        return int(self.folder.name.split("-")[0])

    @property
    def hunt(self) -> Exercise:
        suspects = sorted({bug.function for bug in self.bugs}, key=lambda f: (f.file, f.name))
        return Exercise(BUG, self.bug_points, self.bug_page, suspects, self.bug_uses)

    @property
    def exercises(self) -> list[Exercise]:
        return [*self.stubs, self.hunt]

    @property
    def unwritten(self) -> list[Function]:
        return [function for exercise in self.stubs for function in exercise.functions]

    @property
    def functions(self) -> list[Function]:
        return [*self.unwritten, *self.hunt.functions]

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(function.path for function in self.functions))

    @property
    def faults(self) -> list[Fault]:
        return [*self.bugs, *(mistake for stub in self.stubs for mistake in stub.mistakes)]

    @property
    def is_plain(self) -> bool:
        """Whether the plain core is enough, as it is for the chapters up to 14."""
        return max(self.chapters) <= 14

    def bug(self, variant: Variant) -> Fault:
        return self.bugs[variant.bug % len(self.bugs)]

    def pencil(self, variant: Variant) -> list[Question]:
        return [
            ask(dice_for(f"{ask.__name__} {variant.numbers}", variant.marked))
            for ask in self.questions
        ]

    def slots(self, variant: Variant) -> dict[str, object]:
        return self.own_numbers(dice_for(f"written {variant.numbers}", marked=True))


def reference(path: str) -> str:
    return read(ROOT / path)


def assignment_files() -> dict[int, Path]:
    files = ROOT.glob("coursework/[0-9]*-*/*.py")
    return dict(sorted((int(file.parent.name.split("-")[0]), file) for file in files))


def load_assignment(number: int) -> Assignment:
    files = assignment_files()
    if number not in files:
        raise BookError(f"there is no assignment {number}; choose from 1 to {max(files)}")
    assignment: Assignment = runpy.run_path(str(files[number]))["ASSIGNMENT"]
    return assignment
