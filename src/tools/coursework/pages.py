"""Makes a page of the book fit for a handout: no solutions, and no links to what it lacks."""

import posixpath
import re
from collections.abc import Container, Sequence
from dataclasses import replace

from directives import COMMENT, Directive, closing_directive, listing
from leaks import copies, quotes
from markdown_blocks import CODE_SPAN, LINK, Fence, Prose, is_external, split_blocks
from material import BUG, ROOT, Assignment, Exercise, Function
from project import Project

Secret = tuple[Exercise, Function]

# A handout has checks of its own, and none of the chapters' tests.
ABOUT_THE_TESTS = re.compile(r"^## What the tests pin down\n.*?(?=^## )", re.MULTILINE | re.DOTALL)
# Nor has it ./run exercise, for which it has the assignment itself.
WRITE_IT_YOURSELF = re.compile(r"^\*\*Write it yourself\.\*\*.*?\n\n", re.MULTILINE | re.DOTALL)


def note(secret: Secret, indent: str) -> str:
    exercise, function = secret
    if exercise.id == BUG:
        reason = f"it may hold the planted bug. Read it in `{function.path}`"
    else:
        reason = f"you write it in exercise `{exercise.id}`, in `{function.path}`"
    return f"{indent}> The code of `{function.name}` is left out here, because {reason}.\n"


def censor_listing(block: Fence, directive: Directive, secrets: Sequence[Secret]) -> str | None:
    """The listing's other functions and a note for each secret one, if it names any."""
    file, *names = directive.words
    hidden = {f.name: (exercise, f) for exercise, f in secrets if f.path == file}
    notes = [note(hidden[name], block.indent) for name in names if name in hidden]
    if not notes:
        return None
    if kept := [name for name in names if name not in hidden]:
        body = listing(Project(ROOT, ROOT), replace(directive, words=(file, *kept)))
        notes.append(str(replace(block, body=body)))
    return "\n".join(notes)


def censor_block(block: Fence, before: str, secrets: Sequence[Secret]) -> str:
    directive = closing_directive(before)
    if directive and directive.kind == "listing":
        return censor_listing(block, directive, secrets) or str(block)
    if block.language == "cpp":  # an answer or a wrong version, written into the page
        for secret in secrets:
            if copies(block.body, secret[1]):
                return note(secret, block.indent)
    return str(block)


def censor_prose(prose: str, assignment: Assignment) -> str:
    def censor(span: re.Match[str]) -> str:
        return "*(code left out)*" if quotes(span[2], assignment) else span[0]

    return CODE_SPAN.sub(censor, re.sub(COMMENT.pattern + "\n", "", prose, flags=re.MULTILINE))


def unlink(prose: str, page: str, present: Container[str]) -> str:
    def keep_or_unlink(link: re.Match[str]) -> str:
        name = link[3].partition("#")[0]
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page), name))
        lacking = path == "README.md" or path not in present  # the handout's README is the sheet
        is_link = name and not is_external(name) and (ROOT / path).exists()
        return link[2] if is_link and lacking else link[0]

    return LINK.sub(keep_or_unlink, prose)


def handout_page(assignment: Assignment, page: str, text: str, present: Container[str]) -> str:
    secrets = [(exercise, f) for exercise in assignment.exercises for f in exercise.functions]
    parts, before = [], ""
    for block in split_blocks(WRITE_IT_YOURSELF.sub("", ABOUT_THE_TESTS.sub("", text))):
        if isinstance(block, Prose):
            parts.append(unlink(censor_prose(block.text, assignment), page, present))
            before = block.text
        else:
            parts.append(censor_block(block, before, secrets))
            before = ""
    return "".join(parts)
