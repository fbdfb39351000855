// Each folder of released/ holds what that release stored. Its files never change, and every later release opens them.
#include "runtime/jobs/journal.hpp"
#include "tests/cli/commands/fixtures.hpp"

namespace hunch::test {
namespace {

struct Released : Console {
  explicit Released(const std::string& version) {
    std::filesystem::copy(HUNCH_SOURCE_DIR "/tests/cli/commands/released/" + version, path());
  }

  /// The estimate is each subject's mean.
  void check_fits(const std::string& name) const {
    const Printed fits(read(name));
    for (const char* const model : {"narrow", "wide"}) {
      const Numbers centres = fits.where("model", model).numbers("centre");
      const Numbers means{1.5, 1.5, -2};
      for (std::size_t i = 0; i < means.size(); ++i) CHECK_THAT(centres.at(i), WithinAbs(means[i], 1e-6));
    }
  }
};

constexpr const char* resume_released = "fit centre.hunch --data trials.csv -o fits.csv --resume";

}  // namespace

TEST_CASE("the shards and saved fits of 0.1.0 are merged and compared") {
  Released files("0.1.0");
  files.output("merge part-1.csv part-2.csv -o fits.csv");
  files.check_fits("fits.csv");
  CHECK_THAT(files.type("compare --fits part-1.csv part-2.csv").err, says("Compared on 3 subjects"));
}

TEST_CASE("a fit that 0.1.0 left on a full disk is resumed") {
  Released files("0.1.0");
  CHECK_THAT(files.type(resume_released).err, says("resuming from 3 finished"));
  files.check_fits("fits.csv");
}

TEST_CASE("a pooled fit that 0.2.0 left on a full disk is resumed") {
  Released files("0.2.0");
  {
    const Journal journal(files.path("pooled.csv.partial"));
    CHECK(journal.find("0 fit narrow").value().n_optima == 1);
    CHECK(journal.find_numbers("fit narrow, pooling round 3").has_value());
  }
  const std::string fit = "fit centre.hunch --data trials.csv --pool";
  CHECK_THAT(files.type(fit + " -o pooled.csv --resume").err, says("resuming from 11 finished"));
  const Numbers resumed = Printed(files.read("pooled.csv")).numbers("centre"),
                afresh = files.table(fit).numbers("centre");
  for (std::size_t i = 0; i < afresh.size(); ++i) CHECK_THAT(resumed.at(i), WithinAbs(afresh[i], 0.01));
}

TEST_CASE("the draws, shards and unfinished chains of 0.2.0 are summarised, merged and resumed") {
  Released files("0.2.0");
  const std::string sample = "sample centre.hunch:narrow --data trials.csv";
  const std::string table = files.output(sample + " --posterior draws.csv");
  CHECK_THAT(Printed(table).numbers("mean").at(0), WithinAbs(-0.1541642515, 1e-9));
  CHECK(files.output("merge chains-1.csv chains-2.csv") == table);
  CHECK_THAT(files.type(sample + " --chains 2 --warmup 40 --draws 10 -o table.csv --resume").err,
             says("resuming from 4 finished"));
  CHECK(files.read("table.csv") == table);
}

TEST_CASE("the shards of 0.2.0's studies are merged") {
  Released files("0.2.0");
  const Printed effect = files.table("merge studies-1.csv studies-2.csv").where("parameter", "centre.group");
  CHECK(effect.numbers("power") == Numbers{0.5});
  CHECK_THAT(effect.numbers("bias").at(0), WithinAbs((0.6628966981 + 0.9972825469) / 2 - 1, 1e-9));
}

TEST_CASE("the fits that another version kept are resumed, with a warning") {
  Released files("0.1.0");
  {
    Journal journal(files.path("fits.csv.partial"));
    const Fit kept = journal.find("0 fit narrow").value();
    Job job = journal.job();
    job["version"] = "0.0.9";
    journal.restart(job);
    journal.add("0 fit narrow", kept);
  }
  CHECK_THAT(files.type(resume_released).err, says("resuming from 1 finished") && says("hunch 0.0.9"));
  files.check_fits("fits.csv");
}

}  // namespace hunch::test
