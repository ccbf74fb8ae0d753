"""The library's public names and their comments, as Doxygen reads them from the headers."""

import shutil
import subprocess
import tempfile
import xml.etree.ElementTree as xml
from collections import defaultdict
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from project import BookError, Project, read

TAGS = {"para": "p", "computeroutput": "code", "verbatim": "pre", "emphasis": "em"}


@dataclass(eq=False)
class Entry:
    """One name in one header, with all its overloads."""

    header: str  # such as src/clearhead/ops/mask.hpp
    name: str  # such as Mask::hide
    kind: str
    line: int
    owner: "Entry | None" = None  # the class of a member
    forms: list[tuple[str, str]] = field(default_factory=list)  # a declaration, and HTML about it

    @property
    def anchor(self) -> str:
        return "".join(
            c if c.isalnum() or c in "_." else f"-{ord(c):x}" for c in self.name.replace("::", ".")
        )

    @property
    def address(self) -> str:
        return f"{header_page(self.header)}#{self.anchor}"


def header_page(header: str) -> str:
    return f"api-{header.removeprefix('src/clearhead/').removesuffix('.hpp')}.html".replace(
        "/", "-"
    )


def text_of(element: xml.Element | None) -> str:
    text = "" if element is None else "".join(element.itertext())
    return text.replace("< ", "<").replace(" >", ">").strip()


def as_html(element: xml.Element) -> str:
    inside = escape(element.text or "")
    inside += "".join(as_html(child) + escape(child.tail or "") for child in element)
    tag = TAGS.get(element.tag)
    return f"<{tag}>{inside.rstrip()}</{tag}>" if tag else inside


def comment(element: xml.Element) -> str:
    parts = [*element.findall("briefdescription"), *element.findall("detaileddescription")]
    html = "".join(as_html(part).strip() for part in parts).replace("</p><p>", " ", 1)
    for value in element.findall("enumvalue"):
        if about := comment(value):
            html += about.replace("<p>", f"<p><code>{value.findtext('name')}</code>: ", 1)
    return html


def declaration(element: xml.Element, name: str) -> str:
    kind, of_type = element.get("kind"), text_of(element.find("type"))
    if kind in ("class", "struct"):
        bases = ", ".join(map(text_of, element.findall("basecompoundref")))
        return f"{kind} {name} : public {bases}" if bases else f"{kind} {name}"
    if kind == "enum":
        values = ", ".join(map(text_of, element.findall("enumvalue/name")))
        return f"enum class {name} {{ {values} }}"
    if kind == "typedef":
        return f"using {name} = {of_type}{text_of(element.find('argsstring'))}"
    template = ", ".join(
        f"{text_of(parameter.find('type'))} {parameter.findtext('declname', '')}".strip()
        for parameter in element.findall("templateparamlist/param")
    )
    words = [
        f"template <{template}>" if template else "",
        "static" if element.get("static") == "yes" else "",
        "virtual" if "virtual" in element.get("virt", "").replace("non-virtual", "") else "",
        of_type,
        name + text_of(element.find("argsstring")),
        text_of(element.find("initializer")) if kind == "variable" else "",
    ]
    return " ".join(filter(None, words))


class Api:
    def __init__(self, project: Project) -> None:
        self.headers: dict[str, str] = {}  # each one's own comment
        self.entries: dict[tuple[str, str], Entry] = {}  # by header and name
        self.named: dict[str, list[Entry]] = defaultdict(list)
        with tempfile.TemporaryDirectory() as folder:
            self.warnings = run_doxygen(project, folder)
            for file in sorted(Path(folder).glob("xml/*.xml")):
                for compound in xml.parse(file).findall("compounddef"):
                    self.read_compound(compound)
        self.members = {e.name.rpartition("::")[2] for e in self.entries.values() if e.owner}

    def read_compound(self, compound: xml.Element) -> None:
        kind = compound.get("kind")
        scope = compound.findtext("compoundname", "").removeprefix("clearhead").removeprefix("::")
        if kind == "file":
            self.headers[compound.findall("location")[0].attrib["file"]] = comment(compound)
        elif kind in ("class", "struct", "namespace") and compound.get("prot") != "private":
            owner = None if kind == "namespace" else self.add(compound, scope, None)
            for member in compound.findall("sectiondef/memberdef"):
                if member.get("prot") != "private" and member.get("kind") != "friend":
                    name = f"{scope}::{member.findtext('name')}".removeprefix("::")
                    self.add(member, name, owner)

    def add(self, element: xml.Element, name: str, owner: Entry | None) -> Entry:
        place = element.findall("location")[0].attrib
        entry = Entry(place["file"], name, element.attrib["kind"], int(place["line"]), owner)
        if self.entries.setdefault((entry.header, name), entry) is entry:
            self.named[name].append(entry)
        entry = self.entries[entry.header, name]
        entry.forms.append((declaration(element, name.rpartition("::")[2]), comment(element)))
        return entry

    def only(self, name: str) -> Entry | None:
        """The entry with this name, unless several headers have one."""
        found = self.named.get(name, [])
        return found[0] if len(found) == 1 else None

    def defined_in(self, file: str, name: str) -> Entry | None:
        """The entry for what a file of the library defines under this name, if that is public."""
        own = self.entries.get((str(Path(file).with_suffix(".hpp")), name))
        is_member = "::" in name and file.startswith("src/clearhead/")
        return own or (self.only(name) if is_member else None)


def run_doxygen(project: Project, folder: str) -> list[str]:
    """Returns its warnings."""
    if not shutil.which("doxygen"):
        raise BookError("Doxygen is missing; docs/web.md lists what the site needs")
    result = subprocess.run(
        ["doxygen", "-"],
        input=f'{read(project.root / "docs/site/Doxyfile")}OUTPUT_DIRECTORY = "{folder}"\n',
        cwd=project.root,
        capture_output=True,
        encoding="utf-8",
    )
    if result.returncode != 0:
        raise BookError(f"Doxygen failed: {result.stderr.strip()}")
    return result.stderr.splitlines()
