"""Opens each command's report in headless Chromium.

Usage: reports_test.py PATH/TO/hunch [TEST...]. With HUNCH_SCREENSHOTS=DIR, it leaves a picture of each there.
"""

import csv
import io
import math
import os
import random
import shlex
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from browser import Browser

HUNCH = Path(sys.argv.pop(1)).resolve()
MODELS = Path(__file__).resolve().parents[3] / "models"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
AWKWARD = ["<script>", 'a&b"', "</svg><img src=x>", "../../up", "ψ" * 150]

# The labels of any figure that overlap another, or pass its edge.
ILLEGIBLE = """[...document.querySelectorAll('figure > svg')].flatMap(svg => {
  const edge = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll('text')].map(text => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                         Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  return labels.filter(([, a], i) => a.left < edge.left - 1 || a.right > edge.right + 1 || a.top < edge.top - 1 ||
                                     a.bottom > edge.bottom + 1 || labels.some(([, b], j) => i != j && meet(a, b)))
               .map(([words]) => svg.parentNode.id + ': ' + words);
})"""

# Each entry of a figure's legend, with its pen.
LEGEND = """[...document.querySelectorAll('#FIGURE path[stroke-width="1.8"] + text')].map(text => [
  text.textContent,
  ['stroke', 'stroke-dasharray'].map(name => text.previousElementSibling.getAttribute(name)).join()])"""

BANDIT = """# A comment with <b>markup</b> & an ampersand.
domain Arm = {left: 1, right: 2}
input better : Arm
input choice : Arm
input reward : 0..1 ~ bernoulli(if choice == better then 0.85 else 0.15)

model learner {
  param alpha in [0.05, 0.8] = 0.5
  param beta in [3, 10] = 4
  memory value : real[Arm] start 0 step prev(value) + alpha * point(choice) * (reward - prev(value))
  response choice ~ softmax(beta * prev(value))
  readout q = value
  summary earned = total(reward)
}

model biased {
  param bias in [0.1, 0.9] = 0.25
  response choice ~ bernoulli(bias)
  readout favourite = argmax([if a == right then bias else 1 - bias for a in Arm])
}
"""

TIMED = """input key : {left, middle, right}
input rt : real
param lean in [0, 1] = 0.6
param pace in [-3, 3] = -0.5
response key ~ [lean, 0.3 * (1 - lean), 0.7 * (1 - lean)]
response rt ~ lognormal(pace + (if key == left then 0 else 0.4), 0.3)
"""


