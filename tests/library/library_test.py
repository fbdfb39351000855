"""Checks every shipped model, and simulates and refits the first of each file. Usage: library_test.py PATH/TO/hunch"""

import collections
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import gallery
from library import RECOVERY, read_files, read_table, run

HUNCH = str(Path(sys.argv.pop(1)).resolve())
FILES = read_files(HUNCH)
LIBRARY = [file for file in FILES if file.task]


def listed(*options):
    return [line.split()[0] for line in run(HUNCH, "examples", *options).splitlines()]


def refusal(*options):
    done = subprocess.run([HUNCH, "examples", *map(str, options)], capture_output=True, text=True, check=False)
    return done.returncode, done.stderr


class Files(unittest.TestCase):
    def test_each_is_a_page_that_says_what_it_is(self):
        for file in LIBRARY:
            with self.subTest(file.name):
                lines = file.path.read_text(encoding="utf-8").splitlines()
                self.assertLessEqual(len(lines), 60)
                self.assertLessEqual(max(map(len, lines)), 120)
                self.assertEqual(list(file.fields), ["Columns", "Rows", "Reference", "Departures"])
                for model in file.models:
                    self.assertTrue(model.about, f"{model.name} has no comment")
                    for column in model.columns:
                        self.assertRegex(file.fields["Columns"], rf"\b{column}\b")
                    for param in model.fitted:
                        self.assertNotIn(None, (param["lower"], param["upper"], param["prior"]), param["name"])

    def test_names_are_unique(self):
        stems = collections.Counter(file.path.stem for file in FILES)
        models = collections.Counter(model.name for file in LIBRARY for model in file.models)
        self.assertEqual([name for names in (stems, models) for name in names if names[name] > 1], [])
        self.assertGreaterEqual(len(models), 100)

    def test_every_parameter_has_been_recovered(self):
        wanted = [
            (file.name, model.name, param["name"], file.rows)
            for file in FILES
            for model in file.models
            if model.recoverable
            for param in model.fitted
        ]
        found = [(row["file"], row["model"], row["parameter"], int(row["rows"])) for row in read_table(RECOVERY)]
        self.assertCountEqual(found, wanted, "run tests/library/recover.py on the files that changed")

    def test_the_gallery_is_current(self):
        page = gallery.GALLERY.read_text(encoding="utf-8")
        self.assertEqual(page, gallery.current_page(FILES), "run tests/library/gallery.py")


class InAFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Examples(InAFolder):
    def test_lists_every_file_by_task(self):
        self.assertEqual(listed(), [file.name for file in FILES])

    def test_searches_names_and_text_in_any_case(self):
        self.assertEqual(listed("--search", "IGT_orl"), ["gambles/iowa"])
        self.assertIn("planning/two_step", listed("--search", "two step"))
        self.assertIn("conditioning/go_nogo", listed("--search", "go no go"))
        self.assertEqual(listed("--search", "social/"), [file.name for file in FILES if file.task == "social"])
        status, message = refusal("--search", "phrenology")
        self.assertEqual(status, 1)
        self.assertIn("no example mentions 'phrenology'", message)
        self.assertEqual(refusal("--search", "delay", "discounting")[0], 2)

    def test_points_from_a_model_or_a_slip_to_the_file(self):
        self.assertIn("mentioned in gambles/iowa", refusal("igt_orl")[1])
        self.assertIn("did you mean", refusal("balooon")[1])

    def test_copies_what_simulate_draws_but_never_over_an_edit(self):
        model, data = self.folder / "detection.hunch", self.folder / "data/detection.csv"
        for name in ("detection", "perception/detection.hunch"):
            run(HUNCH, "examples", name, "-o", self.folder)
        self.assertEqual(data.read_text(), run(HUNCH, "simulate", model, "--subjects", 10, "--rows", 200))
        model.unlink()
        data.write_text("mine")
        self.assertEqual(refusal("detection", "-o", self.folder)[0], 1)
        self.assertEqual(data.read_text(), "mine")
        self.assertFalse(model.exists())


class Refits(InAFolder):
    def check_refit(self, path, model, data):
        """The data was drawn at the declared values, so a fit must beat chance and come near to them."""
        table = self.folder / "fits.csv"
        options = ["--where", "subject=1,2", "--starts", 4, "--threads", 1]
        run(HUNCH, "fit", f"{path}:{model.name}", "--data", data, *options, "-o", table)
        fits = read_table(table)
        self.assertEqual(len(fits), 2)
        for fit in fits:
            if fit["loglik_chance"] != "NA":
                self.assertGreater(float(fit["loglik"]), float(fit["loglik_chance"]))
        errors = [
            (abs(float(fit[name]) - value) / float(fit[f"{name}.se"]), name)
            for fit in fits
            for name, value in ((param["name"], param["value"]) for param in model.fitted)
            if fit[f"{name}.se"] != "NA"
        ]
        self.assertTrue(errors, "no estimate has a standard error")
        self.assertLess(max(errors)[0], 5, max(errors)[1])

    def test_the_library_from_no_data(self):
        for file in LIBRARY:
            with self.subTest(file.name):
                run(HUNCH, "examples", file.name, "-o", self.folder)
                data = self.folder / f"data/{file.path.stem}.csv"
                columns = set(read_table(data)[0])
                for model in file.models:
                    self.assertLessEqual(model.columns, columns, model.name)
                self.check_refit(self.folder / file.path.name, file.models[0], data)

    def test_the_others_on_their_own_designs(self):
        for file in FILES:
            if not file.task and file.models[0].fitted:
                with self.subTest(file.name):
                    data = self.folder / f"{file.name}.csv"
                    model = file.models[0]
                    run(HUNCH, "simulate", f"{file.path}:{model.name}", *file.design, "--subjects", 2, "-o", data)
                    self.check_refit(file.path, model, data)


if __name__ == "__main__":
    unittest.main()
