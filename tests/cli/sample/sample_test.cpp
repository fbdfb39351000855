#include <csignal>
#include <filesystem>
#include <thread>

#include "tests/cli/sample/learners.hpp"

namespace hunch::test {
namespace {

using Words = std::vector<std::string>;

Words briefly(Words words) {
  words.insert(words.end(), {"--warmup", "100", "--draws", "150"});
  return words;
}

double cell_of(const TextTable& table, const std::string& name, const std::string& column) {
  long row = 0;
  while (row < table.rows() && table.text(row, 1) != name) ++row;
  INFO(name);
  REQUIRE(row < table.rows());
  return table.number(row, table.require(column));
}

TEST_CASE("with the responses left out, the table is the stated prior") {
  Learners study;
  study.simulate({.sessions = 2}, 1);
  const TextTable table =
      parse_table(study.succeed({"--prior-only", "--effect", "alpha:age", "--within", "session", "--prior",
                                 "beta.sd=normal(0, 0.5)", "--prior", "beta.typical=uniform(2, 4)"}),
                  "table");
  const auto check = [&](const std::string& name, double mean, double sd) {
    CHECK_THAT(cell_of(table, name, "mean"), WithinAbs(mean, 4 * cell_of(table, name, "mcse")));
    CHECK_THAT(cell_of(table, name, "sd"), WithinRel(sd, 0.08));
    CHECK(cell_of(table, name, "ess_bulk") >= 400);
  };
  check("alpha.mean", 0, 1.5);
  check("alpha.age", 0, 1);
  check("alpha.session", 0, 1);
  check("alpha.sd_within", 0.7979, 0.6028);
  check("alpha.icc", 0.5, 0.3536);
  check("beta.sd", 0.3989, 0.3014);
  check("beta.typical", 3, 0.5774);
  CHECK(table.rows() == 13);
}

TEST_CASE("a coin's posterior and its leave-one-out score are the exact ones") {
  Learners study;
  study.write("learner.hunch", "input y : 0..1\nparam p in [0, 1] = 0.5 ~ beta(2, 3)\nresponse y ~ bernoulli(p)");
  study.write("trials.csv", "subject,y\na,1\na,1\na,0\na,1\na,1\na,NA\nb,0\nc,NA\n");
  (void)study.succeed({"--separate", "--each", "each.csv"});
  const TextTable each = study.table("each.csv");
  CHECK_THAT(cell_of(each, "a", "p"), WithinAbs(0.6, 0.012));
  CHECK_THAT(cell_of(each, "a", "p.se"), WithinAbs(std::sqrt(0.24 / 11), 0.008));
  CHECK_THAT(cell_of(each, "a", "elpd_loo"), WithinAbs(4 * std::log(5.0 / 9) + std::log(3.0 / 9), 0.08));
  CHECK(cell_of(each, "a", "n_responses") == 5);
  CHECK_THAT(cell_of(each, "b", "p"), WithinAbs(1.0 / 3, 0.012));
  CHECK_THAT(cell_of(each, "c", "p"), WithinAbs(0.4, 0.015));
  CHECK(cell_of(each, "c", "n_responses") == 0);
}

TEST_CASE("threads, shards and saved draws all give the same results") {
  Learners study;
  study.simulate({.effect = true}, 2);
  const std::string table =
      study.succeed(briefly({"--effect", "group", "--threads", "1", "--save", "all.csv", "--each", "each.csv"}));
  CHECK(study.succeed(briefly({"--effect", "group", "--threads", "3"})) == table);
  CHECK(study.succeed(briefly({"--effect", "group", "--seed", "2"})) != table);
  CHECK(study.read("all.csv").starts_with(".chain,.iteration,.draw,.divergent,alpha.mean,alpha.group,alpha.sd,"));
  for (const std::string k : {"1", "2", "3"}) {
    (void)study.succeed(briefly({"--effect", "group", "--shard", k + "/3", "-o", k + ".csv", "--save", k + ".tsv"}));
  }
  CHECK(run_hunch(study, {"merge", "2.csv", "1.csv", "3.csv", "--save", "merged.csv"}).out == table);
  CHECK(study.read("merged.csv") == study.read("all.csv"));
  CHECK(run_hunch(study, {"merge", "1.tsv", "2.tsv", "3.tsv"}).out == study.read("all.csv"));
  CHECK(study.succeed({"--effect", "group", "--posterior", "merged.csv", "--each", "again.csv"}) == table);
  for (const char* const column : {"alpha", "elpd_loo"}) {
    CHECK(cell_of(study.table("again.csv"), "s3", column) == cell_of(study.table("each.csv"), "s3", column));
  }
  CHECK_THAT(study.sample({"--posterior", "merged.csv"}).err, ContainsSubstring("another model or study"));
}

TEST_CASE("compare ranks by leaving one out, from models as from each session's saved scores") {
  Learners study;
  study.simulate({.sessions = 2}, 5);
  study.write("coin.hunch", "input choice : 0..1\nparam p in [0, 1] = 0.5\nresponse choice ~ bernoulli(p)");
  const auto run = [&](Words words) { return run_hunch(study, briefly(std::move(words))); };
  const Outcome direct =
      run({"compare", "learner.hunch", "coin.hunch", "--data", "trials.csv", "--within", "session", "--evidence=loo"});
  (void)study.succeed(briefly({"coin.hunch", "--within", "session", "--each", "each.csv"}));
  CHECK(run_hunch(study, {"compare", "--fits", "each.csv", "--evidence=loo"}).out == direct.out);
  const TextTable each = study.table("each.csv"), ranking = parse_table(direct.out, "ranking");
  double sum = 0;
  for (long row = 0; row < 16; ++row) sum += each.number(row, each.require("elpd_loo"));
  CHECK_THAT(ranking.number(0, ranking.require("elpd_loo")), WithinRel(sum, 1e-12));
  CHECK_THAT(run_hunch(study, {"compare", "--fits", "each.csv", "each.csv", "--evidence=loo"}).err,
             ContainsSubstring("already has a fit"));
  CHECK_THAT(run({"compare", "learner.hunch", "--data", "trials.csv"}).err, ContainsSubstring("is for sampling"));

  Words words{"run", "coin.hunch", "--data", "trials.csv", "--params", "each.csv", "--summary"};
  CHECK_THAT(run_hunch(study, words).err, ContainsSubstring("--subject subject,session"));
  words.insert(words.end(), {"--subject", "subject,session"});
  CHECK(parse_table(run_hunch(study, words).out, "summary").rows() == 16);
}

TEST_CASE("a subject with one row, one with no responses and one who never varies stop nobody") {
  Learners study;
  study.simulate({}, 6);
  std::string text = study.read("trials.csv") + "brief,a,1,0,1,1\n";
  for (int row = 0; row < 30; ++row) text += fmt::format("absent,a,1,0,NA,NA\nrigid,a,1,0,1,{}\n", row % 2);
  study.write("trials.csv", text);
  const Outcome outcome = study.sample({"--each", "each.csv"});
  REQUIRE(outcome.status == 0);
  CHECK_THAT(outcome.err, !ContainsSubstring("R-hat") && !ContainsSubstring("ESS"));
  const TextTable each = study.table("each.csv");
  CHECK(cell_of(each, "absent", "n_responses") == 0);
  CHECK_THAT(cell_of(each, "brief", "elpd_loo"), WithinAbs(std::log(0.5), 1e-9));
  // Neither says anything of itself, so both are draws from the group.
  CHECK_THAT(cell_of(each, "brief", "alpha"), WithinAbs(cell_of(each, "absent", "alpha"), 0.03));
  CHECK(cell_of(each, "rigid", "n_responses") == 30);
}

TEST_CASE("a killed run resumes to the draws of an unbroken one") {
  Learners study;
  study.simulate({}, 3);
  Words words{"--chains", "2", "--draws", "2500", "--threads", "1", "-o", "table.csv"};
  (void)study.succeed(words);
  const std::string whole = study.read("table.csv");
  std::filesystem::remove(study.path("table.csv"));
  Words command{HUNCH_PROGRAM, "sample", "learner.hunch", "--data", "trials.csv"};
  command.insert(command.end(), words.begin(), words.end());
  Running running = study.start(command);
  const auto kept = [&] {
    std::error_code absent;
    return std::filesystem::file_size(study.path("table.csv.partial"), absent) > 60'000 && !absent;
  };
  for (int wait = 0; wait < 30'000 && !kept(); ++wait) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  running.signal(SIGKILL);
  REQUIRE(running.wait().status == 128 + SIGKILL);
  words.emplace_back("--resume");
  CHECK_THAT(study.sample(words).err, ContainsSubstring("resuming from"));
  CHECK(study.read("table.csv") == whole);
}

TEST_CASE("a run that is too short says so, and the report draws each part") {
  Learners study;
  study.simulate({.effect = true}, 4);
  const Outcome outcome =
      study.sample({"--effect", "group", "--effect", "age", "--warmup", "20", "--draws", "20", "--report", "r.html"});
  CHECK_THAT(outcome.err, ContainsSubstring("R-hat is above 1.01") && ContainsSubstring("ESS is below 400") &&
                              ContainsSubstring("'a' is -0.5 and 'b' is +0.5"));
  for (const char* const title :
       {"Effects", "by group", "by age", "Shrinkage", "Prior and posterior", "Ranks", "disagree"}) {
    CHECK_THAT(study.read("r.html"), ContainsSubstring(title));
  }
}

TEST_CASE("what was amiss with the chains is said again by whatever reads their files") {
  Learners study;
  study.simulate({.sessions = 2}, 4);
  (void)study.succeed({"--within", "session", "--effect", "group", "--warmup", "5", "--draws", "10", "--each",
                       "each.csv", "--save", "draws.csv", "--report", "r.html"});
  CHECK_THAT(study.read("r.html"), ContainsSubstring("n = 4"));
  const Words data{"learner.hunch", "--data", "trials.csv", "--subject", "subject,session"};
  const auto said = [&](Words words, bool with_data) {
    if (with_data) words.insert(words.begin() + 1, data.begin(), data.end());
    return run_hunch(study, words).err;
  };
  const auto repeats = ContainsSubstring("was sampled, the chains disagree");
  CHECK_THAT(said({"compare", "--fits", "each.csv", "--evidence=loo"}, false), repeats);
  CHECK_THAT(said({"report", "each.csv"}, false), repeats);
  CHECK_THAT(said({"run", "--params", "each.csv", "--summary"}, true), repeats);
  (void)said({"compare", "--evidence=loo", "--warmup", "5", "--draws", "10", "--report", "c.html"}, true);
  CHECK_THAT(study.read("c.html"), ContainsSubstring("the chains disagree"));
}

TEST_CASE("a code for a missing score, a condition taken for a group and a prior on the wrong scale are named") {
  Learners study;
  study.simulate({.sessions = 2}, 4);
  study.write("people.csv", "subject,score\ns0,3\ns1,4\ns2,-999\ns3,5\ns4,3\ns5,6\ns6,2\ns7,4\n");
  CHECK_THAT(
      study.sample(briefly({"--subject-table", "people.csv", "--effect", "score", "--prior", "alpha.mean=beta(2, 2)"}))
          .err,
      ContainsSubstring("--missing -999") && ContainsSubstring("name alpha.typical"));
  CHECK_THAT(study.sample({"--effect", "session"}).err, ContainsSubstring("use --within session"));
}

TEST_CASE("mistakes in a call or a covariate are named") {
  Learners study;
  study.write("trials.csv",
              "subject,site,group,twin,age,gap,choice,reward\n1,x,a,0,20,1,0,1\n2,x,b,1,30,NA,1,1\n3,x,a,0,40,2,1,0\n"
              "4,x,b,1,old,3,0,0\n");
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"--effect", "site"}, "is constant"},
      {{"--effect", "gap"}, "trials.csv:3: subject '2' has no value"},
      {{"--effect", "age"}, "trials.csv:5: 'age' is 'old'"},
      {{"--effect", "group", "--effect", "beta:twin"}, "the effects on 'beta' are collinear"},
      {{"--effect", "alhpa:group"}, "no model samples a parameter 'alhpa'"},
      {{"--effect", "beta:group", "--common", "beta"}, "one value for everybody"},
      {{"--effect", "group", "--separate"}, "needs a group"},
      {{"--within", "group"}, "use --effect group"},
      {{"--prior", "alpha.spread=normal(0, 1)"}, "is no row that has a prior"},
      {{"--prior", "alpha.sd=normal(0, -1)"}, "the sd must be positive"},
      {{"--save", "trials.csv"}, "--save would replace trials.csv"},
      {{"--each", "a.csv", "-o", "./a.csv"}, "--each would replace a.csv"},
      {{"--shard", "1/5"}, "more shards (5) than chains (4)"},
      {{"--chains", "1000", "--draws", "1000000"}, "more than the limit"}};
  for (const auto& [words, message] : mistakes) {
    const Outcome outcome = study.sample(words);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, ContainsSubstring(message));
  }
  study.write("learner.hunch", "input reward : real\nparam centre = 0\nresponse reward ~ normal(centre, 1)");
  CHECK_THAT(study.sample({}).err, ContainsSubstring("neither a prior nor two bounds"));
}

}  // namespace
}  // namespace hunch::test
