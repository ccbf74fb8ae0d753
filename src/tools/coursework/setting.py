"""Sets an assignment for marks: one handout for all, a sheet for each, and the teacher's key."""

import shutil
from dataclasses import replace
from pathlib import Path

from course import Course, load_course
from handout import handout_files, write_files
from material import ROOT, Assignment
from pinning import PROJECT, RECORD
from project import BookError, write, write_bytes
from results import write_table
from roster import MOODLE, Person, read_roster, same_name
from sheets import class_key, own_sheet


def same_student(
    person: Person, people: list[Person], course: Course, ids_last: bool
) -> Person | None:
    """Moodle has new ids for each assignment, and a spreadsheet drops an id's leading zeros."""
    alone = sum(same_name(other.name, person.name) for other in people) == 1
    taken = {other.id for other in people}
    tests = [
        lambda s: s.email.casefold() == person.email.casefold() != "",
        lambda s: (
            not ids_last
            and alone
            and same_name(s.name, person.name)
            and not (s.email and person.email)
        ),
        lambda s: (
            s.id.casefold() == person.id.casefold() != ""
            and (ids_last or same_name(s.name, person.name))
        ),
        lambda s: (
            s.id not in taken and s.id.lstrip("0") == person.id.lstrip("0") != "" and ids_last
        ),
        lambda s: s.key == person.key and not s.id,
    ]
    return next(
        (found[0] for test in tests if len(found := list(filter(test, course.students))) == 1), None
    )


def enrol(assignment: Assignment, folder: Path, roster: Path, headings: dict[str, str]) -> Course:
    """A folder that was set before keeps its secret and its students, and gains the new ones."""
    platform, people = read_roster(roster, headings)
    if (folder / RECORD).exists():
        course = load_course(folder, assignment.number)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BookError(f"{folder} is not an empty folder; name a new one")
    else:
        course = Course(assignment.number, platform)
    ids_last = platform == course.platform != MOODLE
    known = {person: same_student(person, people, course, ids_last) for person in people}
    found = [student for student in known.values() if student]
    if course.students and not found:
        raise BookError(f"{roster} has none of the students that {folder} was set for")
    if len(set(found)) < len(found):
        raise BookError(f"two rows of {roster} seem to be one student of {folder}")
    keys = {student.key for student in course.students}
    for person, student in known.items():
        if student is None:
            course.students.append(
                replace(person, first_key=f"{person.key} again") if person.key in keys else person
            )
        else:
            id = person.id if platform and not ids_last else student.id
            now = replace(
                student, id=id, group=person.group or student.group, first_key=student.key
            )
            course.students[course.students.index(student)] = now
    course.platform = platform or course.platform
    return course


def write_sheets(assignment: Assignment, course: Course, folder: Path) -> None:
    """A sheet that has been handed out keeps its text. Only its name follows a new id."""
    earlier = {file: file.read_bytes() for file in folder.glob("*answers.md")}
    sheets = {}
    for student in course.students:
        own = [file for file, text in earlier.items() if course.code(student).encode() in text]
        text = earlier[own[0]] if own else own_sheet(assignment, course, student).encode()
        sheets[folder / course.file_name(student, "answers.md")] = text
    for file, text in sheets.items():
        write_bytes(file, text)
    for file, text in earlier.items():
        if file not in sheets and text in sheets.values():
            file.unlink()


def set_class(assignment: Assignment, folder: Path, roster: Path, headings: dict[str, str]) -> None:
    course = enrol(assignment, folder, roster, headings)
    course.save(folder)
    if not (folder / "handout.zip").exists() and ROOT == PROJECT:  # which has the chapters
        write_files(
            handout_files(assignment, course.variant(course.students[0])), folder / "handout"
        )
        shutil.make_archive(str(folder / "handout"), "zip", folder, "handout")
    write_sheets(assignment, course, folder / "sheets")
    rows: list[list[object]] = [["name", "id", "email", "sheet"]]
    for student in course.students:
        name = course.file_name(student, "answers.md")
        rows.append([student.name, student.id, student.email, f"sheets/{name}"])
    shutil.make_archive(str(folder / "sheets"), "zip", folder / "sheets")
    write_table(folder / "teacher/sheets.csv", rows)
    write(folder / "teacher/key.md", class_key(assignment, course))
    print(f"For everyone:      {folder / 'handout.zip'}")
    print(f"One for each:      {folder / 'sheets'}, which has {len(course.students)} sheets")
    print(f"For you alone:     {folder / 'teacher'}. Keep it: without it nothing can be marked")
