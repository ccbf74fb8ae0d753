"""Which source files a program needs, judged by its #include lines."""

import re
from collections.abc import Iterable, Mapping
from posixpath import dirname

INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)
INCLUDE_FOLDERS = ("src", "chapters", "tests")


def needed_sources(files: Mapping[str, bytes], starts: Iterable[str], platform: str) -> list[str]:
    """The .cpp files that these lead to. A file implements the header that it includes first.

    `platform` is /full or /plain.
    """
    included = {
        path: [
            f"{folder}/{name}"
            for name in INCLUDE.findall(data.decode())
            for folder in INCLUDE_FOLDERS
            if f"{folder}/{name}" in files
        ]
        for path, data in files.items()
        if path.endswith((".cpp", ".hpp"))
    }
    implementations = [
        path
        for path, headers in included.items()
        if path.endswith(".cpp")
        and headers
        and not re.search("/(full|plain)$", dirname(path).removesuffix(platform))
        and path.startswith(("src/clearhead/", "chapters/"))
        and dirname(headers[0]).removesuffix(platform) == dirname(path).removesuffix(platform)
    ]
    reached, waiting = set(), list(starts)
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += included[path]
            waiting += (source for source in implementations if included[source][0] == path)
    return sorted(reached.intersection(implementations))