class Reports(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser(CHROMIUM)
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "models").symlink_to(MODELS)
        (self.folder / "bandit.hunch").write_text(BANDIT)
        self.opened = 0

    def hunch(self, command, status=0):
        done = subprocess.run([HUNCH, *shlex.split(command)], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def write(self, name, header, rows):
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header.split(","), *rows])

    def play(self, subjects, rows):
        """Writes choices.csv."""
        design = [
            [name, ["control", "<patient>"][s % 2], 20 + s % 37, ["left", "right"][row // 20 % 2]]
            for s, name in enumerate(subjects)
            for row in range(rows)
        ]
        self.write("design.csv", "subject,group,age,better", design)
        self.hunch("simulate bandit.hunch:learner --data design.csv --replay better -o choices.csv")

    def report(self, command):
        """Checks what every report promises, and returns the command's table."""
        shutil.rmtree(self.folder / "figures", ignore_errors=True)
        printed = self.hunch(command + " --report report.html --figures figures").stdout
        page = self.folder / "report.html"
        visit = self.browser.open(page)
        self.opened += 1
        if pictures := os.environ.get("HUNCH_SCREENSHOTS"):
            self.browser.screenshot(Path(pictures) / f"{self._testMethodName}-{self.opened}.png")
        self.assertEqual(visit.complaints, [])
        self.assertEqual(visit.requests, [])
        self.assertLess(page.stat().st_size, 5_000_000)
        self.assertEqual(self.texts("script, img, b"), [])
        self.assertEqual(shlex.split(self.texts("dd")[0])[1:-4], shlex.split(command))
        self.assertEqual(self.browser.evaluate(ILLEGIBLE), [])
        self.figures = self.browser.evaluate("[...document.querySelectorAll('figure')].map(figure => figure.id)")
        files = {file.stem: ElementTree.parse(file) for file in (self.folder / "figures").iterdir()}
        self.assertLessEqual(set(self.figures), set(files))
        self.assertEqual(len(files) > len(self.figures), "this page leaves out" in self.texts("body")[0])
        return list(csv.DictReader(io.StringIO(printed)))

    def texts(self, selector):
        return self.browser.evaluate(f"[...document.querySelectorAll({selector!r})].map(one => one.textContent.trim())")

    def table(self, index):
        rows = f"[...document.querySelectorAll('table')[{index}].rows]"
        header, *body = self.browser.evaluate(rows + ".map(row => [...row.cells].map(one => one.textContent.trim()))")
        return [dict(zip(header, row, strict=True)) for row in body]

    def dots(self, figure):
        """The colour of each set of dots."""
        paths = f"document.querySelectorAll('#{figure} path[stroke-linecap]')"
        return self.browser.evaluate(f"[...{paths}].map(path => path.getAttribute('stroke'))")

    def assert_labels(self, figure, *labels):
        self.assertLessEqual(set(labels), set(self.texts(f"#{figure} text")))

    def assert_shown(self, text, value, within):
        self.assertAlmostEqual(float(text.replace("\N{MINUS SIGN}", "-")), float(value), delta=within)

    def test_the_browser_notices_errors_and_requests(self):
        page = self.folder / "bad.html"
        page.write_text("<img src='absent.png'><figure><svg><path d='M nan'/><text y='-50'>lost</text></svg></figure>")
        visit = self.browser.open(page)
        self.assertEqual(visit.requests, [(self.folder / "absent.png").as_uri()])
        self.assertIn("attribute d", " ".join(visit.complaints))
        self.assertEqual(self.browser.evaluate(ILLEGIBLE), [": lost"])

    def test_run(self):
        command = "run models/split.hunch:base --data models/data/split.csv"
        rows = self.report(command)
        self.assertEqual(rows, list(csv.DictReader(io.StringIO(self.hunch(command).stdout))))
        self.assertEqual(self.figures, ["subject-sim01", "mean", "subject-sim02", "subject-sim03"])
        self.assert_labels("mean", "behaviour", "cue", "p_person", "bad", "integrated", "good", "surprise", "row")
        self.assertIn("4 subjects (by column 'subject'), 384 rows", self.texts("dd"))
        self.assertEqual(self.texts("pre"), [(MODELS / "split.hunch").read_text().strip()])
        self.assertIn("start an episode", self.texts("#mean figcaption")[0])

        line = self.browser.evaluate(
            "[...document.querySelectorAll('#subject-sim01 path[stroke=\"#0072b2\"]')][2].getAttribute('d')"
        )
        heights = [float(y) for y in line[1:].split()[1::2]]
        self.assertLess(statistics.correlation(heights, [float(row["surprise"]) for row in rows[:96]]), -0.9999)

    def test_run_side_by_side(self):
        self.report(
            "run models/tracking.hunch --data models/data/tracking.csv --show sim05 --plot estimate,probability"
        )
        self.assertNotIn("outcome", self.texts("text"))
        self.assertEqual(self.figures, ["subject-sim05", "mean"])
        self.assert_labels("mean", "delta_rule", "leaky_counts", "change_point", "estimate", "probability")
        self.assertIn("start a sequence", self.texts("#mean figcaption")[0])

    def test_run_long(self):
        self.play(["one"], 100_000)
        self.report("run bandit.hunch --data choices.csv --grid alpha=0.1:0.7:3 -o out.csv")
        self.assertEqual(self.figures, ["subject-one", "subject-one-2", "subject-one-start", "subject-one-start-2"])
        self.assert_labels("subject-one", "learner, alpha = 0.4", "80000")
        self.assertIn("about 250 at a time", self.texts("figcaption")[0])

    def test_run_extremes(self):
        (self.folder / "wild.hunch").write_text(
            "input x : real\nreadout vast = x * 1e308\nreadout tiny = x * 1e-320\nreadout endless = 1 / x\n"
            "readout close = 1 + x * 1e-7\nreadout never = prev(x, 9)\nreadout wide = [x * k for k in 1..500]\n"
        )
        self.write("x.csv", "subject,x", [["a", -1], ["a", 0], ["a", ""], ["a", 1], ["b", 1]])
        self.report("run wild.hunch --data x.csv")
        self.assertIn("Infinite values are left out", self.texts("figcaption")[0])

    def test_summaries(self):
        self.play(AWKWARD, 40)
        rows = self.report("run bandit.hunch --data choices.csv --summary")
        self.assert_shown(self.table(0)[1]["learner: loglik"], rows[1]["loglik"], 0.01)
        self.report("run bandit.hunch --data choices.csv --summary --grid alpha=0.7,0.1,0.4")
        self.assert_labels("grid-alpha", "loglik", "earned", "alpha")

    def test_simulate(self):
        self.report("simulate models/roving.hunch:second_order --subjects 4 --rows 300")
        self.assert_labels("subject-1", "stimulus", "catch", "regime", "hidden state", "p_fast", "ps")
        self.assertIn("drawing stimulus for 4 subjects, 1200 rows", self.texts("dd"))

    def test_names_stay_text(self):
        self.play(AWKWARD, 60)
        self.report("run bandit.hunch --data choices.csv --show " + shlex.quote(",".join(AWKWARD)))
        self.assertLessEqual({"Subject <script>", 'Subject a&b"', "Subject </svg><img src=x>"}, set(self.texts("h3")))
        self.assertEqual(self.texts("pre"), [BANDIT.strip()])
        self.report("compare bandit.hunch --data choices.csv")
        self.assert_labels("evidence", "<script>", 'a&b"')
        self.assertEqual([row["subject"] for row in self.table(1)[:4]], AWKWARD[:4])
        winners = self.browser.evaluate(
            "document.querySelector('#evidence path[stroke-width=\"6\"]').getAttribute('d')"
        )
        self.assertEqual(winners.count("M"), len(AWKWARD))

    def test_an_estimate_that_is_only_its_prior_is_drawn_with_its_error(self):
        self.play(["one", "two", "three"], 20)
        (self.folder / "vague.hunch").write_text(
            "input choice : {left, right}\nparam w = 0 ~ normal(0, 2)\nresponse choice ~ bernoulli(sigmoid(w / 1000))\n"
        )
        self.report("fit vague.hunch --data choices.csv")
        self.assert_labels("vague-parameters", "\N{MINUS SIGN}2", "2")
        bars = self.browser.evaluate(
            "document.querySelector('#vague-parameters path[stroke-width=\"0.7\"]').getAttribute('d')"
        )
        self.assertEqual(bars.count("M"), 3)

    def test_fit_and_compare_693_subjects(self):
        self.play(range(1, 694), 20)
        self.report("fit bandit.hunch --data choices.csv --keep group,age -o fits.csv")
        fits = list(csv.DictReader(io.StringIO((self.folder / "fits.csv").read_text())))
        for status in ("ok", "at_bound", "flat"):
            count = sum(fit["status"] == status for fit in fits if fit["model"] == "learner")
            self.assertEqual(self.table(0)[0][status], str(count))
        self.assert_labels("learner-parameters-group", "alpha", "[0.05, 0.8]", "control", "<patient>")
        self.assert_labels("learner-parameters-group", "n = 347", "n = 346")
        self.assertEqual(len(set(self.dots("learner-parameters-group"))), 2)
        ages, rates = ([float(fit[name]) for fit in fits[:693]] for name in ("age", "alpha"))
        trend = f"r = {statistics.correlation(ages, rates):.2f}, n = 693".replace("-", "\N{MINUS SIGN}")
        self.assert_labels("learner-parameters-age", "age", trend)
        self.assert_labels("learner-predictions", "p(choice = right)", "observed", "predicted")
        self.assert_labels("learner-predictions", "group = control (n = 347)")
        alphas = [float(fit["alpha"]) for fit in fits if fit["model"] == "learner" and fit["group"] == "control"]
        self.assertEqual(self.table(1)[2]["subjects"], "group = control")
        self.assert_shown(self.table(1)[2]["median"], statistics.median(alphas), 0.001)
        self.assertEqual(len(self.table(2)), 693)

        ranking = self.report("compare --fits fits.csv")
        self.assert_labels(
            "frequencies", *(f"{float(row[name]):.3f}" for row in ranking for name in ("frequency", "pxp"))
        )
        self.assertEqual(self.table(0)[0]["model"], "learner")
        self.report("compare --fits fits.csv --by group")
        self.assertEqual(self.texts("h2"), ["group = control: 347 subjects", "group = <patient>: 346 subjects"])

    def test_a_far_bound_does_not_flatten_the_estimates(self):
        header = "model,subject,status,n_params,beta,beta.se"
        rows = [["m", s, "ok", 1, 2 + s / 10, 0.1] for s in range(10)]
        self.write("fits.csv", header, [*rows, ["m", "lost", "flat", 1, 500, "NA"]])
        self.report("report fits.csv")
        self.assert_labels("m-parameters", "2", "2.8", "n = 11")
        self.assertNotIn("500", self.texts("#m-parameters text"))
        self.assertIn("Arrowheads", self.texts("figcaption")[0])

    def test_predict(self):
        self.play(AWKWARD + list(range(7)), 60)
        self.hunch("fit bandit.hunch:learner --data choices.csv -o fits.csv")
        command = "predict bandit.hunch:learner --data choices.csv --params fits.csv --replay better"
        rows = self.report(command + " --by group --along row")
        self.assertEqual(self.figures, ["choice-along-row", "statistics"])
        self.assert_labels("choice-along-row", "p(choice = right)", "group = <patient>, n = 6", "learner", "observed")
        self.assert_labels("statistics", "earned", "control", "n = 6")
        self.assert_shown(self.table(0)[0]["predicted"], rows[0]["predicted"], 0.05)
        people = self.browser.evaluate(
            "document.querySelector('#choice-along-row path[stroke-linecap]').getAttribute('d')"
        )
        heights = [float(dot.split()[1].removesuffix("h.01")) for dot in people.split("M")[1:]]
        curve = [row for row in rows if row["statistic"] == "choice.right" and row["row"] != "NA"][:60]
        self.assertLess(statistics.correlation(heights, [float(row["observed"]) for row in curve]), -0.9999)
        self.report(command + " --by subject --along q.right")

    def test_labels_are_drawn_by_their_shares_and_times_by_their_quantiles(self):
        (self.folder / "timed.hunch").write_text(TIMED)
        self.hunch("simulate timed.hunch --subjects 12 --rows 100 -o timed.csv")
        self.report("fit timed.hunch --data timed.csv")
        self.assertEqual(
            self.figures, ["timed-parameters", "timed-key-along-row", "timed-key-levels", "timed-rt-quantiles"]
        )
        self.assert_labels("timed-key-along-row", "p(key = left)", "p(key = middle)", "p(key = right)")
        self.assert_labels("timed-key-levels", "left", "middle", "right", "share", "timed")
        self.assert_labels("timed-rt-quantiles", "rt, if key = left", "rt, if key = right", "quantile")

    def test_export(self):
        self.play(AWKWARD[:3], 40)
        rows = list(csv.reader(io.StringIO((self.folder / "choices.csv").read_text())))
        self.write("timed.csv", ",".join([*rows[0], "onset"]), [[*row, i % 40 * 5] for i, row in enumerate(rows[1:])])
        self.report("export bandit.hunch:learner --data timed.csv -o out")
        self.assert_labels("sub-script_task-learner", "q.left", "q.right", "onset (s)")
        with (self.folder / "out/sub-script_task-learner_events.tsv").open() as file:
            self.assertEqual(len(list(csv.DictReader(file, delimiter="\t"))), 80)
        self.assertEqual(self.table(0)[0]["q.left"], "1.00")

    def test_saved_fits_are_drawn_as_fresh_ones_are(self):
        self.play(range(12), 60)
        fit = "fit bandit.hunch --data choices.csv --keep group"
        self.report(fit)
        fresh = self.browser.evaluate("[...document.querySelectorAll('figure')].map(figure => figure.outerHTML)")
        for shard in (1, 2):
            self.hunch(f"{fit} --shard {shard}/2 -o part-{shard}.csv")
        self.hunch("merge part-1.csv part-2.csv -o fits.csv")
        self.report("report fits.csv")
        saved = self.browser.evaluate("[...document.querySelectorAll('figure')].map(figure => figure.outerHTML)")
        self.assertEqual(saved, fresh)
        self.assertIn("only shard 1/2", self.hunch("report part-1.csv").stderr)
        self.assertTrue((self.folder / "part-1.html").exists())

        self.play(range(12), 50)
        self.report("report fits.csv")
        self.assertEqual(self.figures, ["learner-parameters-group", "biased-parameters-group"])
        self.assertIn("choices.csv has changed", self.texts(".warning")[0])
        self.assertIn("neither fits nor draws", self.hunch("report choices.csv", 1).stderr)

    def test_saved_posteriors(self):
        self.play(range(12), 30)
        sample = "sample bandit.hunch:biased --data choices.csv --effect group --chains 2 --warmup 100 --draws 100"
        for shard in (1, 2):
            self.hunch(f"{sample} --shard {shard}/2 -o part-{shard}.csv")
        table = self.hunch("merge part-1.csv part-2.csv --save draws.csv").stdout
        self.hunch(f"{sample} --keep group --each people.csv")
        self.report("report draws.csv people.csv")
        self.assertLessEqual({"biased-effects", "biased-ranks", "biased-parameters-group"}, set(self.figures))
        self.assertNotIn("biased-shrinkage", self.figures)
        self.assert_labels("biased-by-group", "control", "n = 6")
        self.assertEqual(len(set(self.dots("biased-by-group"))), 3)

        (self.folder / "choices.csv").unlink()
        self.report("report draws.csv")
        self.assertEqual(self.figures, ["biased-effects", "biased-parameters"])
        self.assert_shown(self.table(0)[1]["mean"], list(csv.DictReader(io.StringIO(table)))[1]["mean"], 0.01)

    def test_recover(self):
        self.play(["one"], 120)
        rows = self.report("recover bandit.hunch --data design.csv --replay better --subjects 30")
        own = [row for row in rows if row["generated_by"] == row["model"] == "learner"]
        r = statistics.correlation([float(row["alpha"]) for row in own], [float(row["alpha.true"]) for row in own])
        self.assert_labels("learner-recovery", "alpha", "true", "fitted", f"r = {r:.2f}")
        rival = [row for row in rows if row["generated_by"] == "learner" and row["model"] == "biased"]
        wins = sum(float(a["bic"]) < float(b["bic"]) for a, b in zip(own, rival, strict=True))
        self.assertEqual(self.texts("#confusion text")[0], f"{wins / 30:.2f}")
        r = statistics.correlation([float(row["beta"]) for row in own], [float(row["alpha.true"]) for row in own])
        self.assert_labels("learner-trade-offs", "true", "fitted", f"{r:.2f}")

    def test_recover_studies(self):
        self.play(["one"], 30)
        self.report(
            "recover bandit.hunch:biased --data design.csv --replay better --studies 20 --subjects 8,16 --effect group"
            " --chains 1 --warmup 50 --draws 100"
        )
        self.assert_labels("biased-power", "subjects", "power", "8", "16", "size from the prior")
        self.assert_labels("biased-calibration", "rank", "studies", "16 subjects")

    def test_regress(self):
        noise = random.Random(1)
        names = [f"{channel}_{time}" for channel in ("Fz", "Cz", "Pz") for time in ("m100", 0, 100, 200, 300, 400)]
        rows = []
        for row in range(1200):
            rare = int(noise.random() < 0.2)
            rows.append([row // 200, rare, *(noise.gauss(2 * rare * (name == "Pz_300"), 1) for name in names)])
        self.write("eeg.csv", ",".join(["subject", "stimulus", *names]), rows)
        command = "regress models/dirichlet.hunch:dc_sp,dc_tp1 --data eeg.csv --signals Fz_m100:Pz_400 --grid tau=0:1:5"
        best = max((row for row in self.report(command + " --group")), key=lambda row: float(row["log_bayes_factor"]))
        self.assertEqual(self.figures, ["group-map", "group-course", "evidence-map", "evidence-course", "grid"])
        self.assert_labels("group-map", "null", "dc_sp.ps", "Cz", "\N{MINUS SIGN}100", "time")
        self.assertEqual(self.table(1)[0]["peak"], "Pz_300")
        self.assert_shown(self.table(1)[0]["log Bayes factor"], best["log_bayes_factor"], 0.005)
        pens = {
            figure: self.browser.evaluate(LEGEND.replace("FIGURE", figure))
            for figure in ("group-course", "evidence-course", "grid")
        }
        named = {(name, pen) for legend in pens.values() for name, pen in legend}
        self.assertTrue(all(pens.values()))
        self.assertEqual(len({name for name, _ in named}), len(named))
        self.assertEqual(len({pen for _, pen in named}), len(named))
        self.report(command.replace("Fz_m100", "Fz_300"))
        self.assert_labels("evidence-map", "dc_tp1.bs", "Fz_300", "signal")

    def test_regress_large(self):
        noise = random.Random(1)
        shape = (30, 64, 359)
        self.write("s.csv", "stimulus", [[noise.randrange(2)] for _ in range(shape[0])])
        header = f"{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}".ljust(117) + "\n"
        array = b"\x93NUMPY\x01\x00" + struct.pack("<H", 118) + header.encode() + noise.randbytes(math.prod(shape))
        (self.folder / "s.npy").write_bytes(array)
        self.report("regress models/dirichlet.hunch --data s.csv --signal-file s.npy --grid tau=0:1:5 -o out.csv")
        self.assert_labels("evidence-map", "channel", "time", "dc_tp2.cs")

    def test_check(self):
        self.report("check " + " ".join(f"models/{file.name}" for file in sorted(MODELS.glob("*.hunch"))))
        self.assert_labels("full-graph", "prevalence", "table, learned", "person", "harmful", "rating", "sd_obs")
        self.assert_labels("rescorla_wagner-graph", "value", "memory, 2 entries", "response, 2 levels", "alpha")

    def test_a_wrong_place_is_refused_before_the_work(self):
        self.play(["one"], 10)
        shutil.copy(self.folder / "choices.csv", self.folder / "choices.html")
        for options, status, message in [
            ("--report choices.csv", 2, "ends in .html"),
            ("--report choices.html", 2, "would replace"),
            ("--report absent/report.html", 1, "absent/report.html"),
            ("--figures choices.csv", 1, "cannot make the folder"),
            ("--show one", 2, "add --report"),
            ("--plot value --report report.html", 2, "nothing called 'value'"),
            ("--show two --report report.html", 2, "no subject 'two'"),
        ]:
            refused = self.hunch(f"run bandit.hunch --data choices.html {options}", status)
            self.assertIn(message, refused.stderr)
            self.assertEqual(refused.stdout, "")


if __name__ == "__main__":
    if not CHROMIUM:
        sys.exit("these tests need Chromium")
    unittest.main()
