"""Reads a student's answers.md, and marks the numbers in it."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from material import QUESTION_POINTS, Question

HEADING = re.compile(
    r"^(?:#[#* ]*(?:[^\W\d]+[:.]? ){0,2}|[* ]*)([PW]) ?(\d)\b[.:*) ]*(?:\(\d+ points\)[.*]*)?",
    re.MULTILINE | re.IGNORECASE,
)
ANSWER = re.compile(
    r"^[*_> ]*(?:final )?answers?\b(?: *\([^)\n]*\))?[*_ ]*[:=]", re.MULTILINE | re.I
)
TOLERANCE = 0.002  # of a number under 1, or else as a share of it. A count must be exact
NEAR_MISS = 0.02  # in the same way. Rounding on the way could explain it, so a person decides
SPACED_DASH = re.compile(r"(?<=\d)(?: +[-−–—] +|[-−–—])(?=\.?\d)")


@dataclass(frozen=True)
class PencilMark:
    points: int | None  # None if a person has to read it
    comment: str


def page_text(page: str) -> str:
    """What was typed into a platform's text box."""
    page = re.sub(r"<(head|script|style)\b.*?</\1>", "", page, flags=re.DOTALL | re.IGNORECASE)
    page = re.sub(r"<br\b[^<>]*>|</(p|div|li|h\d|pre)>", "\n", page, flags=re.IGNORECASE)
    return html.unescape(re.sub(r"<[^<>]*>", "", page)).replace("\xa0", " ")


def label_of(heading: re.Match[str]) -> str:
    return heading[1].upper() + heading[2]


def own_words(text: str, sheet: str) -> dict[str, str]:
    """What stands under each heading, but for the lines that the sheet came with."""
    given = {line.strip() for line in sheet.splitlines() if not ANSWER.match(line)}
    # In a text that has Markdown's headings, a line that only starts with P1 is part of an answer.
    marks = list(HEADING.finditer(text))
    marks = [mark for mark in marks if mark[0].startswith("#")] or marks
    found: dict[str, str] = {}
    for mark, end in zip(marks, [*(later.start() for later in marks[1:]), len(text)], strict=False):
        lines = text[mark.end() : end].splitlines()
        kept = "\n".join(line for line in lines if line.strip() not in given - {""}).strip()
        if ANSWER.sub("", kept).strip("* \n"):
            found[label_of(mark)] = f"{found.get(label_of(mark), '')}\n{kept}".strip()
    return found


def read_answers(files: dict[str, str], sheet: str) -> tuple[dict[str, str], list[str], set[str]]:
    """Each question's answer, from whichever file has one, the questions that have two, and those
    whose heading was found."""
    answers: dict[str, str] = {}
    twice = []
    headed: set[str] = set()
    for name, text in files.items():
        text = page_text(text) if name.lower().endswith(".html") else text
        headed.update(map(label_of, HEADING.finditer(text)))
        for label, answer in own_words(text, sheet).items():
            if answers.setdefault(label, answer).split() != answer.split():
                answers[label] += f"\n\n[And in {name}:]\n{answer}"
                twice.append(label)
    return answers, twice, headed


def readings(text: str) -> Iterator[list[float]]:
    """The numbers in the text, with a point or a comma as the decimal mark, and with or without
    marks between thousands. The question says how many there are, which settles it."""
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text))
    text = re.sub(r"^ *[-*] +", "", text, flags=re.MULTILINE)  # a list's bullets
    text = re.sub(r"\b[^\W\d]+[_^]?\{?\d+\}?", " ", text)  # names such as z1 or w_2
    for point, gap in ((r"\.", ""), (",", ""), (r"\.", "[,' ]"), (",", "[.' ]")):
        whole = rf"[1-9]\d{{0,2}}(?:{gap}\d{{3}})+(?!\d)|\d+" if gap else r"\d+"
        number = rf"(-?) ?(?:({whole})(?:{point}(\d+))?|(?<![\d)\]])\.(\d+))([eE][-+]?\d{{1,2}})?"
        number += r"(?: ?/ ?([1-9]\d{0,8}))?( ?%)?"
        if re.search(r"#\.#", re.sub(number, "#", text, flags=re.ASCII)):
            continue  # a point never stands between two numbers
        yield [
            float(f"{sign}0{re.sub('[^0-9]', '', units)}.{after or alone}0{power}")
            / int(divisor or 1)
            / (100 if percent else 1)
            for sign, units, after, alone, power, divisor, percent in re.findall(
                number, text, re.ASCII
            )
        ]


def agree(given: Sequence[float], right: Sequence[float], tolerance: float) -> bool:
    return all(
        a == b if isinstance(b, int) else abs(a - b) <= tolerance * max(1, abs(b))
        for a, b in zip(given, right, strict=True)
    )


def mark_pencil(question: Question, answer: str) -> PencilMark:
    if not answer:
        return PencilMark(0, "Not answered.")
    *working, final = ANSWER.split(answer)
    final = final.lstrip("*_ \n").partition("\n\n")[0][:500]

    def numbers_in(whole: str) -> list[list[float]]:
        texts = (whole.partition("\n")[0] if working else whole, whole)
        return [n for text in texts for n in readings(text) if len(n) == len(question.answer)]

    found = numbers_in(SPACED_DASH.sub("; ", final))
    tolerance = TOLERANCE + getattr(
        question, "rounding", 0
    )  # which a class's own material may lack
    if any(agree(numbers, question.answer, tolerance) for numbers in found):
        return PencilMark(QUESTION_POINTS, "Right.")
    if any(agree(numbers, question.answer, NEAR_MISS) for numbers in found):
        return PencilMark(None, "It is nearly right, perhaps from rounding.")
    if any(agree(numbers, question.answer, NEAR_MISS) for numbers in numbers_in(final)):
        return PencilMark(None, "It is right if its dashes are minus signs.")
    if found and working:
        return PencilMark(0, "Wrong.")
    return PencilMark(None, f"No line gives an answer of {len(question.answer)} numbers.")
