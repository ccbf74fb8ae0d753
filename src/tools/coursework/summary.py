"""What the teacher is told when a class has been marked."""

from collections.abc import Mapping, Sequence

from course import Course
from reports import Report
from results import commonest_mistakes
from roster import Person


def doubts_about(report: Report) -> list[str]:
    """Those that the teacher has not settled with a mark of their own."""
    submission, doubts = report.graded.submission, []
    if "code" not in report.by_hand.marks:
        doubts += [f"no score for the code: {why}" for why in submission.puzzles]
        broken = [
            m.exercise.id
            for m in report.graded.marks
            if m.verdict.explanation.startswith("It does not compile")
        ]
        doubts += [f"{', '.join(broken)} did not compile here"] * bool(broken)
    for label, mark in report.pencil.items():
        if report.points(label) is None:
            doubts.append(f"{label} needs reading ({mark.comment.rstrip('.')})")
    return doubts + submission.doubts


def to_look_at(course: Course, reports: Sequence[Report], ids: Mapping[Person, str]) -> list[str]:
    no_id = "the platform's id is not known; run handout again with the platform's own roster"
    lines = []
    for report in reports:
        if doubts := doubts_about(report) + [no_id] * (report.student not in ids):
            lines.append(f"{course.label(report.student)}: {'; '.join(doubts)}")
    return lines


def section(title: str, lines: Sequence[str]) -> None:
    if lines:
        print(f"\n{title}", *("  " + "".join(filter(str.isprintable, x)) for x in lines), sep="\n")


def summarise(
    course: Course,
    reports: Sequence[Report],
    doubts: list[str],
    changes: list[str],
    has_strangers: bool,
) -> None:
    mistakes = commonest_mistakes([report.graded for report in reports])
    for label in reports[0].pencil if reports else []:
        if wrong := sum(report.pencil[label].comment == "Wrong." for report in reports):
            mistakes.append(f"{wrong:>5}  {label}: a wrong answer")
    section("The commonest mistakes:", mistakes)
    section("Marks that changed:", changes)
    section("To look at:", doubts)
    present = {report.student for report in reports}
    title = "Not found, unless in a submission above:" if has_strangers else "Nothing handed in:"
    section(title, [course.label(student) for student in course.students if student not in present])
    final = sum(not report.unmarked for report in reports)
    print(f"\n{final} of {len(course.students)} students have a final mark.")
    if waiting := len(reports) - final:
        print(f"{waiting} wait for your marks in by-hand.csv, and are not in gradebook.csv yet.")
