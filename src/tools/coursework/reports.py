"""One student's marks for code and pencil questions together, and the feedback that they get."""

import re
from dataclasses import dataclass, field

from answers import PencilMark, mark_pencil, read_answers
from arithmetic import show
from course import Course
from grader import Graded
from material import QUESTION_POINTS, Assignment
from results import as_text
from roster import Person
from sheets import own_sheet, written_labels, written_points


@dataclass
class Report:
    student: Person  # as the roster has them
    handed_in_as: Person  # as the platform does
    graded: Graded
    answers: dict[str, str]
    pencil: dict[str, PencilMark]
    by_hand: dict[str, float] = field(default_factory=dict)  # the teacher's marks, which prevail
    files: list[str] = field(default_factory=list)  # the report's, within the results' folder

    @property
    def code(self) -> float | None:
        earned = sum(mark.points for mark in self.graded.marks) if self.graded.marks else None
        return self.by_hand.get("code", earned)

    def points(self, label: str) -> float | None:
        return self.by_hand.get(label, self.pencil[label].points if label in self.pencil else None)

    @property
    def total(self) -> float | None:
        questions = {*self.pencil, *self.by_hand} - {"code"}
        earned = sum(self.points(label) or 0 for label in questions)
        return None if self.code is None else round(self.code + earned, 2)


def most_points(assignment: Assignment) -> dict[str, int]:
    """For each part that the teacher may mark by hand."""
    written = {label: written_points(assignment, label) for label in written_labels(assignment)}
    pencil = {f"P{i + 1}": QUESTION_POINTS for i in range(len(assignment.questions))}
    return written | pencil | {"code": sum(exercise.points for exercise in assignment.exercises)}


def make_report(
    assignment: Assignment, course: Course, student: Person, handed_in_as: Person, graded: Graded
) -> Report:
    submission = graded.submission
    answers, twice = read_answers(submission.answers, own_sheet(assignment, course, student))
    codes = set(re.findall(r"Sheet (\w{10}),", "\n".join(submission.answers.values())))
    for other in course.students:
        if other != student and course.code(other) in codes:
            submission.remarks.append("the answers are on another student's sheet")
    # With no answers that we can read, they may be in a document, or behind what was unreadable.
    elsewhere = not answers and (submission.report or submission.puzzles)
    pencil = {}
    for number, question in enumerate(assignment.pencil(course.variant(student)), start=1):
        label = f"P{number}"
        mark = mark_pencil(question, answers.get(label, ""))
        if elsewhere or label in twice:
            mark = PencilMark(None, "It has two answers." if answers else "No answer was found.")
        pencil[label] = mark
    return Report(student, handed_in_as, graded, answers, pencil)


def feedback_text(assignment: Assignment, course: Course, report: Report) -> str:
    most = most_points(assignment)

    def points(label: str) -> str:
        earned = report.points(label)
        return f"{label}: " + (
            "not marked yet" if earned is None else f"{earned:g} of {most[label]}"
        )

    lines = [f"Assignment {assignment.number}: {assignment.title}", report.student.name]
    lines += ["", "Code", "", as_text(report.graded)]
    lines += [points("code") + ", by your teacher"] * ("code" in report.by_hand)
    lines += ["", "Pencil questions", ""]
    questions = assignment.pencil(course.variant(report.student))
    for (label, mark), question in zip(report.pencil.items(), questions, strict=True):
        lines.append(
            points(label) if label in report.by_hand else f"{points(label)}. {mark.comment}"
        )
        if report.points(label) not in (None, QUESTION_POINTS):
            lines.append(f"    {question.working} The answer is {show(*question.answer)}.")
    lines += ["", "Written part", "", *map(points, written_labels(assignment))]
    if report.total is not None:
        lines += ["", f"In all: {report.total:g} of {sum(most.values())}"]
    return "\n".join(lines) + "\n"
