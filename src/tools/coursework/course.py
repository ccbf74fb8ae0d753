"""A class that has been set an assignment: its secret, its students, and the variant of each."""

import hmac
import json
import re
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from material import ROOT, Variant
from pinning import ARCHIVE, MATERIAL, RECORD, digest, files_in, pack
from project import BookError, read, write
from roster import MOODLE, Person


@dataclass
class Course:
    assignment: int
    platform: str  # whose ids the students have, if any
    students: list[Person] = field(default_factory=list)
    secret: str = field(default_factory=lambda: secrets.token_hex(32))

    def derive(self, purpose: str, student: Person | None = None) -> str:
        """No number of these gives away the secret, or any other of them."""
        message = json.dumps([self.assignment, purpose, student and student.key])
        return hmac.new(self.secret.encode(), message.encode(), "sha256").hexdigest()

    def variant(self, student: Person) -> Variant:
        """All share the bug, so that comparing two handouts shows nothing."""
        hidden, bug = self.derive("hidden", student)[:15], self.derive("bug")
        return Variant(self.derive("numbers", student), int(hidden, 16), int(bug, 16), marked=True)

    def code(self, student: Person) -> str:
        """What the student's sheet is known by."""
        return self.derive("code", student)[:10]

    def label(self, student: Person) -> str:
        """The name, and with it whatever tells it from a namesake's."""
        if sum(other.name == student.name for other in self.students) == 1:
            return student.name
        return f"{student.name} ({student.email or student.id})"

    def file_name(self, student: Person, ending: str) -> str:
        """With Moodle's ids, a name by which Moodle gives the file to its student."""
        name, id = (
            re.sub(r"[\W_]+", " ", text).strip()[:40] for text in (student.name, student.id)
        )
        if self.platform == MOODLE:
            return f"{name}_{id}_assignsubmission_file_{ending}"
        return "_".join([name, self.code(student), ending]).replace(" ", "-")

    def as_json(self) -> str:
        record = {"format": 2, "material": digest(files_in(ROOT, *MATERIAL))} | asdict(self)
        return json.dumps(record, indent=1, ensure_ascii=False) + "\n"

    def save(self, folder: Path) -> None:
        (folder / RECORD).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        pack(files_in(ROOT, *MATERIAL), folder / ARCHIVE)
        write(folder / RECORD, self.as_json())


def load_course(folder: Path, assignment: int) -> Course:
    file = folder / RECORD
    if not file.is_file():
        raise BookError(f"{folder} has no {RECORD}; name a folder that handout --roster has made")
    try:
        stored = json.loads(read(file))
        people = [Person(**person) for person in stored["students"]]
        course = Course(stored["assignment"], stored["platform"], people, str(stored["secret"]))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BookError(f"{file} is damaged") from error
    if course.assignment != assignment:
        raise BookError(f"{folder} is for assignment {course.assignment}, and not {assignment}")
    return course
