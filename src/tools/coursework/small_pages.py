"""Pages that need no other file, for the little Markdown that questions and rubrics have."""

import re
from html import escape

from sheets import fill


def inline(text: str) -> str:
    def formula(tex: str) -> str:
        tex = re.sub(r"_(?:\\text\{(\w+)\}|(\w))", r"<sub>\1\2</sub>", tex)
        return re.sub(r"(?<![<\w/])([a-zA-Z]{1,2})\b(?!</sub>)", r"<i>\1</i>", tex)

    def convert(part: re.Match[str]) -> str:
        code, maths, strong, emphasis = part.groups()
        if code or maths:
            return f"<code>{code}</code>" if code else formula(maths)
        return f"<strong>{strong}</strong>" if strong else f"<em>{emphasis}</em>"

    return re.sub(
        r"`([^`]+)`|\$([^$]+)\$|\*\*(.+?)\*\*|\*(\w+)\*", convert, escape(text, quote=False)
    )


def rubric_table(rubric: str, label: str) -> str:
    rows = [
        row.strip("|").split("|") for row in rubric.splitlines() if row.startswith(f"| {label}")
    ]
    cells = "".join("<tr>" + "".join(f"<td>{inline(cell)}" for cell in row) for row in rows)
    return f"<table><tr><th>Rubric<th>Points<th>For full marks{cells}</table>"


def page(title: str, body: str) -> str:
    return fill("page.html", title=escape(title), body=body)
