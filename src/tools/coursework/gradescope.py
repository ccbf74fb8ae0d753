"""What runs on Gradescope: `prepare` while its image is built, and `grade` for each submission."""

import json
import os
import pickle
import sys
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "book"))

from archives import listing
from claims import whose
from confinement import Confinement
from course import Course, load_course
from grader import Graded, Grader
from material import QUESTION_POINTS, ROOT, Assignment, load_assignment, practice
from pinning import RECORD
from project import read
from reports import make_report
from results import as_gradescope, notes
from roster import GRADESCOPE, Person
from submissions import read_submission
from toolchain import prepare_toolchain

TOOLCHAIN = ROOT / "build/toolchain.pickle"  # so that grading never runs CMake
NOBODY = 65534


def submitter() -> Person:
    user = json.loads(read(ROOT.parent / "submission_metadata.json")).get("users") or [{}]
    return Person(*(str(user[0].get(key) or "") for key in ("name", "sid", "email")))


def results(
    assignment: Assignment, settings: dict[str, Any], course: Course | None
) -> dict[str, Any]:
    """Without a score if none can be given, and then with the reason where the student sees it."""
    submission = read_submission(assignment, "", listing(ROOT.parent / "submission"))
    student, variant = None, practice(settings["seed"])
    if course:
        found_as = whose(
            course, submitter(), GRADESCOPE, " ".join(submission.answers.values())
        ).students
        if len(found_as) != 1:
            submission.puzzles.append(
                "your name and address are not on the roster; tell your teacher"
            )
            return as_gradescope(Graded(submission, []))
        [student] = found_as
        variant = course.variant(student)
    if os.geteuid() == 0:  # the student's code must not read the secret, or write the results
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    grader = Grader(assignment, pickle.loads(TOOLCHAIN.read_bytes()), None, Confinement())
    [graded] = grader.grade([(submission, variant)])
    found = as_gradescope(graded)
    if not graded.marks:
        return found
    if course and student:
        for label, mark in make_report(assignment, course, student, graded).pencil.items():
            test = {"name": label, "max_score": QUESTION_POINTS, "output": mark.comment}
            if mark.points is None:
                submission.remarks.append(f"{label} cannot be marked. {mark.comment}")
            else:
                test["score"] = mark.points
                found["score"] += mark.points
            found["tests"].append(test)
    received = [f"Received: {', '.join(submission.sources)}", *notes(graded)]
    found["tests"].append(
        {"name": "Your files", "output": "\n".join(received), "visibility": "visible"}
    )
    return found | {"output": "", "visibility": settings["visibility"]}


def main() -> int:
    settings = json.loads(read(ROOT / "settings.json"))
    assignment = load_assignment(settings["assignment"])
    if sys.argv[1:] == ["prepare"]:
        TOOLCHAIN.parent.mkdir(exist_ok=True)
        TOOLCHAIN.write_bytes(pickle.dumps(prepare_toolchain(assignment, TOOLCHAIN.parent)))
        return 0
    course = load_course(ROOT, assignment.number) if (ROOT / RECORD).exists() else None
    with (ROOT.parent / "results/results.json").open("w") as file:
        found = results(assignment, settings, course)
        json.dump(found, file, indent=2)
    print(found["output"])
    return 0


if __name__ == "__main__":
    sys.exit(main())
