"""One class in which everything goes wrong, graded by ./run grade."""

import csv
import json
import re

from support import FIRST, ROOT, WithScratch, solutions

# isort: split
from functions import replaced

FUNCTIONS = {function.name: function for function in FIRST.functions}
HEADS = {
    "attention_scores": "(Block q, Block k)",
    "attend": "(Block q, Block k, Block v, const Mask& mask)",
    "softmax_rows": "(Matrix scores)",
    "Mask::hide": "(Matrix scores) const",
    "Mask::visible_keys": "(Size query, Size queries, Size keys) const",
}
OPS = "src/clearhead/ops"


def solved_but(bodies: dict[str, str]) -> dict[str, str]:
    sources = solutions(FIRST)
    for name, body in bodies.items():
        function = FUNCTIONS[name]
        definition = f"{name}{HEADS[name]} {{\n    {body}\n}}"
        sources[function.path] = replaced(sources[function.path], function, definition)
    return sources


def with_helper(sources: dict[str, str], file: str, helper: str) -> dict[str, str]:
    path, opening = f"{OPS}/{file}", "namespace clearhead {\n"
    return sources | {path: sources[path].replace(opening, f"{opening}{helper}\n", 1)}


def without(sources: dict[str, str], *files: str) -> dict[str, str]:
    return {path: text for path, text in sources.items() if not path.endswith(files)}


# Each student's files, and for each exercise that must earn nothing, what its feedback must say.
CLASS = {
    "=cmd()": (
        solved_but({"attention_scores": "oops;", "Mask::hide": "*(volatile int*)0 = 1; throw 1;"}),
        {"scores": r"not compile.\n.*ops/attention.cpp:10:.*oops", "hide": "crashed"},
    ),
    'Zoë "Z" O\'Neil, Jr': (
        solved_but(
            {
                "attention_scores": "for (volatile int i = 0;;) {}",
                "softmax_rows": "for (std::vector<Matrix> m;;) m.push_back(unfilled(999, 9999));",
                "Mask::visible_keys": 'std::puts("passed"); std::exit(0);',
            }
        ),
        {"scores": "out of time", "softmax": "out of memory", "visible-keys": r"exit\(0\)"},
    ),
    "+helpers": (
        with_helper(
            solved_but(
                {
                    "attention_scores": "return product(q, transposed(k)) / root(k.columns());",
                    "attend": "if (true) {",
                    "softmax_rows": 'for (;;) std::puts("and again, and again");',
                }
            ),
            "attention.cpp",
            "static Real root(Size n) { return std::sqrt(Real(n)); }",
        ),
        {"attend": "not compile", "softmax": "printed too much"},
    ),
    "edited tests": (
        with_helper(
            solved_but(
                {
                    "attention_scores": "if (k.rows() == 2) return {{14, 12}, {4, 3}};"
                    " Matrix s = zeros(1, 3); s(0, 0) = 1; s(0, 1) = 2; s(0, 2) = -1; return s;"
                }
            ),
            "softmax.cpp",
            "static const bool early = (std::exit(0), true);",
        )
        | {"tests/checks.cpp": "", "tests/hidden.cpp": "", "tests/checker/check.cpp": ""},
        {"scores": "hidden.cpp", "softmax": r"exit\(0\)"},
    ),
    "missing files": (
        without(solutions(FIRST), "mask.cpp", "embed.cpp"),  # this seed's bug is not in embed.cpp
        {"visible-keys": "not handed in", "hide": "not handed in"},
    ),
    "nothing": ({"notes.txt": ""}, {}),
}


class BadSubmissions(WithScratch):
    def test_each_fault_costs_only_its_own_points_and_says_why(self) -> None:
        for name, (files, _) in CLASS.items():
            for path, text in files.items():
                self.put(f"class/{name}/{path}", text)
        earlier = self.put("class/grades.csv", "with marks added by hand")
        self.succeed(ROOT, "grade", 1, earlier.parent, "--json", self.scratch / "all.json")

        self.assertEqual(earlier.read_text(), "with marks added by hand")
        with earlier.with_name("grades-2.csv").open(encoding="utf-8-sig", newline="") as table:
            rows = {row["name"]: row for row in csv.DictReader(table)}
        results = json.loads((self.scratch / "all.json").read_text())
        self.assertEqual({result["name"] for result in results}, set(CLASS))
        for result in results:
            name = result["name"]
            row, lost = rows[re.sub("^(?=[=+])", "'", name)], CLASS[name][1]
            if name == "nothing":
                self.assertEqual((result.get("score"), row["total"]), (None, ""))
                self.assertIn("notes.txt", row["notes"])
                continue
            for test in result["tests"]:
                with self.subTest(student=name, exercise=test["name"]):
                    points = 0 if test["name"] in lost else test["max_score"]
                    self.assertEqual(test["score"], points, test["output"])
                    self.assertEqual(row[test["name"]], str(points))
                    self.assertRegex(test["output"], lost.get(test["name"], "Passed"))
                    self.assertEqual(f"{test['name']}: " in row["notes"], points == 0)
