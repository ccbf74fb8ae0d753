"""Sets and grades coursework. docs/teaching.md explains how."""

import argparse
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "book"))

from pinning import PROJECT, use_material_of
from project import BookError
from roster import HEADINGS
from tables import NeedsOpenpyxl

LACKS_OPENPYXL = 3  # scripts/teaching.sh then installs it, and starts us again
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")


def seed(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**63):
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 0 to 2^63")
    return int(text)


def heading(text: str) -> tuple[str, str]:
    kind, _, words = text.partition("=")
    if kind not in HEADINGS or not words:
        raise argparse.ArgumentTypeError(
            f"the form is KIND=TEXT, with one of {', '.join(HEADINGS)}"
        )
    return kind, words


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

    about = f"a roster's own heading for one of: {', '.join(HEADINGS)}"
    handout.add_argument(
        "--heading", metavar="KIND=TEXT", type=heading, action="append", default=[], help=about
    )

    grade = add("grade", "Grades one submission, or a class's.", "WORK", course)
    grade.add_argument("--json", metavar="F", type=Path, help="write Gradescope's results.json")
    about = "this machine holds nothing that matters, so students' code needs no confinement"
    grade.add_argument("--disposable", action="store_true", help=about)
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
        command.add_argument(
            "--build", type=Path, default=PROJECT / "build", help=argparse.SUPPRESS
        )
    commands.add_parser("blanks", description="Writes exercises/blank afresh.")
    plant = commands.add_parser("plant", description="Puts a fault into a copy of the project.")
    plant.add_argument("fault", help="the name of a planted bug or of a classic mistake")
    plant.add_argument("place", metavar="DIR", type=Path)
    return parser.parse_args()


def main() -> int:
    try:
        arguments = parse_arguments()
        folder = getattr(arguments, "marked", None)
        if folder:
            folder = arguments.place if arguments.command == "handout" else folder
            arguments.build = use_material_of(folder, arguments.build.resolve())
        from commands import run  # only now is it known whose material it is to import

        run(arguments)
    except NeedsOpenpyxl:
        print("Reading a workbook needs the Python package openpyxl.", file=sys.stderr)
        return LACKS_OPENPYXL
    except (BookError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
