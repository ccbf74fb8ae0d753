"""Who may include whom, as docs/architecture.md has it."""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "src/clearhead"
CORE = ["platform", "tensor", "ops", "layers", "models", "text", "decode", "train"]
FOLDERS = [*CORE, "report", "formats", "runs"]
EVERYWHERE = {"clearhead/tensor/types.hpp", "clearhead/tensor/error.hpp"}


def includes(folder: Path, brackets: str = '""') -> Iterator[tuple[Path, str]]:
    for file in sorted(folder.rglob("*.[ch]pp")):
        for name in re.findall(f"^#include {brackets[0]}(.+){brackets[1]}", file.read_text(), re.M):
            yield file.relative_to(ROOT), name


class LayoutTest(unittest.TestCase):
    def test_a_folder_includes_only_those_before_it(self) -> None:
        self.assertEqual(sorted(FOLDERS), sorted(path.name for path in LIBRARY.iterdir()))
        for place, folder in enumerate(FOLDERS):
            for file, name in includes(LIBRARY / folder):
                if name not in EVERYWHERE:
                    self.assertIn(name.split("/")[1], FOLDERS[: place + 1], file)

    def test_only_the_full_platform_knows_the_machine(self) -> None:
        allowed = r"\w+|fmt/.*|xtensor/.*|nlohmann/.*"
        # These come with the compiler, and lanes.hpp has a plain loop for any other processor.
        vectors = {("lanes.hpp", f"{name}.h") for name in ("immintrin", "arm_neon", "wasm_simd128")}
        for folder in [*CORE, "report"]:
            for file, name in includes(LIBRARY / folder, "<>"):
                if file.parent.name != "full" and (file.name, name) not in vectors:
                    self.assertRegex(name, f"^({allowed})$", file)

    def test_no_chapter_includes_a_later_one(self) -> None:
        for file, name in includes(ROOT / "chapters"):
            if name[:2].isdigit():
                own = file.parent.name[:2]
                self.assertTrue(own.isdigit() and name[:2] <= own, f"{file}: {name}")

    def test_the_library_leaves_malloc_alone(self) -> None:
        users = [f.name for f in LIBRARY.rglob("*.cpp") if "keep_freed_memory(" in f.read_text()]
        self.assertEqual(users, ["machine.cpp"])
