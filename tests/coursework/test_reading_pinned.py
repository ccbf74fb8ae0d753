"""A class is set by one copy of the project, and gains a student after that copy has changed."""

import shutil

from support import ROOT, WithScratch, run

# isort: split
from pinning import ARCHIVE


class Pinned(WithScratch):
    def test_a_change_to_the_questions_leaves_a_class_as_it_was(self):
        project, folder = self.scratch / "project", self.scratch / "set"
        left_out = shutil.ignore_patterns("build", ".git", "runs", "multi30k")
        shutil.copytree(ROOT, project, ignore=left_out)

        def key_for(roster):
            self.succeed(project, "handout", 1, folder, "--roster", self.put("roster.csv", roster))
            return (folder / "teacher/key.md").read_text()

        key = key_for("Name,ID\nAnn One,1\n")
        (project / "coursework/1-attention/attention.py").write_text("raise SystemExit('changed')")
        self.assertIn(key.strip(), key_for("Name,ID\nAnn One,1\nBo Two,2\n"))

        (folder / ARCHIVE).unlink()
        self.assertIn(
            "marking needs it", run(project, "grade", 1, self.scratch, "--class", folder)[1]
        )
