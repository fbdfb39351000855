"""The editors' files highlight a model as marked here, and its errors reach an editor. The argument is `hunch`."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[3]
EDITORS = PROJECT / "compiler/editors"
HUNCH = Path(sys.argv.pop(1)).resolve()

# Under each line: Keyword, Reserved, Function, Type, Constant, Number, Operator, String, or # for a comment.
MARKED = """\
input response : real from "a # b" # let x = "
KKKKK            TTTT KKKK SSSSSSS # ### # # #
domain τ2 = -1..20 * grid(.5, 1e-3, 2)
KKKKKK    O ONOONN O FFFF NN  NNNN  N
param beta in [0, inf] = 1.5 ~ beta(2, 2)
KKKKK      RR  N  CCC  O NNN O FFFF N  N
memory step start rate step prev(step) + rate * (state - rate)
KKKKKK      KKKKK      KKKK FFFF       O      O        O
table state(bool) -> bool ~ dirichlet(1)
KKKKK       TTTT  OO TTTT O FFFFFFFFF N
  rate rate retain -1 outer
  KKKK      KKKKKK ON KKKKK
model letter extends a { let info = if model then rate else start }
KKKKK        KKKKKKK     KKK      O RR       RRRR      RRRR
response response ~ forecast(x given y) when not known(time)
KKKKKKKK          O FFFFFFFF   KKKKK    KKKK RRR FFFFF CCCC
estimate a, b each row iterations 5 reset by start
KKKKKKKK      KKKK KKK KKKKKKKKKK N KKKKK KK
observe y ~ student(2, 0, 1) weight weight separate by update
KKKKKKK   O FFFFFFF N  N  N  KKKKKK        KKKKKKKK KK
require update > leaks * 2 update enhanced
KKKKKKK        O       O N KKKKKK KKKKKKKK
param p : real[D] in simplex = simplex response a, t ~ race(r, 0) leaks
KKKKK     TTTT    RR TTTTTTT O         KKKKKKKK      O FFFF    N  KKKKK
""".splitlines()
LINES, MARKS = MARKED[0::2], MARKED[1::2]

SCOPES = {"keyword.other": "K", "keyword.control": "R", "support.function": "F", "storage.type": "T",
          "constant.language": "C", "constant.numeric": "N", "keyword.operator": "O", "string.quoted": "S",
          "comment.line": "#"}  # fmt: skip
GROUPS = {"hunchKeyword": "K", "hunchReserved": "R", "hunchFunction": "F", "hunchType": "T", "hunchConstant": "C",
          "hunchNumber": "N", "hunchOperator": "O", "hunchString": "S", "hunchComment": "#", "": " "}  # fmt: skip


def textmate_marks(patterns, line):
    """As TextMate does: the earliest match wins, and of two in one place the first pattern's."""
    marks = ""
    while True:
        found = [(re.compile(pattern["match"]).search(line, len(marks)), pattern["name"]) for pattern in patterns]
        found = [pair for pair in found if pair[0]]
        if not found:
            return marks.ljust(len(line))
        match, scope = min(found, key=lambda pair: pair[0].start())
        marks = marks.ljust(match.start()) + SCOPES[".".join(scope.split(".")[:2])] * len(match[0])


class Editors(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def check_marks(self, found):
        self.assertEqual(len(found), len(LINES))
        for line, expected, marks in zip(LINES, MARKS, found, strict=True):
            visible = [i for i, character in enumerate(line) if character != " "]
            self.assertEqual([marks[i] for i in visible], [expected.ljust(len(line))[i] for i in visible],
                             f"\n{line}\n{marks}")  # fmt: skip

    def in_vim(self, text, command, expression):
        (self.folder / "a model.hunch").write_text(text, encoding="utf-8")
        setup = f"set encoding=utf-8 | let &rtp = '{EDITORS}/vim,' . $VIMRUNTIME | filetype plugin on | syntax on"
        subprocess.run(
            [
                "vim",
                "-Nes",
                "-u",
                "NONE",
                "-i",
                "NONE",
                "-n",
                "--cmd",
                setup,
                "-c",
                command,
                "-c",
                f"call writefile([json_encode({expression})], 'out.json')",
                "-c",
                "qall!",
                "a model.hunch",
            ],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{HUNCH.parent}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return json.loads((self.folder / "out.json").read_text(encoding="utf-8"))

    def test_textmate_highlights(self):
        extension = json.loads((EDITORS / "vscode/package.json").read_text())["contributes"]
        grammar = json.loads((EDITORS / "vscode" / extension["grammars"][0]["path"]).read_text())
        self.assertEqual(grammar["scopeName"], extension["grammars"][0]["scopeName"])
        self.check_marks([textmate_marks(grammar["patterns"], line) for line in LINES])

    def test_vim_highlights(self):
        group = "synIDattr(synID(n + 1, byteidx(text, i) + 1, 1), 'name')"
        each = f"map(getline(1, '$'), {{n, text -> map(range(strchars(text)), {{i -> {group}}})}})"
        self.check_marks(["".join(GROUPS[name] for name in line) for line in self.in_vim("\n".join(LINES), "1", each)])

    def test_vim_lists_errors(self):
        items = self.in_vim("let a = 1\nparam a = b\n", "silent make", "getqflist()")
        places = [(item["type"], item["lnum"], item["col"]) for item in items if item["valid"]]
        self.assertEqual(places, [("e", 2, 7), ("n", 1, 5), ("e", 2, 11)])

    def check_as_json(self, *files):
        done = subprocess.run([HUNCH, "check", "--format", "json", *files], cwd=self.folder, capture_output=True)
        self.assertEqual(done.stderr, b"")
        return done.returncode, json.loads(done.stdout)

    def test_json_is_as_the_manual_shows(self):
        page = (PROJECT / "docs/editors.md").read_text(encoding="utf-8")
        (self.folder / "slip.hunch").write_text(re.search("```hunch\n(.*?)```", page, re.S)[1], encoding="utf-8")
        shown = json.loads(re.search("```json\n(.*?)```", page, re.S)[1])
        self.assertEqual(self.check_as_json("slip.hunch"), (1, shown))

    def test_json_has_sound_files_beside_faulty_ones(self):
        (self.folder / 'a "b".hunch').write_text("model m {}")
        (self.folder / "twice.hunch").write_text("let a = 1\nlet a = 2")
        sound = [{"name": "m", "file": 'a "b".hunch', "inputs": [], "parameters": [], "readouts": [], "summaries": []}]
        self.assertEqual(self.check_as_json('a "b".hunch'), (0, {"version": 1, "models": sound, "errors": []}))
        status, report = self.check_as_json("absent.hunch", 'a "b".hunch', "twice.hunch")
        self.assertEqual((status, report["models"]), (1, sound))
        absent, twice = report["errors"]
        self.assertEqual((absent["code"], absent["file"], absent["line"]), ("unreadable-file", None, None))
        self.assertEqual((twice["code"], twice["line"], twice["notes"][0]["line"]), ("duplicate", 2, 1))


unittest.main(verbosity=2)
