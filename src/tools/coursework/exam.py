"""A paper of pencil questions to print, and its key."""

import secrets
from pathlib import Path

from arithmetic import show
from material import QUESTION_POINTS, Assignment, Variant
from project import BookError, write
from small_pages import inline, page


def write_exam(assignments: list[Assignment], seed: int | None, folder: Path) -> None:
    """Without a seed, nobody can make the same paper or its key again."""
    paper_file, key_file = folder / "paper.html", folder / "key.html"
    for file in (paper_file, key_file):
        if file.exists():
            raise BookError(f"{file} exists; name another folder")
    variant = Variant(secrets.token_hex(32) if seed is None else f"exam {seed}", 0, 0, marked=True)
    questions = [question for each in assignments for question in each.pencil(variant)]
    code = secrets.token_hex(3) if seed is None else f"{seed}, for practice"
    paper = key = ""
    for number, question in enumerate(questions, start=1):
        asked = f'<div class="problem"><h2>Question {number} ({QUESTION_POINTS} points)</h2>'
        asked += f"<p>{inline(question.text)}</p>"
        paper += f'{asked}<div class="room"></div><p class="blank">Answer:</p></div>\n'
        key += f"{asked}<p>{inline(question.working)}</p>"
        key += f"<p><strong>Answer: {show(*question.answer)}</strong></p></div>\n"
    rules = (
        '<div class="problem"><p class="blank">Name:</p><p class="blank">Student number:</p>'
        f"<p>Paper {code}. There are {len(questions)} questions, for"
        f" {QUESTION_POINTS * len(questions)} points. You may use a calculator. Show your working,"
        " and give decimals to three places.</p></div>"
    )
    write(key_file, page("The Transformer: answer key", f"<p>For paper {code}.</p>{key}"))
    write(paper_file, page("The Transformer: examination", rules + paper))
    print(f"To print:      {paper_file}\nFor you alone: {key_file}")
