"""Sets an assignment for marks: one handout for all, a sheet for each, and the teacher's key."""

import shutil
from pathlib import Path

from course import RECORD, Course, load_course
from handout import handout_files, write_files
from material import Assignment
from project import BookError, write
from results import write_table
from roster import read_roster
from sheets import class_key, own_sheet


def enrol(assignment: Assignment, folder: Path, roster: Path) -> Course:
    """A folder that was set before keeps its secret and its students, and gains the new ones."""
    platform, people = read_roster(roster)
    if (folder / RECORD).exists():
        course = load_course(folder, assignment.number)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BookError(f"{folder} is not an empty folder; name a new one")
    else:
        course = Course(assignment.number, platform)
    known = {student.key for student in course.students}
    if known and (platform != course.platform or known.isdisjoint(p.key for p in people)):
        raise BookError(f"{roster} has none of the ids that {folder} was set with")
    course.students += [person for person in people if person.key not in known]
    return course


def set_class(assignment: Assignment, folder: Path, roster: Path) -> None:
    course = enrol(assignment, folder, roster)
    course.save(folder)
    if not (folder / "handout.zip").exists():
        write_files(
            handout_files(assignment, course.variant(course.students[0])), folder / "handout"
        )
        shutil.make_archive(str(folder / "handout"), "zip", folder, "handout")
    rows: list[list[object]] = [["name", "id", "email", "sheet"]]
    for student in course.students:
        name = course.file_name(student, "answers.md")
        write(folder / "sheets" / name, own_sheet(assignment, course, student))
        rows.append([student.name, student.id, student.email, f"sheets/{name}"])
    shutil.make_archive(str(folder / "sheets"), "zip", folder / "sheets")
    write_table(folder / "teacher/sheets.csv", rows)
    write(folder / "teacher/key.md", class_key(assignment, course))
    print(f"For everyone:      {folder / 'handout.zip'}")
    print(f"One for each:      {folder / 'sheets'}, which has {len(course.students)} sheets")
    print(f"For you alone:     {folder / 'teacher'}. Keep it: without it nothing can be marked")
