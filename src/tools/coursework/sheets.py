"""The documents of an assignment: the sheet, the answer form, the set-up page and the key."""

import re
from pathlib import Path

from arithmetic import show
from course import Course
from markdown_blocks import headings
from material import QUESTION_POINTS, ROOT, Assignment, Exercise, Function, Variant
from project import BookError, read
from roster import Person

KEY_TITLE = "# Answer key"
PRACTICE = (
    "This is variant {}, for practice: anyone with the book's source can make its answer key."
)
MARKED = """Your pencil and written questions are on a sheet of your own, which your teacher
sends you. Save it here as `answers.md`."""
RUBRIC = re.compile(r"(?:^\|.*\n?)+", re.MULTILINE)
ON_YOUR_SHEET = "The questions are on your own sheet."


def filled(text: str, slots: dict[str, object]) -> str:
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: str(slots[slot[1]]), text)


def fill(template: str, **slots: object) -> str:
    """A template of coursework/handout, with a value in each {{slot}}."""
    return filled(read(ROOT / "coursework/handout" / template), slots)


def section_of(file: Path, title: str) -> str:
    found = re.search(rf"^## {title}\n(.*?)(?=^## |\Z)", read(file), re.MULTILINE | re.DOTALL)
    if not found:
        raise BookError(f"{file} has no section called {title}")
    return found[1].strip()


def section(assignment: Assignment, title: str) -> str:
    return section_of(assignment.folder / "sheet.md", title)


def own_section(assignment: Assignment, title: str, variant: Variant) -> str:
    return filled(section(assignment, title), assignment.slots(variant))


def rubric(assignment: Assignment) -> str:
    return "".join(RUBRIC.findall(section(assignment, "Written part"))).strip()


def by_question(text: str) -> dict[str, str]:
    """The paragraphs of each written question, and under "" those before the first."""
    before, *parts = re.split(r"^\*\*(W\d)\.\*\* ", RUBRIC.sub("", text), flags=re.MULTILINE)
    return {"": before.strip()} | dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


def written_labels(assignment: Assignment) -> list[str]:
    return list(by_question(section(assignment, "Written part")))[1:]


def setup_page() -> str:
    """The parts of the manual's page that hold for a handout too."""
    page, titles = ROOT / "docs/setup.md", ("What gets installed", "Multi30k")
    return "# Setting up\n" + "".join(f"\n## {t}\n\n{section_of(page, t)}\n" for t in titles)


def written_points(assignment: Assignment, label: str = "W") -> int:
    """The sum of the rubric's rows, each of which gives its points in the second column."""
    rows = re.findall(rf"^\| {label}[^|]*\| (\d+) \|", rubric(assignment), re.MULTILINE)
    return sum(map(int, rows))


def chapter_link(number: int) -> str:
    page = next(ROOT.glob(f"chapters/{number:02}-*/README.md"), None)
    if page is None:
        raise BookError(f"there is no chapter {number}")
    return f"[Chapter {headings(read(page))[0][1]}]({page.relative_to(ROOT).as_posix()})"


def function_link(function: Function) -> str:
    return f"`{function.name}` in [{function.file}]({function.path})"


def exercise_row(exercise: Exercise) -> str:
    functions = "; ".join(map(function_link, exercise.functions))
    page = f"[Chapter {int(exercise.page[:2])}](chapters/{exercise.page})"
    return f"| `{exercise.id}` | {exercise.points} | {functions} | {page} |"


