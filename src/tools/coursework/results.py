"""Writes marks for a person, for Gradescope and for a spreadsheet."""

import csv
import io
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader import Graded, Mark
from material import BUG, Assignment
from project import write_bytes


def total(marks: list[Mark]) -> str:
    earned, possible = sum(m.points for m in marks), sum(m.exercise.points for m in marks)
    return f"{earned} of {possible}"


def feedback(mark: Mark) -> str:
    if mark.verdict.status != "failed":
        return f"{mark.verdict.status.capitalize()}."
    explanation = "".join(
        c if c.isprintable() or c == "\n" else " "
        for c in mark.verdict.explanation + mark.verdict.own_words
    )
    return f"{explanation}Reread chapters/{mark.exercise.page}"


def likely_cause(mark: Mark) -> str:
    found = re.search(r"^Likely cause: (.*)", feedback(mark), re.MULTILINE)
    return found[1] if found else ""


def reason(mark: Mark) -> str:
    """The feedback in one line."""
    lines = [line for line in feedback(mark).splitlines() if not line.startswith("Check: ")]
    first = " ".join(lines[: 2 if "not compile" in lines[0] else 1])
    return f"{first} Likely cause: {cause}" if (cause := likely_cause(mark)) else first


def notes(graded: Graded) -> list[str]:
    return [f"Not graded: {why}" for why in graded.submission.puzzles] + graded.submission.remarks


def commonest_mistakes(everyone: Sequence[Graded]) -> list[str]:
    def kind(mark: Mark) -> str:
        first = reason(mark).partition(". ")[0]
        wrong = "not mended" if mark.exercise.id == BUG else "a wrong result of no known kind"
        other = wrong if "but should be" in first else first
        return f"{mark.exercise.id}: {likely_cause(mark) or other}".rstrip(".")

    counts = Counter(kind(mark) for each in everyone for mark in each.marks if not mark.points)
    return [f"{count:>5}  {text}" for text, count in counts.most_common(8)]


def as_text(graded: Graded) -> str:
    lines, marks = notes(graded), graded.marks
    failed = {mark.exercise.id for mark in marks if mark.verdict.status == "failed"}
    for mark in marks:
        points = f"{mark.points:>2}/{mark.exercise.points}"
        lines.append(f"{mark.exercise.id:<20}{mark.verdict.status:<13}{points}")
        if mark.verdict.status == "failed":
            lines.append(textwrap.indent(feedback(mark), "    "))
            if others := " and ".join(id for id in mark.exercise.uses if id in failed):
                lines.append(f"    This was checked with a correct {others} in place of yours.")
    return "\n".join([*lines, f"Total: {total(marks)}"] if marks else lines)


def as_gradescope(graded: Graded) -> dict[str, Any]:
    marks, output = graded.marks, "\n".join(notes(graded))
    if not marks:  # Gradescope requires a score or tests, and 0 of 0 cannot pass for a mark
        test = {"name": "Not graded", "score": 0, "max_score": 0, "status": "failed"}
        return {"output": output, "tests": [test | {"output": output}]}
    tests = [
        {
            "name": mark.exercise.id,
            "score": mark.points,
            "max_score": mark.exercise.points,
            "status": "passed" if mark.points else "failed",
            "output": feedback(mark),
        }
        for mark in marks
    ]
    score = sum(mark.points for mark in marks)
    return {"score": score, "output": output, "tests": tests}


def spreadsheet_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def table_bytes(rows: Sequence[Sequence[object]]) -> bytes:
    table = io.StringIO()
    csv.writer(table).writerow(rows[0])
    for row in rows[1:]:
        cells = [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row]
        csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    # Without the byte-order mark, Excel would misread accents.
    return table.getvalue().encode("utf-8-sig", errors="replace")


def write_table(file: Path, rows: Sequence[Sequence[object]]) -> None:
    write_bytes(file, table_bytes(rows))


def why_points_were_lost(graded: Graded) -> list[str]:
    return notes(graded) + [f"{m.exercise.id}: {reason(m)}" for m in graded.marks if not m.points]


def code_points(assignment: Assignment, graded: Graded) -> list[object]:
    return [mark.points for mark in graded.marks] or [""] * len(assignment.exercises)


def practice_table(
    assignment: Assignment, everyone: Sequence[tuple[Graded, str]]
) -> list[list[object]]:
    """Each submission comes with its platform's id, if it has one."""
    exercises, has_ids = assignment.exercises, any(id for _, id in everyone)
    rows: list[list[object]] = [["name", *(e.id for e in exercises), "total", "out_of", "notes"]]
    rows[0] += ["id"] * has_ids
    for each, id in everyone:
        earned = sum(mark.points for mark in each.marks) if each.marks else ""
        rows.append([each.submission.name, *code_points(assignment, each), earned])
        rows[-1] += [sum(e.points for e in exercises), " | ".join(why_points_were_lost(each))]
        rows[-1] += [id] * has_ids
    return rows
