"""What the grader found for each student, kept so that a later run can add a late submission."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from course import Course
from grader import Graded, Mark
from judging import Verdict
from material import Assignment
from project import BookError, read, write
from submissions import Submission
from tables import read_table

FILE = "gradings.json"


@dataclass
class Grading:
    graded: Graded
    platform: str = ""  # whose export it came from,
    id: str = ""  # and the student's id there, if it gave one
    files: list[str] = field(default_factory=list)  # the report's, within the results' folder
    total: float | None = None  # as last reported


def save_gradings(results: Path, gradings: dict[str, Grading]) -> None:
    """By the code of each student's sheet."""
    stored = {
        code: vars(each)
        | {
            "graded": {
                "submission": asdict(replace(each.graded.submission, sources={}, report=[])),
                "verdicts": [asdict(mark.verdict) for mark in each.graded.marks],
            }
        }
        for code, each in gradings.items()
    }
    write(results / FILE, json.dumps(stored, indent=1) + "\n")


def load_gradings(assignment: Assignment, results: Path) -> dict[str, Grading]:
    if not (results / FILE).exists():
        return {}
    gradings = {}
    try:
        for code, each in json.loads(read(results / FILE)).items():
            found = each.pop("graded")
            marks = map(Mark, assignment.exercises, [Verdict(**v) for v in found["verdicts"]])
            gradings[code] = Grading(Graded(Submission(**found["submission"]), list(marks)), **each)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BookError(
            f"{results / FILE} is damaged; delete it, and grade the whole class"
        ) from error
    return gradings


def require_none_forgotten(course: Course, results: Path, now: set[str]) -> None:
    """Results from before there were gradings hold too little to be added to."""
    table = results / "marks.csv"
    if (results / FILE).exists() or not table.exists():
        return
    for (_, row), student in zip(
        read_table(table, {"name", "total"}), course.students, strict=False
    ):
        if row.get("total") and course.code(student) not in now:
            raise BookError(
                f"{table} has a mark for {student.name}, whose work is not here. Grade the whole"
                " class once more, or move that table away; late work can then be added by itself"
            )
