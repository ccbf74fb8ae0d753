"""Builds the site: the book, the manual, the reference, and the source files that they link to."""

import shutil
from pathlib import Path
from string import Template

from api import Api
from directives import Directive
from project import Project, read, write
from site_assets import copy_assets
from site_code import source_body, source_page
from site_frame import book_contents, write_framed
from site_pages import Converter, Page, page_id
from site_panels import Panels
from site_reference import reference_pages
from site_search import search_script
from site_slides import write_slides


def convert_pages(project: Project, api: Api, panels: Panels | None) -> dict[str, Page]:
    return {
        page_id(project, source): Converter(project, api, panels, source).convert()
        for source in project.pages()
    }


def front_page(project: Project, panels: Panels | None, with_pdf: bool) -> Page:
    attention = Directive("panel", ("attention",), [])
    body = Template(read(project.root / "docs/site/front.html")).substitute(
        pdf='<a href="clearhead.pdf">The book as a PDF</a>' if with_pdf else "",
        panel=panels.html(project.root / "README.md", attention) if panels else "",
    )
    return Page("index.html", "Clearhead", body)


def build_site(project: Project, programs: Path | None, with_pdf: bool) -> list[str]:
    """Without `programs` there are no panels. Returns Doxygen's warnings."""
    api = Api(project)
    shutil.rmtree(project.site, ignore_errors=True)
    project.site.mkdir(parents=True)
    copy_assets(project)
    panels = Panels(project, programs) if programs else None
    pages = convert_pages(project, api, panels)
    chapters = [pages[page_id(project, source)] for source in project.chapters()]
    manual = [pages[page_id(project, source)] for source in project.manual()]
    others = [page for page in pages.values() if page not in chapters]
    reference = reference_pages(api, chapters + others)

    files = {project.root / header for header in api.headers}
    files.update(file for page in pages.values() for file in page.sources)
    sources = [
        Page(source_page(project.name(file)), project.name(file), source_body(project, file))
        for file in files
    ]
    pages["about"].title = "About Clearhead"
    slides = write_slides(project, chapters)
    contents = book_contents(project, pages) | {
        "Manual": manual,
        "More": [pages["about"], reference[0], slides],
    }
    for page in [
        front_page(project, panels, with_pdf),
        *pages.values(),
        *reference,
        slides,
        *sources,
    ]:
        write_framed(project, contents, page)
    write(project.site / "sections.js", search_script(chapters, others, reference[1:]))
    print(f"The site is in {project.site / 'index.html'}")
    return api.warnings
