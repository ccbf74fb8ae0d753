"""Decides whose a submission is. Where that is in doubt, it is nobody's until the teacher says."""

import re
from dataclasses import dataclass
from pathlib import Path

from course import Course
from project import BookError
from results import write_table
from roster import MOODLE, Person, same_name, words_of
from tables import read_table

NAMELESS = ("anon", "participant")  # as Canvas and Moodle call everyone in blind marking


@dataclass
class Claim:
    students: list[Person]  # several for a group, and none if it is not known
    doubt: str = ""  # for the teacher to look at
    has_own_id: bool = True  # the export's id is the student's, and not a group's or a made-up one


def shown_as(person: Person) -> str:
    return f"{person.name} {person.id or person.email}".strip()


def whose(course: Course, person: Person, platform: str, answers: str) -> Claim:
    """An address settles it, and then a name. An id or a sheet may be another's: a group has ids
    of its own, Moodle gives new ones for each assignment, and a sheet can be borrowed."""
    students = course.students
    given = {text.casefold() for text in (person.email, "" if platform else person.name) if text}
    by_address = [s for s in students if {s.email.casefold(), s.id.casefold()} & given]
    by_name = [s for s in students if same_name(s.name, person.name)]
    ids_agree = platform == course.platform or not (course.platform or platform == MOODLE)
    by_id = [s for s in students if ids_agree and s.id == person.id != ""]
    by_sheet = [s for s in students if course.code(s) in answers]
    is_nameless = "".join(words_of(person.name)) in NAMELESS
    alike = [
        s
        for s in by_id
        if s.name == s.id
        or is_nameless
        or len(set(words_of(s.name)) & set(words_of(person.name))) > 1
    ]
    for found in (
        by_address,
        [s for s in students if not platform and course.code(s) in person.name],
        by_name,
        [s for s in by_name if s in by_id],
        [s for s in by_name if s in by_sheet],
        [] if by_name else alike,
    ):
        if len(found) == 1:
            return Claim(found)
    if by_name:
        return Claim([], f"{len(by_name)} students have this name")
    if members := [s for s in students if same_name(s.group, person.name)]:
        return Claim(members, has_own_id=False)
    if len(by_sheet) == 1 and (is_nameless or by_id == by_sheet):
        how = "its sheet alone" if is_nameless else "its id and its sheet; it may be a group's"
        return Claim(by_sheet, f"{shown_as(person)} was known by {how}", not is_nameless)
    sheets = " and ".join(map(course.label, by_sheet))
    return Claim([], "no student has this name" + f"; it has the sheet of {sheets}" * bool(sheets))


def student_called(course: Course, text: str, where: str) -> Person:
    found = [s for s in course.students if text.casefold() in (s.id.casefold(), s.email.casefold())]
    found = found or [s for s in course.students if same_name(s.name, text)]
    if len(found) != 1:
        raise BookError(f"{where}: {text} is not the id, address or name of exactly one student")
    return found[0]


class Rulings:
    """The table in which the teacher says whose a submission is."""

    def __init__(self, course: Course, file: Path) -> None:
        self.course, self.file = course, file
        rows = read_table(file, {"submission", "students"}) if file.exists() else []
        self.said = {
            row.get("submission", "").lstrip("'"): row.get("students", "").lstrip("'")
            for _, row in rows
        }

    def claim(self, person: Person, platform: str, answers: str) -> Claim:
        name = " ".join(shown_as(person).split())
        if said := self.said.get(name):
            texts = re.split(r" *[;+] *", said.strip("; "))
            students = [student_called(self.course, text, str(self.file)) for text in texts]
            return Claim(
                students, has_own_id=len(students) == 1 and platform != self.course.platform
            )
        claim = whose(self.course, person, platform, answers)
        if not claim.students and name not in self.said:
            self.said[name] = ""
            write_table(self.file, [["submission", "students"], *self.said.items()])
        return claim
