"""Reads a list of students, as Moodle, Canvas, Gradescope or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from archives import decode
from project import BookError

MOODLE, CANVAS, GRADESCOPE = "Moodle", "Canvas", "Gradescope"
LARGEST_TABLE = 10_000_000  # bytes
# Headings, in lower case and with only their letters. The first that is there is taken.
ID = "identifier id idnumber studentid studentnumber studentno sid userid sisuserid username number"
NAME = "fullname name studentname student"
GIVEN, FAMILY = "firstname givenname forename first", "lastname surname familyname last"
EMAIL = "emailaddress email mail sisloginid"

Row = tuple[int, dict[str, str]]  # with its line


@dataclass(frozen=True)
class Person:
    name: str
    id: str = ""
    email: str = ""

    @property
    def key(self) -> str:
        return (self.id or self.email or self.name).casefold()


def letters(text: str) -> str:
    """What two spellings of a name or a heading have in common."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def read_table(file: Path, wanted: set[str]) -> list[Row]:
    """The rows under the first line that has a wanted heading, by their headings' letters."""
    with file.open("rb") as stream:
        data = stream.read(LARGEST_TABLE + 1)
    if len(data) > LARGEST_TABLE:
        raise BookError(f"{file} is over the limit of {LARGEST_TABLE // 1_000_000} MB")
    if data.startswith((b"PK\3\4", b"\xd0\xcf")):
        raise BookError(f'{file} is a workbook; save it as "CSV UTF-8"')
    try:
        lines = io.StringIO(decode(data, "strict")).readlines()
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise BookError(f'{file}, line {line}: not UTF-8; save it as "CSV UTF-8"') from error

    def known(headings: list[str]) -> int:
        return sum(letters(heading) in wanted for heading in headings)

    try:
        starts = [(top, mark) for top in range(min(len(lines), 20)) for mark in ",;\t"]
        scores = [known(next(csv.reader([lines[top]], delimiter=mark), [])) for top, mark in starts]
        if not any(scores):
            return []
        top, mark = starts[scores.index(max(scores))]
        reader = csv.reader(lines[top:], delimiter=mark, skipinitialspace=True, strict=True)
        headings = list(map(letters, next(reader)))
        rows = []
        for row in reader:
            cells = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in row]
            if any(cells[len(headings) :]):
                raise BookError(f"{file}, line {top + reader.line_num}: more cells than headings")
            if any(cells) and list(map(letters, cells)) != headings:
                padded = cells + [""] * len(headings)
                rows.append((top + reader.line_num, dict(zip(headings, padded, strict=False))))
    except csv.Error as error:
        raise BookError(f"{file} is not a sound table: {error}") from error
    return rows


def person_in(row: dict[str, str], platform: str) -> Person:
    def cell(headings: str) -> str:
        return next((row[heading] for heading in headings.split() if heading in row), "")

    name = (
        f"{cell(GIVEN)} {cell(FAMILY) or cell('name')}"
        if cell(GIVEN)
        else cell(NAME) or cell(FAMILY)
    )
    id = re.sub(r"^\D+", "", cell(ID)) if platform == MOODLE else cell(ID)
    email = cell(EMAIL)
    return Person(
        name.strip() or email or id, id, email if "@" in email or platform != CANVAS else ""
    )


def read_roster(file: Path) -> tuple[str, list[Person]]:
    """The platform whose ids it has, if any, and the students."""
    rows = read_table(file, set(" ".join([ID, NAME, GIVEN, FAMILY, EMAIL]).split()))
    if not rows:
        raise BookError(f"{file} has no students under headings such as Name, ID or Email")
    first = rows[0][1]
    is_worksheet = re.fullmatch(r"Participant \d+", first.get("identifier", ""))
    is_gradebook = {"id", "section"} <= first.keys() and {"student", "sisloginid"} & first.keys()
    platform = MOODLE if is_worksheet else CANVAS if is_gradebook else ""
    people = [
        (line, person_in(row, platform))
        for line, row in rows
        if row.get("role", "student").lower() in ("student", "")
    ]
    if platform == CANVAS:  # which has rows for the points possible, and a student of its own
        people = [(line, p) for line, p in people if p.id and p.name != "Student, Test"]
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
