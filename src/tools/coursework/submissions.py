"""Finds a student's exercise files, answers and report, however they were handed in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from archives import MEGABYTE, Entry, Unreadable, decode, expanded, is_packed
from functions import locate
from material import Assignment

LARGEST_FILE = 200_000  # bytes; the files of the library have a few thousand
LARGEST_REPORT = 20 * MEGABYTE
MOST_REPORT_FILES = 50
SOURCE_NAME = re.compile(r"\.(cpp|cc|cxx)(\.txt)?$", re.IGNORECASE)
ANSWERS_NAME = re.compile(r"(answer|sheet).*\.(md|txt)$|^(onlinetext|text)\.html$", re.IGNORECASE)
DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".jpg", ".jpeg", ".png")


@dataclass
class Submission:
    name: str
    sources: dict[str, str] = field(default_factory=dict)  # by their paths in the project
    remarks: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # each file that may hold them
    report: list[Entry] = field(default_factory=list)  # for a person to read
    puzzles: list[str] = field(default_factory=list)  # what forbids giving it any score
    doubts: list[str] = field(default_factory=list)  # what the teacher should look at all the same
    has_report: bool = False


def rank(name: PurePosixPath, path: str) -> tuple[bool, ...]:
    """Lower is better: loose before packed, then by path and by name."""
    packed = any(map(is_packed, name.parts))
    return packed, not name.match(path), name.name != PurePosixPath(path).name


def texts(entries: list[Entry], faults: list[str]) -> Iterator[tuple[PurePosixPath, str]]:
    for entry in entries:
        try:
            if entry.size > LARGEST_FILE:
                raise Unreadable(f"{entry.path} is over {LARGEST_FILE} bytes, and was not read")
            yield entry.path, decode(entry.read())
        except Unreadable as error:
            faults.append(str(error))


def versions(
    assignment: Assignment, path: str, found: list[Entry], faults: list[str]
) -> Iterator[tuple[PurePosixPath, str]]:
    """The files that are named like `path` and define one of its functions, the likeliest first."""
    functions = [function for function in assignment.functions if function.path == path]
    stem = PurePosixPath(path).stem
    named = [e for e in found if stem in e.path.name.lower() and SOURCE_NAME.search(e.path.name)]
    named.sort(key=lambda entry: (rank(entry.path, path), len(entry.path.parts)))
    for name, text in texts(named, faults):
        if name.match(path) or any(locate(text, function) for function in functions):
            yield name, text


def choose(submission: Submission, path: str, candidates: list[tuple[PurePosixPath, str]]) -> None:
    taken, source = candidates[0]
    submission.sources[path] = source
    rivals = [other for other, text in candidates if text != source]
    # One in a folder further down is an old copy. One beside it may be the newer, or another's.
    equals = [r for r in rivals if rank(r, path) == rank(taken, path)]
    if peers := [r for r in equals if taken.parent not in r.parent.parents]:
        submission.puzzles.append(f"{taken} and {peers[0]} differ, and either may be meant")
    elif rivals:
        submission.remarks.append(f"{taken} was graded, and not {', '.join(map(str, rivals[:3]))}")
        submission.doubts.append(submission.remarks[-1])
    elif taken.name != PurePosixPath(path).name:
        submission.remarks.append(f"{taken} was taken for {path}")


def report_files(found: list[Entry], remarks: list[str]) -> list[Entry]:
    kept: list[Entry] = []
    for entry in found:
        in_report = "report" in (part.lower() for part in entry.path.parts[:-1])
        is_project = not {"src", "chapters"}.isdisjoint(entry.path.parts)
        if not is_project and (in_report or entry.path.suffix.lower() in DOCUMENTS):
            if (
                len(kept) == MOST_REPORT_FILES
                or sum(e.size for e in kept) + entry.size > LARGEST_REPORT
            ):
                remarks.append(f"the report passes its limit at {entry.path}, and is cut there")
                break
            kept.append(entry)
    return kept


def read_submission(assignment: Assignment, name: str, entries: list[Entry]) -> Submission:
    submission = Submission(name)
    faults: list[str] = []
    found = expanded(entries, faults)
    for path in assignment.paths:
        if candidates := list(versions(assignment, path, found, faults)):
            choose(submission, path, candidates)
    answers = [entry for entry in found if ANSWERS_NAME.search(entry.path.name)]
    submission.answers = {str(file): text for file, text in texts(answers, submission.remarks)}
    submission.report = report_files(found, submission.remarks)
    submission.has_report = bool(submission.report)

    # What could not be read may be what is missing.
    is_whole = len(submission.sources) == len(assignment.paths)
    (submission.remarks if is_whole else submission.puzzles).extend(dict.fromkeys(faults))
    if not submission.sources and not submission.puzzles:
        seen = ", ".join(str(entry.path) for entry in found[:3]) or "no file at all"
        submission.puzzles.append(f"none of the assignment's source files is here; it has {seen}")
    return submission
