"""Marks a class that was set with a roster, and writes the folder of results."""

import copy
import hashlib
import io
import re
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from archives import Unreadable
from by_hand import ByHand, read_by_hand, to_fill_in
from claims import Rulings, shown_as
from course import Course
from exports import Export
from gradebook import Table, for_import, in_detail
from grader import Graded, Grader
from grading import with_progress
from gradings import Grading, load_gradings, require_none_forgotten, save_gradings
from marking_page import marking_page
from material import Assignment
from project import read, write, write_bytes
from reports import Report, feedback_text, make_report
from results import table_bytes, write_table
from roster import CANVAS, MOODLE, Person
from submissions import Submission, read_submission
from summary import summarise, to_look_at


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
    for number, text in enumerate(submission.answers.values(), start=1):  # whatever their headings
        names.append(f"files/{folder}/answers-{number}.txt")
        write(results / names[-1], text)
    # They hold their archive open, and a class's archives would not all fit in memory.
    submission.report = []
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


def sort_out(
    assignment: Assignment, course: Course, export: Export, results: Path
) -> tuple[dict[Person, Grading], list[str]]:
    """Each student's work, yet to be graded, and a line for each submission that is nobody's."""
    rulings = Rulings(course, results / "whose.csv")
    found: dict[Person, list[tuple[Person, Grading]]] = defaultdict(list)
    strangers = [f"{name}: a file that belongs to no submission" for name in export.strays]
    for member in export.members:
        submission = read_submission(assignment, member.person.name, member.entries)
        claim = rulings.claim(member.person, export.platform, " ".join(submission.answers.values()))
        if not claim.students:
            strangers.append(
                f"{shown_as(member.person)}: {claim.doubt}. Say whose it is in whose.csv"
            )
        for student in claim.students:
            own = copy.copy(submission)
            own.name, own.puzzles = course.label(student), list(submission.puzzles)
            own.doubts = submission.doubts + [claim.doubt] * bool(claim.doubt)
            files = keep_report(own, results, course.code(student))
            id = member.person.id if claim.has_own_id else ""
            found[student].append(
                (member.person, Grading(Graded(own, []), export.platform, id, files))
            )
    work = {}
    for student in filter(found.__contains__, course.students):
        *others, (last, work[student]) = found[student]
        for other, _ in others:
            both = f"{shown_as(other)} and {shown_as(last)} both seem to be theirs"
            work[student].graded.submission.puzzles.append(both)
            work[student].graded.submission.answers = {}
    return work, strangers


def platform_ids(course: Course, gradings: dict[str, Grading]) -> tuple[str, dict[Person, str]]:
    """The platform that the gradebook is for, and the ids that it knows the students by."""
    platform = next((each.platform for each in gradings.values() if each.platform), course.platform)
    ids = {
        student: each.id
        for student in course.students
        if (each := gradings.get(course.code(student))) and each.platform == platform and each.id
    }
    # The roster's ids will not do if it was another platform's, or another assignment's.
    is_current = platform == course.platform and all(s.id == id for s, id in ids.items())
    if is_current or platform not in (MOODLE, CANVAS):
        return platform, {student: student.id for student in course.students} | ids
    return platform, ids


def write_feedback(
    assignment: Assignment,
    course: Course,
    reports: list[Report],
    ids: dict[Person, str],
    results: Path,
) -> None:
    """The archive is for sending out, so it has only what is final."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for report in reports:
            student = report.student
            known = replace(student, id=ids.get(student, student.id), first_key=student.key)
            name, text = (
                course.file_name(known, "feedback.txt"),
                feedback_text(assignment, course, report),
            )
            write(results / "feedback" / name, text)
            if not report.unmarked:
                archive.writestr(name, text)
    write_bytes(results / "feedback.zip", packed.getvalue())


def mark_class(grader: Grader, course: Course, export: Export, folder: Path) -> list[Report]:
    """Adds the export's submissions to those that were graded before."""
    assignment, results = grader.assignment, folder / "results"
    by_hand = read_by_hand(assignment, course, results)
    gradings = load_gradings(assignment, results)
    before = {code: grading.total for code, grading in gradings.items()}
    work, strangers = sort_out(assignment, course, export, results)
    require_none_forgotten(course, results, set(map(course.code, work)))
    owners = {id(each.graded.submission): student for student, each in work.items()}
    jobs = [(each.graded.submission, course.variant(student)) for student, each in work.items()]
    for graded in with_progress(grader.grade(jobs), len(jobs)):
        student = owners[id(graded.submission)]
        gradings[course.code(student)] = replace(work[student], graded=graded)

    reports, changes = [], []
    for student in course.students:
        code = course.code(student)
        entered = by_hand.get(code, ByHand())
        on_paper = Submission(student.name, puzzles=["no submission was found"])
        if grading := gradings.get(code, Grading(Graded(on_paper, [])) if entered.marks else None):
            report = make_report(assignment, course, student, grading.graded)
            report.by_hand, report.files, grading.total = entered, grading.files, report.total
            reports.append(report)
            if before and before.get(code) != report.total:
                was, now = (
                    "none" if n is None else f"{n:g}" for n in (before.get(code), report.total)
                )
                changes.append(f"{course.label(student)}: from {was} to {now}")

    platform, ids = platform_ids(course, gradings)
    doubts = strangers + to_look_at(course, reports, ids)
    save_gradings(results, gradings)
    write_feedback(assignment, course, reports, ids, results)
    write(results / "marking.html", marking_page(assignment, course, reports, doubts))
    if by_hand.keys() != set(map(course.code, course.students)):
        replace_table(results / "by-hand.csv", to_fill_in(assignment, course, by_hand))
    replace_table(results / "marks.csv", in_detail(assignment, course, reports))
    replace_table(results / "gradebook.csv", for_import(assignment, platform, reports, ids))
    summarise(
        course,
        reports,
        doubts,
        changes,
        any("group" in line or "whose.csv" in line for line in doubts),
    )
    print(f"See {results}")
    return reports
