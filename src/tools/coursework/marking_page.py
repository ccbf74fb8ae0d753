"""One page with every written answer, question by question, beside its rubric."""

from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from arithmetic import show
from course import Course
from material import Assignment
from reports import Report
from sheets import by_question, own_section, rubric, section, the_bug
from small_pages import inline, page, rubric_table


def answer(course: Course, report: Report, label: str, note: str) -> str:
    text = report.answers.get(label)
    html = f'<h3>{escape(course.label(report.student))}</h3><p class="note">{inline(note)}</p>'
    html += (
        f"<pre>{escape(text)}</pre>"
        if text
        else "<p><em>No answer was found under this heading.</em></p>"
    )
    if report.files and (label == "W1" or not text):
        links = [
            f'<a href="{quote(f)}" download>{escape(f.split("/")[-1])}</a>' for f in report.files
        ]
        html += f"<p>Handed in: {', '.join(links)}</p>"
    return html


def part(label: str, beside: str, answers: list[str]) -> str:
    return (
        f'<section class="question" id="{label}"><aside><h2>{label}</h2>{beside}</aside>'
        f"<div>{''.join(answers)}</div></section>\n"
    )


def marking_page(
    assignment: Assignment, course: Course, reports: Sequence[Report], doubts: Sequence[str]
) -> str:
    """Each answer stands under what the student's own numbers should give."""
    variants = [course.variant(report.student) for report in reports]
    notes = [by_question(own_section(assignment, "Notes for marking", v)) for v in variants]
    questions = by_question(section(assignment, "Written part"))
    del questions[""]
    items = "".join(f"<li>{escape(doubt)}</li>" for doubt in doubts)
    body = f"<h2>To look at</h2><ul>{items}</ul>\n" if doubts else ""
    for label, text in questions.items():
        beside = f"<p>{inline(text.replace('{{', '‹').replace('}}', '›'))}</p>"
        beside += rubric_table(rubric(assignment), label)
        if reports and label not in notes[0]:
            beside += f"<p>{inline(the_bug(assignment, variants[0]))}</p>"
        answers = [
            answer(course, r, label, own.get(label, ""))
            for r, own in zip(reports, notes, strict=True)
        ]
        body += part(label, beside, answers)
    unread = [
        answer(
            course,
            report,
            label,
            f"{label}: {question.text} The answer is {show(*question.answer)}.",
        )
        for report, variant in zip(reports, variants, strict=True)
        for (label, mark), question in zip(
            report.pencil.items(), assignment.pencil(variant), strict=True
        )
        if mark.points is None
    ]
    if unread:
        body += part("Pencil", "<p>The grader could not read these answers.</p>", unread)
    labels = [*questions, *["Pencil"] * bool(unread)]
    links = " · ".join(f'<a href="#{label}">{label}</a>' for label in labels)
    advice = "Put your marks and comments into <code>by-hand.csv</code>, and run the grader again."
    return page(f"Assignment {assignment.number}: marking", f"<p>{advice} {links}</p>\n{body}")
