"""Builds the site: the book, the manual, the reference, and the source files that they link to."""

import shutil
from pathlib import Path

from api import Api
from project import Project, write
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


def build_site(project: Project, programs: Path | None) -> list[str]:
    """Without `programs` there are no panels. Returns Doxygen's warnings."""
    api = Api(project)
    shutil.rmtree(project.site, ignore_errors=True)
    project.site.mkdir(parents=True)
    copy_assets(project)
    pages = convert_pages(project, api, Panels(project, programs) if programs else None)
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
    slides = write_slides(project, chapters)
    contents = book_contents(project, pages) | {"Manual": manual, "More": [reference[0], slides]}
    for page in [*pages.values(), *reference, slides, *sources]:
        write_framed(project, contents, page)
    write(project.site / "sections.js", search_script(chapters, others, reference[1:]))
    print(f"The site is in {project.site / 'index.html'}")
    return api.warnings
