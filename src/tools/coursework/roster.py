"""Reads a list of students, as Moodle, Canvas, Gradescope or a spreadsheet saves it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from project import BookError
from tables import heading_key, letters, read_table

MOODLE, CANVAS, GRADESCOPE = "Moodle", "Canvas", "Gradescope"
# In lower case and with only their letters. The first that is there is taken.
HEADINGS = {
    "id": "identifier id idnumber studentid studentnumber studentno sid userid sisuserid"
    " username number",
    "name": "fullname name studentname student",
    "first-name": "firstname givenname forename first",
    "last-name": "lastname surname familyname last",
    "email": "emailaddress email mail sisloginid",
    "group": "group groupname team",
}


@dataclass(frozen=True)
class Person:
    name: str
    id: str = ""
    email: str = ""
    group: str = ""
    first_key: str = ""  # what `key` was when they got their sheet, which outlasts a new id

    @property
    def key(self) -> str:
        return self.first_key or (self.id or self.email or self.name).casefold()


def words_of(name: str) -> list[str]:
    return [letters(word) for word in re.split(r"[\s,_]+", name) if letters(word)]


def spellings(name: str) -> set[str]:
    """Canvas writes Ada King Lovelace as lovelaceadaking, so any word may come first."""
    words = words_of(name)
    return {"".join(words[first:] + words[:first]) for first in range(len(words))}


def same_name(one: str, other: str) -> bool:
    return not spellings(one).isdisjoint(spellings(other))


def person_in(row: dict[str, str], platform: str, headings: Mapping[str, str]) -> Person:
    def cell(kind: str) -> str:
        return next((row[heading] for heading in headings[kind].split() if heading in row), "")

    given, family = cell("first-name"), cell("last-name")
    name = f"{given} {family or row.get('name', '')}" if given else cell("name") or family
    id = re.sub(r"^\D+", "", cell("id")) if platform == MOODLE else cell("id")
    email = cell("email") if "@" in cell("email") or platform != CANVAS else ""
    return Person(name.strip() or email or id, id, email, cell("group"))


def read_roster(file: Path, named: Mapping[str, str] | None = None) -> tuple[str, list[Person]]:
    """The platform whose ids it has, if any, and the students. `named` overrules HEADINGS."""
    own = {kind: heading_key(text) for kind, text in (named or {}).items()}
    headings = HEADINGS | own
    rows = read_table(file, set(" ".join(headings.values()).split()))
    if not rows:
        raise BookError(
            f"{file} has no students under headings such as Name, ID or Email;"
            " name other headings as in --heading name=Nom --heading id=Matricule"
        )
    first = rows[0][1]
    if missing := [kind for kind, heading in own.items() if heading not in first]:
        raise BookError(f"{file} has no column with the heading that was given for {missing[0]}")
    is_worksheet = re.fullmatch(r"Participant \d+", first.get("identifier", ""))
    is_gradebook = {"id", "section"} <= first.keys() and not {
        "student",
        "sisloginid",
        "lastname",
    }.isdisjoint(first)
    platform = MOODLE if is_worksheet else CANVAS if is_gradebook else ""
    people = [
        (line, person_in(row, platform, headings))
        for line, row in rows
        if row.get("role", "student").lower() in ("student", "")
    ]
    if platform == CANVAS:  # which has rows for the points possible, and a student of its own
        people = [(line, p) for line, p in people if p.id and not same_name(p.name, "Test Student")]
    has_ids = any(person.id or person.email for _, person in people)
    lines: dict[str, int] = {}
    for line, person in people:
        if not (person.id or person.email if has_ids else person.name):
            raise BookError(f"{file}, line {line}: this row has no id; give it one, or remove it")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", person.id):
            raise BookError(f"{file}, line {line}: a spreadsheet has rounded the id to {person.id}")
        if lines.setdefault(person.key, line) != line:
            raise BookError(f"{file}: lines {lines[person.key]} and {line} both have {person.key}")
    if not people:
        raise BookError(f"{file} has no students")
    return platform, [person for _, person in people]
