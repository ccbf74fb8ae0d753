"""Grades the code of one submission or of many, all for one practice variant."""

import itertools
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from destinations import has_contents
from exports import Export, Member, by_folders
from grader import Graded, Grader
from material import Variant
from project import BookError
from results import commonest_mistakes, practice_table, total, write_table
from submissions import read_submission


def with_progress(results: Iterable[Graded], count: int) -> Iterator[Graded]:
    start = time.monotonic()
    for done, graded in enumerate(results, start=1):
        outcome = total(graded.marks) if graded.marks else "no score"
        left = (time.monotonic() - start) * (count - done) / done
        name = "".join(filter(str.isprintable, graded.submission.name))
        print(f"[{done}/{count}] {name}: {outcome} (about {left:.0f} s to go)", file=sys.stderr)
        yield graded


def warn_of_strays(export: Export) -> None:
    for name in export.strays:
        print(f"warning: {name} belongs to no student, and is left out", file=sys.stderr)


def unused_name(place: Path) -> Path:
    """An earlier table may have had marks added to it, so it is never replaced unasked."""
    folder = place if place.is_dir() else place.parent
    names = (f"grades-{count}.csv" if count > 1 else "grades.csv" for count in itertools.count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def grade_one(grader: Grader, member: Member, variant: Variant) -> Graded:
    submission = read_submission(grader.assignment, member.person.name, member.entries)
    folders = [part.person.name for part in by_folders(member.entries).members]
    if len(folders) > 1 and "src" not in folders:
        submission.remarks.append(f"{', '.join(folders[:5])} were taken as one student's folders")
    [graded] = grader.grade([(submission, variant)])
    if not graded.marks:
        raise BookError(f"{submission.name} was not graded: {'; '.join(submission.puzzles)}")
    return graded


def grade_many(grader: Grader, export: Export, variant: Variant, table: Path) -> list[Graded]:
    """A new table grows with each student. An earlier one stays until the whole class is graded."""
    warn_of_strays(export)
    assignment, replacing = grader.assignment, has_contents(table)
    work, ids = [], {}
    for member in export.members:
        submission = read_submission(assignment, member.person.name, member.entries)
        submission.report.clear()  # which would hold its archive in memory
        work.append((submission, variant))
        ids[id(submission)] = member.person.id or member.person.email
    rows: list[tuple[Graded, str]] = []
    for graded in with_progress(grader.grade(work), len(work)):
        rows.append((graded, ids[id(graded.submission)]))
        if not replacing or len(rows) == len(work):
            write_table(table, practice_table(assignment, rows))
    everyone = [graded for graded, _ in rows]
    if mistakes := commonest_mistakes(everyone):
        print("The commonest mistakes:", *mistakes, sep="\n")
    for each in (graded.submission for graded in everyone if not graded.marks):
        print(f"{each.name} has no score: {'; '.join(each.puzzles)}")
    print(f"The grades of {len(rows)} submissions are in {table}")
    return everyone
