"""A made-up class for assignment 1, and the work that its students hand in."""

import csv
import re
from pathlib import Path

from support import FIRST, ROOT, WithScratch, solutions

# isort: split
from course import Course, load_course
from functions import with_fault
from roster import Person

MISTAKES = {fault.name: fault for fault in FIRST.faults}


def rows_of(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class WithClass(WithScratch):
    def set_class(self, names: list[str]) -> Course:
        rows = [f'Participant {i},"{name}",s{i}@example.org' for i, name in enumerate(names, 1)]
        return self.set_from("\n".join(["Identifier,Full name,Email address", *rows]))

    def set_from(self, roster: str) -> Course:
        self.folder: Path = self.scratch / "set"
        self.results = self.folder / "results"
        self.succeed(ROOT, "handout", 1, self.folder, "--roster", self.put("roster.csv", roster))
        self.course = load_course(self.folder, 1)
        return self.course

    def answers(self, student: Person, numbers_of: Person | None = None) -> str:
        """The student's sheet, with decimal commas, and with markup under the last question."""
        sheet = (self.folder / "sheets" / self.course.file_name(student, "answers.md")).read_text()
        questions = iter(FIRST.pencil(self.course.variant(numbers_of or student)))

        def answered(line: re.Match[str]) -> str:
            numbers = "; ".join(str(round(number, 3)) for number in next(questions).answer)
            return f"{line[0]} {numbers.replace('.', ',')}"

        return re.sub(r"^Answer \(.*\):", answered, sheet, flags=re.M) + "<script>bug()</script>\n"

    def work(self, student: Person, mistake: str = "") -> dict[str, str]:
        files = solutions(FIRST)
        if fault := MISTAKES.get(mistake):
            files[fault.function.path] = with_fault(files[fault.function.path], fault)
        return files | {"answers.md": self.answers(student)}

    def enter(self, student: Person, **cells: object) -> None:
        """Fills in by-hand.csv, and saves it with semicolons as a European spreadsheet does."""
        file = self.results / "by-hand.csv"
        text = file.read_text(encoding="utf-8-sig")
        rows = list(csv.DictReader(text.splitlines(), delimiter=";" if ";" in text else ","))
        for row in rows:
            row |= cells if self.course.code(student) in row["sheet"] else {}
        with file.open("w", encoding="utf-8", newline="") as table:
            writer = csv.DictWriter(table, {h: "" for row in rows for h in row}, delimiter=";")
            writer.writeheader()
            writer.writerows(rows)

    def totals(self) -> dict[str, float]:
        """So far, by name."""
        rows = rows_of(self.results / "marks.csv")
        return {row["name"]: float(row["total"]) for row in rows if row["total"]}

    def gradebook(self) -> dict[str, float]:
        return {
            row.get("Identifier") or row["ID"]: float(row.get("Grade") or row["Assignment 1"])
            for row in rows_of(self.results / "gradebook.csv")
            if row.get("Identifier") or row["ID"]
        }
