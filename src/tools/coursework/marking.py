"""Marks a class that was set with a roster, and writes the folder of results."""

import hashlib
import io
import re
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from archives import Unreadable
from course import Course
from exports import Export
from gradebook import Table, for_import, in_detail, read_by_hand, to_fill_in
from grader import Grader
from grading import warn_of_strays, with_progress
from marking_page import marking_page
from project import read, write, write_bytes
from reports import Report, feedback_text, make_report, most_points
from results import commonest_mistakes, table_bytes, write_table
from roster import Person
from submissions import Submission, read_submission


def keep_report(submission: Submission, results: Path, folder: str) -> list[str]:
    """Copies its files under names of our own making, which cannot lead out of the folder."""
    names = []
    for number, entry in enumerate(submission.report, start=1):
        name = f"files/{folder}/{number}-{re.sub(r'[^A-Za-z0-9.]+', '-', entry.path.name)[-80:]}"
        try:
            write_bytes(results / name, entry.read())
            names.append(name)
        except Unreadable as error:
            submission.remarks.append(str(error))
    # They hold their archive open, and a class's archives would not all fit in memory.
    submission.report = [replace(entry, open=io.BytesIO) for entry in submission.report]
    return names


def replace_table(file: Path, rows: Table) -> None:
    """A table that has been changed since we wrote it is set aside, and not lost."""
    receipt = file.with_name(f".{file.name}.sha256")
    if file.exists():
        found = hashlib.sha256(file.read_bytes()).hexdigest()
        if not receipt.exists() or read(receipt) != found:
            kept = file.rename(file.with_stem(f"{file.stem}-edited-{found[:6]}"))
            print(f"{file.name} had been edited, and is now {kept.name}")
    write_table(file, rows)
    write(receipt, hashlib.sha256(table_bytes(rows)).hexdigest())


def summarise(grader: Grader, course: Course, reports: list[Report], strangers: list[str]) -> None:
    def section(title: str, lines: list[str]) -> None:
        if lines:
            print(f"\n{title}", *lines, sep="\n")

    def named(report: Report, what: list[str]) -> list[str]:
        return [f"  {report.student.name}: {'; '.join(what)}"] if what else []

    mistakes = commonest_mistakes([report.graded for report in reports])
    for label in reports[0].pencil if reports else []:
        if wrong := sum(report.pencil[label].comment == "Wrong." for report in reports):
            mistakes.append(f"{wrong:>5}  {label}: a wrong answer")
    section("The commonest mistakes:", mistakes)
    section("Not on the roster, and not graded:", [f"  {name}" for name in strangers])
    unscored = [r for r in reports if r.total is None]
    section("No score:", [line for r in unscored for line in named(r, r.graded.submission.puzzles)])
    doubts = []
    for report in (report for report in reports if report.total is not None):
        unread = [
            f"{label} needs reading" for label in report.pencil if report.points(label) is None
        ]
        doubts += named(
            report, unread + [x for x in report.graded.submission.remarks if "sheet" in x]
        )
    section("To look at:", doubts)
    absent = set(course.students) - {report.student for report in reports}
    section("Nothing handed in:", [f"  {s.name}" for s in course.students if s in absent])
    written = [label for label in most_points(grader.assignment) if label.startswith("W")]
    if waiting := sum(r.points(label) is None for r in reports for label in written):
        print(f"\n{waiting} written answers have no mark yet, and count as 0 until they do.")


def mark_class(grader: Grader, course: Course, export: Export, results: Path) -> list[Report]:
    assignment, marks_file = grader.assignment, results / "by-hand.csv"
    by_hand = read_by_hand(assignment, course, marks_file) if marks_file.exists() else {}
    warn_of_strays(export)
    claims: dict[Person, list[tuple[Person, Submission]]] = defaultdict(list)
    files, strangers = {}, []
    for member in export.members:
        submission = read_submission(assignment, member.person.name, member.entries)
        student = course.whose(
            member.person, export.platform, " ".join(submission.answers.values())
        )
        if student is None:
            strangers.append(f"{member.person.name} {member.person.id}".strip())
        else:
            files[student] = keep_report(submission, results, course.code(student))
            claims[student].append((member.person, submission))

    owners = {}
    for student in filter(claims.__contains__, course.students):
        *others, (person, submission) = claims[student]
        submission.puzzles += [f"{other.name} seems to be theirs too" for other, _ in others]
        submission.name = student.name
        owners[id(submission)] = student, person, submission
    work = [(submission, course.variant(student)) for student, _, submission in owners.values()]
    reports = []
    for graded in with_progress(grader.grade(work), len(work)):
        student, person, _ = owners[id(graded.submission)]
        report = make_report(
            assignment, course, student, person if export.platform else student, graded
        )
        report.by_hand, report.files = by_hand.get(course.code(student), {}), files[student]
        reports.append(report)
    reports.sort(key=lambda report: course.students.index(report.student))

    for report in reports:
        name = course.file_name(report.student, "feedback.txt")
        write(results / "feedback" / name, feedback_text(assignment, course, report))
    if reports:
        shutil.make_archive(str(results / "feedback"), "zip", results / "feedback")
    write(results / "marking.html", marking_page(assignment, course, reports))
    if by_hand.keys() != set(map(course.code, course.students)):
        replace_table(marks_file, to_fill_in(assignment, course, by_hand))
    replace_table(results / "marks.csv", in_detail(assignment, course, reports))
    platform = export.platform or course.platform
    replace_table(results / "gradebook.csv", for_import(assignment, platform, reports))
    summarise(grader, course, reports, strangers)
    scored = sum(report.total is not None for report in reports)
    print(f"\n{scored} of {len(course.students)} students have a score. See {results}")
    return reports
