"""The autograder in a bare Debian, laid out as Gradescope's documentation says. It needs root."""

import json
import os
import resource
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from classroom import WithClass
from support import ROOT

# isort: split
from roster import Person


class Autograder(WithClass):
    def inside(self, *command: str) -> subprocess.CompletedProcess:
        environment = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
        environment |= {k: v for k, v in os.environ.items() if k.lower().endswith("_proxy")}
        return subprocess.run(
            ["chroot", self.root, *command], env=environment, capture_output=True, text=True
        )

    def build_image(self) -> None:
        self.root = Path(tempfile.mkdtemp())  # debootstrap allows no space in its path
        self.addCleanup(shutil.rmtree, self.root)
        self.root.chmod(0o755)
        subprocess.run(
            ["debootstrap", "--variant=minbase", "bookworm", self.root],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        self.home = self.root / "autograder"
        self.succeed(ROOT, "autograder", 1, self.scratch / "a.zip", "--class", self.folder)
        with zipfile.ZipFile(self.scratch / "a.zip") as archive:
            archive.extractall(self.home / "source")
        shutil.copy(self.home / "source/run_autograder", self.home)
        (self.home / "run_autograder").chmod(0o755)
        (self.home / "results").mkdir()
        built = self.inside("env", "CLEARHEAD_JOBS=2", "bash", "/autograder/source/setup.sh")
        self.assertEqual(built.returncode, 0, built.stdout[-3000:] + built.stderr[-3000:])
        self.assertNotIn("-march", (self.home / "source/build/compile_commands.json").read_text())

    def graded(self, student: Person, files: dict[str, str]) -> dict:
        shutil.rmtree(self.home / "submission", ignore_errors=True)
        for name, text in files.items():
            self.put(f"{self.home}/submission/{name}", text)
        user = {"email": student.email, "id": 1234, "name": student.name}
        self.put(f"{self.home}/submission_metadata.json", json.dumps({"users": [user]}))
        ran = self.inside("sh", "-c", "cd /autograder && ./run_autograder")
        self.assertEqual(ran.stderr, "")
        return json.loads((self.home / "results/results.json").read_text())

    def test_from_the_zip_file_to_the_results(self) -> None:
        one, two = self.set_class(["One", "Two"]).students
        self.build_image()
        right = self.graded(one, self.work(one))
        self.assertEqual((right["score"], right["visibility"]), (75, "after_published"))
        wrong = self.graded(two, self.work(two, "wrong-axis"))
        self.assertEqual(wrong["score"], 60)
        self.assertIn("wrong axis", wrong["tests"][1]["output"])
        unknown = self.graded(Person("Three"), {"mask.cpp": ""})
        self.assertEqual((unknown.get("score"), unknown["tests"][0]["max_score"]), (None, 0))

        prying = self.work(one)
        prying["src/clearhead/ops/mask.cpp"] += '#include "/autograder/source/teacher/class.json"\n'
        self.assertNotIn(self.course.secret, json.dumps(self.graded(one, prying)))
        self.assertEqual(
            self.inside(
                "su", "nobody", "-s", "/bin/cat", "/autograder/source/teacher/class.json"
            ).stdout,
            "",
        )
        kilobytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        self.assertLess(kilobytes, 700_000, "the largest process must fit in 768 MB")
