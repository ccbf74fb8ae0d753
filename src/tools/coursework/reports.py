"""One student's marks for code, pencil and written questions together, and the feedback."""

from dataclasses import dataclass, field

from answers import PencilMark, mark_pencil, read_answers
from arithmetic import show
from by_hand import ByHand, most_points
from course import Course
from grader import Graded
from material import QUESTION_POINTS, Assignment
from results import as_text
from roster import Person
from sheets import own_sheet, written_labels


@dataclass
class Report:
    student: Person
    graded: Graded
    answers: dict[str, str]
    pencil: dict[str, PencilMark]
    parts: list[str]  # the labels of all that has a mark
    by_hand: ByHand = field(default_factory=ByHand)  # the teacher's marks, which prevail
    files: list[str] = field(default_factory=list)  # the report's, within the results' folder

    def points(self, label: str) -> float | None:
        earned = self.pencil[label].points if label in self.pencil else None
        if label == "code" and self.graded.marks:
            earned = sum(mark.points for mark in self.graded.marks)
        return self.by_hand.marks.get(label, earned)

    @property
    def unmarked(self) -> list[str]:
        return [label for label in self.parts if self.points(label) is None]

    @property
    def total(self) -> float | None:
        """So far. It is final once nothing is `unmarked`."""
        earned = round(sum(self.points(label) or 0 for label in self.parts), 2)
        return None if "code" in self.unmarked else earned


def make_report(assignment: Assignment, course: Course, student: Person, graded: Graded) -> Report:
    """Answers on another student's sheet are to other questions, so the teacher gets them."""
    files = graded.submission.answers
    others = [course.code(other) for other in course.students if other != student]
    own = {
        name: text
        for name, text in files.items()
        if course.code(student) in text or not any(code in text for code in others)
    }
    sheet = own_sheet(assignment, course, student)
    answers, twice, headed = read_answers(own, sheet)
    pencil = {}
    for number, question in enumerate(assignment.pencil(course.variant(student)), start=1):
        label = f"P{number}"
        pencil[label] = mark_pencil(question, answers.get(label, ""))
        if label in twice:
            pencil[label] = PencilMark(None, "It has two answers.")
        elif label not in answers and own != files:
            pencil[label] = PencilMark(None, "The answers are on another student's sheet.")
        elif label not in answers and (
            not answers or label not in headed or graded.submission.has_report
        ):
            pencil[label] = PencilMark(None, "No answer was found.")
    shown = answers or read_answers(files, sheet)[0]
    return Report(student, graded, shown, pencil, list(most_points(assignment)))


def feedback_text(assignment: Assignment, course: Course, report: Report) -> str:
    most, by_hand = most_points(assignment), report.by_hand

    def points(label: str, remark: str = "") -> str:
        earned = report.points(label)
        line = f"{label}: " + (
            "not marked yet" if earned is None else f"{earned:g} of {most[label]}"
        )
        comment = by_hand.comments.get(label)
        return line + f". {remark}" * bool(remark) + f"\n    {comment}" * bool(comment)

    lines = [f"Assignment {assignment.number}: {assignment.title}", report.student.name]
    if report.unmarked:
        lines += ["", f"NOT FINAL. Still to be marked: {', '.join(report.unmarked)}"]
    lines += ["", "Code", "", as_text(report.graded)]
    lines += [points("code", "Marked by your teacher.")] * ("code" in by_hand.marks)
    lines += ["", "Pencil questions", ""]
    questions = assignment.pencil(course.variant(report.student))
    for (label, mark), question in zip(report.pencil.items(), questions, strict=True):
        lines.append(points(label, "" if label in by_hand.marks else mark.comment))
        if report.points(label) not in (None, QUESTION_POINTS):
            lines.append(f"    {question.working} The answer is {show(*question.answer)}.")
    lines += ["", "Written part", "", *map(points, written_labels(assignment))]
    if not report.unmarked:
        lines += ["", f"In all: {report.total:g} of {sum(most.values())}"]
    return "\n".join(lines) + "\n"
