"""Finds and replaces a function's definition.

The book's finder relies on clang-format's layout. Students' files have any layout, and their
braces may not even match, so this one goes by the brackets.
"""

import re
import textwrap

from brackets import closing
from listings import code_only
from material import Fault, Function, reference
from project import BookError

BEFORE_BODY = re.compile(r"(?:\s|const\b|noexcept\b)*(?:->[^;{}]*)?\{")
ERROR_HEADER = '#include "clearhead/tensor/error.hpp"\n'


def closing_by_indent(code: str, start: int) -> int | None:
    """The place after the first brace that stands alone under the start of the definition."""
    line = code[code.rfind("\n", 0, start) + 1 : start]
    indent = line[: len(line) - len(line.lstrip())]
    brace = re.compile(rf"^{indent}\}}(?=\s*$)", re.MULTILINE).search(code, start)
    return brace.end() if brace else None


def definitions(source: str, name: str) -> list[slice]:
    """Each definition of this name, from the name to the closing brace."""
    code = "\n".join(code_only(source))
    balanced = code.count("{") == code.count("}")
    words = r"\s*".join(map(re.escape, re.findall(r"\w+|::|\S", name)))
    found = []
    for match in re.finditer(rf"(?<![\w:.]){words}\s*\(", code):
        after = closing(code, match.end() - 1)
        if after and (body := BEFORE_BODY.match(code, after)):
            end = None if balanced else closing_by_indent(code, match.start())
            if end := end or closing(code, body.end() - 1):
                found.append(slice(match.start(), end))
    return found


def signature(definition: str) -> str:
    return definition[: "\n".join(code_only(definition)).index("{")]


def reference_definition(function: Function) -> str:
    source = reference(function.path)
    found = definitions(source, function.name)
    if len(found) != 1:
        raise BookError(f"{function.path} has {len(found)} definitions of {function.name}, not 1")
    return source[found[0]]


def locate(source: str, function: Function) -> slice | None:
    """Of several overloads, the one with the reference's parameters."""
    wanted = signature(reference_definition(function)).split()
    found = definitions(source, function.name)
    return max(found, key=lambda span: signature(source[span]).split() == wanted, default=None)


def replaced(source: str, function: Function, definition: str) -> str:
    """The source with another definition of the function, if it has one."""
    span = locate(source, function)
    return source[: span.start] + definition + source[span.stop :] if span else source


def stub(function: Function, exercise: str, remark: str) -> str:
    """The definition with a hint and an error in place of its body."""
    words = " ".join(f"Exercise {exercise}. {function.hint}".split())
    parts = re.split(" (?=return taped)", words)  # a line to be copied stays whole
    lines = (line for part in parts for line in textwrap.wrap(part, 93, break_on_hyphens=False))
    hint = "\n".join(f"    // {line}" for line in lines)
    error = f'    fail("exercise {exercise} is not started{remark}");'
    return f"{signature(reference_definition(function))}{{\n{hint}\n{error}\n}}"


def with_stub(source: str, function: Function, exercise: str) -> str:
    if ERROR_HEADER not in source:
        last = list(re.finditer(r"^#include .*\n", source, re.MULTILINE))[-1]
        gap = "" if '"' in last[0] and last.start() > 0 else "\n"
        source = source[: last.end()] + gap + ERROR_HEADER + source[last.end() :]
    return replaced(source, function, stub(function, exercise, f": see {function.path}"))


def without_body(source: str, function: Function) -> str:
    """For the first function of that name, which would give an exercise away."""
    span = definitions(source, function.name)[0]
    error = f'    fail("{function.name} is left out of this handout");'
    quiet = '#pragma GCC diagnostic ignored "-Wunused-parameter"\n'
    line = source.rfind("\n", 0, span.start) + 1  # where its return type starts
    head = source[line : span.start] + signature(source[span])
    return f"{source[:line]}{quiet}{head}{{\n{error}\n}}{source[span.stop :]}"


def with_fault(source: str, fault: Fault) -> str:
    definition = reference_definition(fault.function)
    if definition.count(fault.right) != 1:
        raise BookError(
            f"to plant {fault.name}, {fault.function.name} in {fault.function.path} must hold"
            f" this exactly once: {fault.right}"
        )
    return replaced(source, fault.function, definition.replace(fault.right, fault.wrong))
