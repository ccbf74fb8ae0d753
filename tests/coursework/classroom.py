"""A made-up class for assignment 1, and the work that its students hand in."""

import re
from pathlib import Path

from support import FIRST, ROOT, WithScratch, solutions

# isort: split
from course import Course, load_course
from functions import with_fault
from roster import Person

MISTAKES = {fault.name: fault for fault in FIRST.faults}


class WithClass(WithScratch):
    def set_class(self, names: list[str]) -> Course:
        rows = [f'Participant {i},"{name}",s{i}@example.org' for i, name in enumerate(names, 1)]
        roster = self.put("roster.csv", "\n".join(["Identifier,Full name,Email address", *rows]))
        self.folder: Path = self.scratch / "set"
        self.succeed(ROOT, "handout", 1, self.folder, "--roster", roster)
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
