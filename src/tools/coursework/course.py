"""A class that has been set an assignment: its secret, its students, and the variant of each."""

import hmac
import json
import re
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from material import Variant
from project import BookError, read, write
from roster import MOODLE, Person, letters

RECORD = "teacher/class.json"


def spellings(name: str) -> set[str]:
    """Canvas writes Ada King Lovelace as lovelaceadaking, so any word may come first."""
    words = [letters(word) for word in re.split(r"[\s,_]+", name)]
    return {"".join(words[first:] + words[:first]) for first in range(len(words))} - {""}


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

    def file_name(self, student: Person, ending: str) -> str:
        """With Moodle's ids, a name by which Moodle gives the file to its student."""
        name, key = (
            re.sub(r"[\W_]+", " ", text).strip()[:40] for text in (student.name, student.key)
        )
        if self.platform == MOODLE:
            return f"{name}_{key}_assignsubmission_file_{ending}"
        return "_".join([name, self.code(student), ending]).replace(" ", "-")

    def whose(self, person: Person, platform: str, answers: str) -> Person | None:
        """The student who handed something in: by id, address or name, or else by the sheet."""
        ids_agree = platform == self.platform or not (platform and self.platform)
        given = {text.casefold() for text in (person.email, person.name) if text}
        if person.id and platform == self.platform:
            return next((student for student in self.students if student.id == person.id), None)
        tests = [
            lambda s: {s.email.casefold(), s.id.casefold()} & given,
            lambda s: (
                ids_agree and s.id == person.id != "" and spellings(s.name) & spellings(person.name)
            ),
            lambda s: spellings(s.name) & spellings(person.name),
            lambda s: self.code(s) in f"{person.name} {answers}",
        ]
        for test in tests:
            if len(found := list(filter(test, self.students))) == 1:
                return found[0]
        return None

    def as_json(self) -> str:
        return json.dumps({"format": 1} | asdict(self), indent=1, ensure_ascii=False) + "\n"

    def save(self, folder: Path) -> None:
        (folder / RECORD).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write(folder / RECORD, self.as_json())


def load_course(folder: Path, assignment: int) -> Course:
    file = folder / RECORD
    if not file.is_file():
        raise BookError(f"{folder} has no {RECORD}; name a folder that handout --roster has made")
    try:
        stored = json.loads(read(file))
        if stored.pop("format") != 1:
            raise BookError(f"{file} is from a later version of Clearhead")
        people = [Person(**person) for person in stored["students"]]
        course = Course(stored["assignment"], stored["platform"], people, str(stored["secret"]))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BookError(f"{file} is damaged") from error
    if course.assignment != assignment:
        raise BookError(f"{folder} is for assignment {course.assignment}, and not {assignment}")
    return course
