"""What each of the commands for coursework does."""

import argparse
import json
from pathlib import Path

from autograder import write_autograder
from blanks import write_blanks
from confinement import confinement_for
from course import load_course
from destinations import check_destinations
from exam import write_exam
from exports import Export, read_work
from functions import with_fault
from grader import Grader
from grading import grade_many, grade_one, unused_name
from handout import write_handout
from marking import mark_class
from material import Assignment, assignment_files, load_assignment, practice
from project import BookError, read, write
from results import as_gradescope, as_text
from setting import set_class
from toolchain import prepare_toolchain


def plant(name: str, folder: Path) -> None:
    """For tests/mutations/run. Prints which file it changed."""
    faults = {f.name: f for n in assignment_files() for f in load_assignment(n).faults}
    if name not in faults:
        raise BookError(f"there is no fault called {name}")
    path = faults[name].function.path
    write(folder / path, with_fault(read(folder / path), faults[name]))
    print(path)


def grade(assignment: Assignment, number: int, arguments: argparse.Namespace) -> None:
    check_destinations(arguments.json, arguments.csv)
    course = arguments.marked and load_course(arguments.marked, assignment.number)
    if course and (arguments.csv or arguments.one):
        raise BookError(
            "--class grades a whole class into its own folder, so takes no --csv or --one"
        )
    place, build = arguments.place.resolve(), arguments.build.resolve()
    whole_class = True if course or arguments.csv else False if arguments.one else None
    work = read_work(assignment, place, whole_class)
    private = [place, *([arguments.marked] if course else [])]
    confinement = confinement_for(arguments.disposable, private)
    grader = Grader(
        assignment, prepare_toolchain(assignment, build), build / "verdicts", confinement
    )
    results: object
    if isinstance(work, Export):
        if course:
            reports = mark_class(grader, course, work, arguments.marked)
            everyone = [report.graded for report in reports]
        else:
            everyone = grade_many(
                grader, work, practice(number), arguments.csv or unused_name(place)
            )
        results = [{"name": each.submission.name} | as_gradescope(each) for each in everyone]
    else:
        graded = grade_one(grader, work, practice(number))
        print(as_text(graded).encode(errors="replace").decode())
        results = as_gradescope(graded)
    if arguments.json:
        write(arguments.json, json.dumps(results, indent=2) + "\n")


def run(arguments: argparse.Namespace) -> None:
    if arguments.command == "blanks":
        return write_blanks()
    if arguments.command == "plant":
        return plant(arguments.fault, arguments.place)
    if arguments.command == "exam":
        numbers = dict.fromkeys(arguments.assignments or assignment_files())
        return write_exam(list(map(load_assignment, numbers)), arguments.seed, arguments.place)
    assignment = load_assignment(arguments.number)
    number = 1 if arguments.seed is None else arguments.seed
    if arguments.command == "grade":
        grade(assignment, number, arguments)
    elif arguments.command == "autograder":
        course = arguments.marked and load_course(arguments.marked, assignment.number)
        visibility = arguments.visibility or ("after_published" if course else "visible")
        write_autograder(assignment, arguments.place, course, number, visibility)
    elif not arguments.marked:
        key = write_handout(assignment, number, arguments.place, arguments.key)
        print(f"For the students: {arguments.place}\nFor you alone:    {key}")
        print("This is for practice, since anyone can make its key. For marks, use --roster.")
    elif arguments.key:
        raise BookError("with --roster, the key goes into DIR/teacher, so there is no --key")
    else:
        set_class(assignment, arguments.place, arguments.marked, dict(arguments.heading))
