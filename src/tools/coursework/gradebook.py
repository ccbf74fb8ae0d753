"""The tables of a marked class: the one to import, and the one to read."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from by_hand import most_points
from course import Course
from material import Assignment
from reports import Report
from results import code_points, why_points_were_lost
from roster import CANVAS, MOODLE, Person

Table = list[list[object]]


def for_import(
    assignment: Assignment, platform: str, reports: Sequence[Report], ids: Mapping[Person, str]
) -> Table:
    """With the columns that the platform's importer requires. Only a final mark has a row."""
    title = f"Assignment {assignment.number}"
    table: Table = [["Name", "SID" if platform else "ID", "Email", title]]
    if platform == MOODLE:
        table = [["Identifier", "Full name", "Grade", "Last modified (grade)"]]
    elif platform == CANVAS:
        table = [["Student", "ID", "Section", title]]
        table.append(["Points Possible", "", "", sum(most_points(assignment).values())])
    # Moodle skips a row that is older than its last change to that student, such as a new sheet.
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    for report in (r for r in reports if not r.unmarked and r.student in ids):
        student = report.student
        if platform == MOODLE:
            table.append([f"Participant {ids[student]}", student.name, report.total, now])
        else:
            email = "" if platform == CANVAS else student.email
            table.append([student.name, ids[student], email, report.total])
    return table


def in_detail(assignment: Assignment, course: Course, reports: Sequence[Report]) -> Table:
    labels = sorted(set(most_points(assignment)) - {"code"})
    exercises = [exercise.id for exercise in assignment.exercises]
    table: Table = [["name", "id", *exercises, *labels, "total", "status", "notes"]]
    by_student = {report.student: report for report in reports}
    for student in course.students:
        table.append([student.name, student.id or student.email])
        if report := by_student.get(student):
            points = [*map(report.points, labels), report.total]
            table[-1] += code_points(assignment, report.graded)
            table[-1] += ["" if earned is None else earned for earned in points]
            table[-1].append(
                f"waiting for {', '.join(report.unmarked)}" if report.unmarked else "final"
            )
            table[-1].append(" | ".join(why_points_were_lost(report.graded)))
        else:
            table[-1] += [""] * (len(table[0]) - 3) + ["no submission was found"]
    return table