def sheet(assignment: Assignment, variant: Variant) -> str:
    """For marked work it has nothing of one student's, and so serves the whole class."""
    questions = assignment.pencil(variant)
    pencil = "\n\n".join(
        f"**P{number}** ({QUESTION_POINTS} points). {question.text}"
        for number, question in enumerate(questions, start=1)
    )
    written = own_section(assignment, "Written part", variant)
    table = ["| Exercise | Points | Write | Explained in |", "|---|---|---|---|"]
    return fill(
        "README.md",
        number=assignment.number,
        title=assignment.title,
        kind=MARKED if variant.marked else PRACTICE.format(variant.numbers),
        hours=assignment.hours,
        goals=section(assignment, "Goals"),
        chapters="\n".join(f"- {chapter_link(number)}" for number in assignment.chapters),
        first_chapter=assignment.chapters[0],
        pencil=ON_YOUR_SHEET if variant.marked else pencil,
        exercises="\n".join([*table, *map(exercise_row, assignment.stubs)]),
        suspects="\n".join(f"- {function_link(f)}" for f in assignment.hunt.functions),
        symptom=assignment.bug(variant).symptom,
        written=f"{ON_YOUR_SHEET}\n\n{rubric(assignment)}" if variant.marked else written,
        pencil_points=QUESTION_POINTS * len(questions),
        coding_points=sum(exercise.points for exercise in assignment.stubs),
        bug_points=assignment.bug_points,
        written_points=written_points(assignment),
    )


def answer_form(assignment: Assignment, variant: Variant) -> str:
    title = f"# Answers to assignment {assignment.number}"
    if variant.marked:
        return f"{title}\n\nPut the sheet that your teacher sends you in the place of this file.\n"
    labels = [f"P{number + 1}" for number in range(len(assignment.questions))]
    form = "".join(f"\n## {label}\n" for label in labels + written_labels(assignment))
    return f"{title}, variant {variant.numbers}\n\nName:\n{form}"


def as_text(name: str) -> str:
    """So that Markdown shows a name as it is."""
    return re.sub(r"([\\`*_<>\[\]&$|~!#])", r"\\\1", name)


def own_sheet(assignment: Assignment, course: Course, student: Person) -> str:
    """One student's questions, with room for the answers."""
    variant = course.variant(student)
    parts = []
    for number, question in enumerate(assignment.pencil(variant), start=1):
        count = "1 number" if len(question.answer) == 1 else f"{len(question.answer)} numbers"
        parts += [f"## P{number}", question.text, "Working:", f"Answer ({count}):"]
    written = by_question(own_section(assignment, "Written part", variant))
    parts += ["## Written part", written.pop("")]
    parts += [f"## {label}\n\n{text}" for label, text in written.items()]
    return fill(
        "answers.md",
        number=assignment.number,
        name=as_text(student.name),
        code=course.code(student),
        questions="\n\n".join(parts),
    )


def worked_answers(assignment: Assignment, variant: Variant, level: str) -> list[str]:
    parts = []
    for number, question in enumerate(assignment.pencil(variant), start=1):
        parts += [f"{level} P{number} ({QUESTION_POINTS} points)", question.text, question.working]
        parts.append(f"**Answer: {show(*question.answer)}**")
    return parts


def the_bug(assignment: Assignment, variant: Variant) -> str:
    bug = assignment.bug(variant)
    return (
        f"In `{bug.function.name}`, in {bug.function.path}, `{bug.wrong}` should be `{bug.right}`."
    )


def key(assignment: Assignment, variant: Variant) -> str:
    parts = [
        f"{KEY_TITLE}: assignment {assignment.number}, variant {variant.numbers}",
        "This is for practice. Anyone can make it, with the command that made it for you.",
        *worked_answers(assignment, variant, "##"),
        *("## The bug", the_bug(assignment, variant)),
        *("## Written part", own_section(assignment, "Written part", variant)),
        *("## Notes for marking", own_section(assignment, "Notes for marking", variant)),
        "## Grading the code",
        f"```sh\n./run grade {assignment.number} SUBMISSIONS --seed {variant.numbers}\n```",
    ]
    return "\n\n".join(parts) + "\n"


def class_key(assignment: Assignment, course: Course) -> str:
    parts = [f"{KEY_TITLE}: assignment {assignment.number}", "## The bug"]
    parts.append(the_bug(assignment, course.variant(course.students[0])))
    for student in course.students:
        variant = course.variant(student)
        parts.append(f"## {as_text(student.name)}, sheet {course.code(student)}")
        parts += worked_answers(assignment, variant, "###")
        parts += ["### Written part", own_section(assignment, "Notes for marking", variant)]
    return "\n\n".join(parts) + "\n"
