"""The tables of a marked class: the one to import, the one to read, and the one to fill in."""

import re
from collections.abc import Sequence
from pathlib import Path

from course import Course
from material import Assignment
from project import BookError
from reports import Report, most_points
from results import code_points, why_points_were_lost
from roster import CANVAS, MOODLE, read_table

Table = list[list[object]]


def for_import(assignment: Assignment, platform: str, reports: Sequence[Report]) -> Table:
    """With the columns that the platform's importer requires. Without a score there is no row."""
    title = f"Assignment {assignment.number}"
    table: Table = [["Name", "SID" if platform else "ID", "Email", title]]
    if platform == MOODLE:
        table = [["Identifier", "Full name", "Grade", "Last modified (grade)"]]
    elif platform == CANVAS:
        table = [["Student", "ID", "Section", title]]
        table.append(["Points Possible", "", "", sum(most_points(assignment).values())])
    for report in (report for report in reports if report.total is not None):
        name, id = report.student.name, report.handed_in_as.id or report.student.id
        if platform == MOODLE:
            table.append([f"Participant {id}", name, report.total, ""])
        else:
            table.append(
                [name, id, "" if platform == CANVAS else report.student.email, report.total]
            )
    return table


def in_detail(assignment: Assignment, course: Course, reports: Sequence[Report]) -> Table:
    labels = sorted(set(most_points(assignment)) - {"code"})
    table: Table = [
        ["name", "id", *(e.id for e in assignment.exercises), *labels, "total", "notes"]
    ]
    by_student = {report.student: report for report in reports}
    for student in course.students:
        table.append([student.name, student.id or student.email])
        if report := by_student.get(student):
            points = [*map(report.points, labels), report.total]
            table[-1] += code_points(assignment, report.graded)
            table[-1] += ["" if earned is None else earned for earned in points]
            table[-1].append(" | ".join(why_points_were_lost(report.graded)))
        else:
            table[-1] += [""] * (len(table[0]) - 3) + ["nothing was handed in"]
    return table


def sheet_cell(code: str) -> str:
    return f"sheet {code}"  # or a spreadsheet would take 12345e6789 for a number


def to_fill_in(assignment: Assignment, course: Course, marks: dict[str, dict[str, float]]) -> Table:
    labels = list(most_points(assignment))
    table: Table = [["name", "sheet", *labels]]
    for student in course.students:
        own = marks.get(course.code(student), {})
        table.append([student.name, sheet_cell(course.code(student))])
        table[-1] += [own.get(label, "") for label in labels]
    return table


def read_by_hand(assignment: Assignment, course: Course, file: Path) -> dict[str, dict[str, float]]:
    """The teacher's marks, by the code of each student's sheet."""
    codes = {sheet_cell(code): code for code in map(course.code, course.students)}
    marks: dict[str, dict[str, float]] = {}
    rows = read_table(file, {"name", "sheet"})
    if not rows:
        raise BookError(f"{file} has lost its headings; put them back, or remove the file")
    for line, row in rows:
        code = codes.get(row.get("sheet", ""))
        if code is None or code in marks:
            raise BookError(
                f"{file}, line {line}: the column 'sheet' names nobody, or somebody twice"
            )
        marks[code] = {}
        for label, most in most_points(assignment).items():
            if text := row.get(label.lower(), "").replace(",", "."):
                if not re.fullmatch(r"\d*\.?\d+", text) or float(text) > most:
                    raise BookError(
                        f"{file}, line {line}: {label} must be from 0 to {most}, not {text}"
                    )
                marks[code][label] = float(text)
    return marks
