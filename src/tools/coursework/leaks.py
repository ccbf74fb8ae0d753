"""Recognises a solution in other text: as a copy under other names, or as a quotation."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache

from functions import reference_definition, signature
from listings import code_only
from markdown_blocks import CODE_SPAN, prose_of
from material import Assignment, Function

TOKEN = re.compile(r"\w+|::|[^\w\s]")
# Declarations, casts and checks of arguments are alike everywhere, and give nothing away.
BOILERPLATE = re.compile(
    r"\brequire\w*\([^;]*;|\bfor \(Size \w+ = 0;[^;]*;[^)]*\)|static_cast<\w+>|\b(const|std::)"
)
RUN = 5  # tokens in a row
SHARE = 0.65  # of a solution's runs, that a copy holds close together
FEWEST_RUNS = 12  # below this, only a whole solution counts
SHORTEST_QUOTATION = 8  # tokens

Run = tuple[str, ...]


def runs(code: str) -> list[Run]:
    """Every run of tokens, with all names made alike but those of the functions that are called."""
    tokens = TOKEN.findall(BOILERPLATE.sub("", re.sub("//.*", "", code)))
    shapes = [
        "_" if token.isidentifier() and after != "(" else token
        for token, after in zip(tokens, [*tokens[1:], ""], strict=False)
    ]
    return [tuple(shapes[first : first + RUN]) for first in range(len(shapes) - RUN + 1)]


@cache
def solution(function: Function) -> str:
    definition = "\n".join(code_only(reference_definition(function)))
    return definition[len(signature(definition)) + 1 : -1]


def likeness(text: list[Run], function: Function) -> float:
    """The largest share of the solution's runs in a stretch of the text twice its length."""
    own = runs(solution(function))
    wanted, width = set(own), 2 * len(own)
    near: Counter[Run] = Counter()
    best = 0
    for place, run in enumerate(text):
        if place >= width and text[place - width] in wanted:
            near -= Counter([text[place - width]])
        if run in wanted:
            near[run] += 1
            best = max(best, len(near))
    return best / len(wanted) if best >= min(len(wanted), FEWEST_RUNS) else 0


def copies(code: str, function: Function) -> bool:
    return likeness(runs(code), function) >= SHARE


def quotes(code: str, assignment: Assignment) -> bool:
    """Whether this is a telling piece of a solution, or holds the line that a bug replaces."""
    tokens = TOKEN.findall(code)
    pieces = ("".join(solution(function).split()) for function in assignment.unwritten)
    telling = len(tokens) >= SHORTEST_QUOTATION and any("".join(tokens) in p for p in pieces)
    return telling or any(bug.right in code for bug in assignment.bugs)


def find_leaks(assignment: Assignment, files: Mapping[str, bytes]) -> Iterator[str]:
    """What in a handout gives away an exercise, or shows the right line of a planted bug."""
    for path, data in files.items():
        if b"\0" in data or path.startswith("data/"):
            continue
        text = data.decode()
        shapes = runs(text)
        for function in assignment.unwritten:
            rest = text
            for pattern in function.patterns:
                rest = rest.replace(reference_definition(pattern), "")
            if (share := likeness(shapes if rest == text else runs(rest), function)) >= SHARE:
                yield f"{path} holds {share:.0%} of {function.name}"
        if path.endswith(".md"):
            for span in CODE_SPAN.finditer(prose_of(text)):
                if quotes(span[2], assignment):
                    yield f"{path} quotes {span[0]}"
            yield from (f"{path} shows {bug.right}" for bug in assignment.bugs if bug.right in text)
