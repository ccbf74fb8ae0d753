"""The table in which the teacher enters marks and comments."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from course import Course
from material import QUESTION_POINTS, Assignment
from project import BookError
from sheets import written_labels, written_points
from tables import read_table

OTHER_NUMBERS = ("name", "id", "sheet", "total", "sum")  # columns that hold no marks of ours


@dataclass
class ByHand:
    """What the teacher has entered for one student, by the label of each question."""

    marks: dict[str, float] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


def most_points(assignment: Assignment) -> dict[str, int]:
    """For each part that the teacher may mark by hand."""
    written = {label: written_points(assignment, label) for label in written_labels(assignment)}
    pencil = {f"P{i + 1}": QUESTION_POINTS for i in range(len(assignment.questions))}
    return written | pencil | {"code": sum(exercise.points for exercise in assignment.exercises)}


def sheet_cell(code: str) -> str:
    return f"sheet {code}"  # or a spreadsheet would take 12345e6789 for a number


def to_fill_in(
    assignment: Assignment, course: Course, entered: dict[str, ByHand]
) -> list[list[object]]:
    labels, written = list(most_points(assignment)), written_labels(assignment)
    table: list[list[object]] = [["name", "sheet", *labels, *(f"{w} comment" for w in written)]]
    for student in course.students:
        own = entered.get(course.code(student), ByHand())
        table.append([course.label(student), sheet_cell(course.code(student))])
        table[-1] += [own.marks.get(label, "") for label in labels]
        table[-1] += [own.comments.get(label, "") for label in written]
    return table


def enter(own: ByHand, row: dict[str, str], most: dict[str, int], where: str) -> None:
    for heading, text in row.items():
        label = next((label for label in most if label.lower() in heading), "")
        is_number = re.fullmatch(r"\d*[.,]?\d+", text)
        if not text or heading in OTHER_NUMBERS:
            continue
        if label and re.search("comment|feedback", heading):
            own.comments[label] = text.removeprefix("'")
        elif heading == label.lower() != "":
            mark = float(text.replace(",", ".")) if is_number else -1
            if not 0 <= mark <= most[label]:
                raise BookError(f"{where}: {label} must be from 0 to {most[label]}, not {text}")
            if own.marks.setdefault(label, mark) != mark:
                raise BookError(f"{where}: {label} is {text} here, but not in by-hand.csv")
        elif is_number:
            raise BookError(
                f"{where}: {text} stands under '{heading}', which is not one of {', '.join(most)}"
            )


def read_by_hand(assignment: Assignment, course: Course, results: Path) -> dict[str, ByHand]:
    """By the code of each student's sheet, from by-hand.csv and by-hand.xlsx together."""
    codes = {sheet_cell(code): code for code in map(course.code, course.students)}
    most = most_points(assignment)
    entered: dict[str, ByHand] = {}
    for file in filter(Path.exists, (results / "by-hand.csv", results / "by-hand.xlsx")):
        rows, seen = read_table(file, {"name", "sheet", *map(str.lower, most)}), set()
        if not rows:
            raise BookError(f"{file} has lost its headings; put them back, or remove the file")
        for line, row in rows:
            code = codes.get(row.get("sheet", ""))
            if code is None or code in seen:
                raise BookError(
                    f"{file}, line {line}: the column 'sheet' names nobody, or somebody twice"
                )
            seen.add(code)
            enter(entered.setdefault(code, ByHand()), row, most, f"{file}, line {line}")
    return entered
