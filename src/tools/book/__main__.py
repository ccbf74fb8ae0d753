"""The book's authoring tool. docs/writing.md explains what it does."""

import argparse
import sys
from pathlib import Path

from project import BookError, Project
from records import make_records
from sync import sync_pages

# What apt installs for the site is pure Python, and also serves a Python that is not Debian's own.
sys.path.append("/usr/lib/python3/dist-packages")


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--build", type=Path, help="the build folder (default: build)")
    common.add_argument("--root", type=Path, default=Path(__file__).parents[3], help="the project")
    parser = argparse.ArgumentParser(prog="book", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    sync = commands.add_parser("sync", parents=[common], help="refresh listings, output and plots")
    sync.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    sync.add_argument("pages", nargs="*", type=Path, help="default: every page")
    record = commands.add_parser("record", parents=[common], help="repeat the recorded runs")
    record.add_argument("chapters", nargs="*", help="numbers or folder names; default: all")
    site = commands.add_parser("site", parents=[common], help="build the site")
    site.add_argument("--programs", type=Path, help="Emscripten's output, for the live panels")
    site.add_argument("--pdf", action="store_true", help="link to the PDF, which is to follow")
    commands.add_parser("pdf", parents=[common], help="print the built site's book as a PDF")
    check = commands.add_parser("check-site", parents=[common], help="check the site in a browser")
    check.add_argument("names", nargs="*", help="such as ch03.html; default: every page")
    return parser.parse_args()


def run(arguments: argparse.Namespace) -> list[str]:
    """Carries out the command, and returns the problems that it found."""
    root = arguments.root.resolve()
    project = Project(root, (arguments.build or root / "build").resolve())
    if arguments.command == "sync":
        pages = [page.resolve() for page in arguments.pages]
        return sync_pages(project, pages, write=not arguments.check)
    if arguments.command == "record":
        return sync_pages(project, make_records(project, arguments.chapters), write=True)
    # The rest are imported late, because they need packages that sync and record do without.
    if arguments.command == "site":
        from site_builder import build_site

        return build_site(project, arguments.programs, arguments.pdf)
    if not (project.site / "index.html").exists():
        raise BookError(f"there is no site in {project.site}; ./run docs builds it")
    if arguments.command == "pdf":
        from site_pdf import build_pdf

        return build_pdf(project)
    from site_check import check_site

    return check_site(project, arguments.names)


def main() -> int:
    try:
        problems = run(parse_arguments())
    except (BookError, OSError) as error:
        problems = [f"error: {error}"]
    except ModuleNotFoundError as error:
        problems = [f"error: {error.name} is missing; docs/web.md lists what the site needs"]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
