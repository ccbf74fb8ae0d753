"""Sets and grades coursework. docs/teaching.md explains how."""

import argparse
import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "book"))

from autograder import write_autograder
from blanks import write_blanks
from course import load_course
from destinations import check_destinations
from exam import write_exam
from exports import Export, read_work
from functions import with_fault
from grader import Grader
from grading import grade_many, grade_one, unused_name
from handout import write_handout
from marking import mark_class
from material import ROOT, Assignment, assignment_files, load_assignment, practice
from project import BookError, read, write
from results import as_gradescope, as_text
from setting import set_class
from toolchain import prepare_toolchain

VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")


def seed(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**63):
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 0 to 2^63")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    def add(
        name: str, about: str, place: str, marked: tuple[str, str, str]
    ) -> argparse.ArgumentParser:
        command = commands.add_parser(name, description=about)
        command.add_argument("number", metavar="N", type=int, help="the assignment")
        command.add_argument("place", metavar=place, type=Path)
        kind = command.add_mutually_exclusive_group()
        kind.add_argument(
            "--seed", metavar="S", type=seed, help="a variant for practice (default: 1)"
        )
        kind.add_argument(marked[0], metavar=marked[1], dest="marked", type=Path, help=marked[2])
        return command

    roster = ("--roster", "F", "set it for marks, for the students in this table")
    course = ("--class", "DIR", "the folder that handout --roster made")
    handout = add("handout", "Writes a handout.", "DIR", roster)
    handout.add_argument("--key", metavar="F", type=Path, help="default: DIR-key-S.md, beside DIR")

    grade = add("grade", "Grades one submission, or a class's.", "WORK", course)
    grade.add_argument("--json", metavar="F", type=Path, help="write Gradescope's results.json")
    layout = grade.add_mutually_exclusive_group()
    layout.add_argument(
        "--csv", metavar="F", type=Path, help="for a class; default: WORK/grades.csv"
    )
    layout.add_argument(
        "--one", action="store_true", help="WORK is one student's, however it looks"
    )

    autograder = add("autograder", "Writes an autograder for Gradescope.", "FILE.zip", course)
    about = "when students see their marks (default: after_published with --class, or else visible)"
    autograder.add_argument("--visibility", choices=VISIBILITIES, help=about)

    exam = commands.add_parser(
        "exam", description="Writes a paper of pencil questions, and its key."
    )
    exam.add_argument("place", metavar="DIR", type=Path)
    exam.add_argument("--assignments", metavar="N", type=int, nargs="+", help="default: all")
    exam.add_argument("--seed", metavar="S", type=seed, help="for a paper that anyone can make")

    for command in (handout, grade, autograder, exam):
        command.add_argument("--build", type=Path, default=ROOT / "build", help=argparse.SUPPRESS)
    commands.add_parser("blanks", description="Writes exercises/blank afresh.")
    plant = commands.add_parser("plant", description="Puts a fault into a copy of the project.")
    plant.add_argument("fault", help="the name of a planted bug or of a classic mistake")
    plant.add_argument("place", metavar="DIR", type=Path)
    return parser.parse_args()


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
    grader = Grader(assignment, prepare_toolchain(assignment, build), build / "verdicts")
    results: object
    if isinstance(work, Export):
        if course:
            reports = mark_class(grader, course, work, arguments.marked / "results")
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
        set_class(assignment, arguments.place, arguments.marked)


def main() -> int:
    try:
        run(parse_arguments())
    except (BookError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
