"""Copies the site's own scripts and styles, and KaTeX and lunr, so that it needs no network."""

import shutil
import sys
from pathlib import Path

from project import BookError, Project

# Under a prefix: where conda-forge's packages put each, and where Debian's do.
PLACES = {
    "katex.min.js": ["lib/node_modules/katex/dist", "share/javascript/katex"],
    "lunr.js": [
        "lib/python*/site-packages/mkdocs/contrib/search/templates/search",
        "share/javascript/lunr",
    ],
}


def installed(name: str) -> Path:
    for prefix in (Path(sys.prefix), Path("/usr")):
        for place in PLACES[name]:
            for file in prefix.glob(f"{place}/{name}"):
                return file
    raise BookError(f"{name} is missing; docs/web.md lists what the site needs")


def copy_assets(project: Project) -> None:
    katex = installed("katex.min.js").parent
    own = [*project.root.glob("docs/site/*.js"), *project.root.glob("docs/site/*.css")]
    for file in [*own, installed("lunr.js"), katex / "katex.min.js", katex / "katex.min.css"]:
        shutil.copyfile(file, project.site / file.name)
    shutil.copytree(
        katex / "fonts", project.site / "fonts", ignore=shutil.ignore_patterns("*.ttf", "*.woff")
    )
