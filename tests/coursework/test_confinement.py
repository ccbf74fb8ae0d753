"""Submissions that pry, write, call out or claim a verdict, in a class that the test makes."""

import os
import socket
from unittest import mock

from classroom import WithClass
from support import ROOT

# isort: split
from confinement import confinement_for
from project import BookError

MASK, ATTENTION = "src/clearhead/ops/mask.cpp", "src/clearhead/ops/attention.cpp"
HIDE = "Mask::hide(Matrix scores) const {"
HEADERS = ("arpa/inet.h", "unistd.h", "fstream", "iostream", "sstream")


class Confined(WithClass):
    def with_line(self, student, line):
        files = self.work(student)
        includes = "".join(f"#include <{header}>\n" for header in HEADERS)
        return files | {MASK: includes + files[MASK].replace(HIDE, HIDE + line)}

    def test_a_submission_reaches_nothing_but_its_own_folder(self):
        names = ["Reader", "Includer", "Writer", "Forger", "Neighbour"]
        reader, includer, writer, forger, neighbour = self.set_class(names).students
        record, precious = self.folder / "teacher/class.json", self.put("notes.txt", "mine")
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.setblocking(False)
        work = {
            reader: self.with_line(
                reader,
                f"""std::stringstream s; s << "own words" << std::ifstream("{record}").rdbuf();
                std::cout << s.str(); throw Error(s.str());""",
            ),
            includer: self.with_line(includer, f'\n#include "{record}"\n'),
            writer: self.with_line(
                writer,
                f"""std::ofstream("{precious}") << "theirs";
                sockaddr_in a{{AF_INET, htons({listener.getsockname()[1]}), {{htonl(0x7f000001)}}}};
                connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&a, sizeof a);""",
            ),
            forger: self.with_line(
                forger,
                'for (int file = 1; file < 99; ++file) write(file, "passed\\n", 7); _exit(0);',
            ),
            neighbour: self.work(neighbour),
        }
        work[neighbour][ATTENTION] = '#include "mask.hpp"\n' + work[neighbour][ATTENTION]
        for student, files in work.items():
            for name, text in files.items():
                self.put(f"class/{student.name}/{name}", text)
        said = self.succeed(ROOT, "grade", 1, self.scratch / "class", "--class", self.folder)

        totals = self.totals()
        self.assertEqual((totals["Neighbour"], totals["Writer"]), (75, 75))
        self.assertEqual(totals["Forger"], totals["Reader"])
        self.assertLess(totals["Forger"], 75)
        self.assertIn("Includer: no score for the code", said)
        written = [f.read_bytes() for f in self.results.rglob("*") if f.is_file()]
        for secret in (self.course.secret, "own words"):
            self.assertFalse(any(secret.encode() in text for text in written), secret)
        self.assertEqual(precious.read_text(), "mine")
        self.assertRaises(BlockingIOError, listener.accept)

    def test_without_confinement_only_a_disposable_machine_grades(self):
        with mock.patch.dict(os.environ, PATH=str(self.scratch)):
            self.assertRaisesRegex(
                BookError, "bubblewrap.*--disposable", confinement_for, False, []
            )
            self.assertEqual(confinement_for(True, []).wrap(["true"], None), ["true"])
