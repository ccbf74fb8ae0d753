"""Tells whose files are whose, in a platform's export or a folder of the teacher's own making."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from archives import (
    Entry,
    Unreadable,
    decode,
    for_a_class,
    is_packed,
    listing,
    opened,
    without_packing,
)
from material import Assignment
from project import BookError
from roster import CANVAS, GRADESCOPE, MOODLE, Person
from submissions import read_submission

# How each platform names a student's files. The groups are a name, an id and the file's own name.
NAMING = {
    MOODLE: re.compile(r"([^/]*?)_(\d+)_assignsubmission_[a-z]+_?/?(.+)", re.DOTALL),
    CANVAS: re.compile(
        r"([^/]*?)_(?:(?:LATE|late)_)?(\d+|(?:(?<=^anon_)|(?<=^anon_LATE_)|(?<=^LATE_anon_))[A-Za-z0-9]{5})_"
        r"(?:\d+_|(?=(?:text|link)\.html))(.+)"
    ),
}
METADATA = "submission_metadata.yml"
TEACHERS_OWN = (".csv", ".json", ".md")


@dataclass
class Member:
    person: Person
    entries: list[Entry]


@dataclass
class Export:
    platform: str = ""
    members: list[Member] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # files that belong to nobody


def yaml_text(scalar: str) -> str:
    if scalar.startswith('"'):
        try:
            return str(json.loads(scalar))
        except ValueError:
            return scalar.strip('"')
    return scalar[1:-1].replace("''", "'") if scalar.startswith("'") else scalar


def submitters(metadata: str) -> dict[str, list[Person]]:
    """Who handed in each folder. This reads only the lines of the YAML that say so."""
    people: dict[str, list[Person]] = {}
    for block in re.split(r"^(?=[^\s-])", metadata, flags=re.MULTILINE):
        listed = re.search(r"^  :submitters:\n((?:  [- ] .*\n?)*)", block, re.MULTILINE)
        folder = block.partition("\n")[0].removesuffix(":")
        for item in re.split(r"^  - ", listed[1], flags=re.MULTILINE)[1:] if listed else []:
            facts = {k: yaml_text(v.strip()) for k, v in re.findall(r":(\w+): (.*)", item)}
            person = Person(*(facts.get(key, "") for key in ("name", "sid", "email")))
            people.setdefault(folder, []).append(person)
    return people


def by_first_name(entries: list[Entry]) -> dict[str, list[Entry]]:
    bundles: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        bundles[entry.path.parts[0]].append(entry.below(1) if entry.path.parts[1:] else entry)
    return bundles


def from_gradescope(entries: list[Entry]) -> Export:
    bundles = by_first_name(entries)
    people = submitters(decode(bundles.pop(METADATA)[0].read()))
    members = [Member(p, bundles.get(folder, [])) for folder in people for p in people[folder]]
    return Export(GRADESCOPE, members, [name for name in bundles if name not in people])


def by_naming(platform: str, entries: list[Entry]) -> Export:
    members: dict[Person, Member] = {}
    strays = []
    for entry in entries:
        if named := NAMING[platform].fullmatch(str(entry.path)):
            person = Person(named[1].removeprefix("LATE_"), named[2])
            member = members.setdefault(
                person, Member(person, [])
            )  # a group may have a student's id
            member.entries.append(replace(entry, path=PurePosixPath(named[3])))
        elif entry.path.suffix.lower() not in TEACHERS_OWN or entry.path.parts[1:]:
            strays.append(entry.path.parts[0])
    return Export(platform, list(members.values()), list(dict.fromkeys(strays)))


def by_folders(entries: list[Entry]) -> Export:
    """Each folder or archive is a student's. A loose file cannot be told from the teacher's."""
    export = Export()
    for name, own in by_first_name(entries).items():
        is_loose = str(own[0].path) == name and len(own) == 1 and own[0] in entries
        if not is_loose or is_packed(name):
            export.members.append(Member(Person(without_packing(name)), own))
        elif not name.lower().endswith(TEACHERS_OWN):
            export.strays.append(name)
    return export


def read_export(entries: list[Entry]) -> Export:
    if any(str(entry.path) == METADATA for entry in entries):
        return from_gradescope(entries)
    for platform in NAMING:
        export = by_naming(platform, entries)
        if len(export.members) > len(export.strays):
            return export
    return by_folders(entries)


def unwrapped(entries: list[Entry]) -> list[Entry]:
    """Without the folders and archives that only hold everything else."""
    allowance = for_a_class()
    for _ in range(8):
        export = read_export(entries)
        if export.platform or len(export.members) != 1 or export.strays:
            break
        inner = export.members[0].entries
        if len(inner) == 1 and inner[0] in entries:
            try:
                inner = opened(inner[0], allowance)
            except Unreadable:
                break
        entries = inner
    return entries


def is_class(assignment: Assignment, export: Export, entries: list[Entry]) -> bool:
    """One student's folders hold different things, and two students' hold the same."""
    if export.platform:
        return len(export.members) > 1 or export.platform == GRADESCOPE
    own = {part for path in assignment.paths for part in PurePosixPath(path).parts}
    if len(export.members) < 2 or any(entry.path.parts[0] in own for entry in entries):
        return False
    seen: set[str] = set()
    for member in export.members:
        found = read_submission(assignment, "", member.entries)
        is_archive = len(member.entries) == 1 and is_packed(member.entries[0].path.name)
        if seen & found.sources.keys() or (is_archive and not found.sources and not found.report):
            return True
        seen |= found.sources.keys()
    return not seen


def read_work(assignment: Assignment, place: Path, whole_class: bool | None) -> Export | Member:
    """A class's work or one student's: as `whole_class` says, or else as it appears."""
    if not place.exists():
        raise BookError(f"there is no {place}")
    try:
        entries = listing(place)
        inner = unwrapped(entries)
        export = read_export(inner)
    except Unreadable as error:
        raise BookError(str(error)) from error
    if whole_class is not False and is_class(assignment, export, inner):
        return export
    if not whole_class:
        return Member(Person(without_packing(place.name)), entries)
    export = export if export.platform else read_export(entries)
    own = {part for path in assignment.paths for part in PurePosixPath(path).parts}
    if place.is_file() and not export.platform and not is_class(assignment, export, entries):
        return Export(members=[Member(Person(without_packing(place.name)), entries)])  # a late one
    if not export.members or any(member.person.name in own for member in export.members):
        raise BookError(f"{place} is not a folder of submissions")
    return export
