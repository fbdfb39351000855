// The shortcuts that the kernel's drivers take must not show in the results.
#include <cmath>
#include <string>
#include <vector>

#include "compiler/toolchain/build.hpp"
#include "tests/reference/generator/random_model.hpp"
#include "tests/reference/jobs.hpp"
#include "tests/reference/steps.hpp"
#include "tests/support/catch.hpp"

namespace hunch::reference {
namespace {

void check_agrees(const typed::Model& model, Purpose purpose, const Job& job, const Outcome& outcome) {
  const std::string fault = outcome.failure + departure(model, purpose, job, outcome);
  INFO(fault);
  CHECK(fault.empty());
}

std::vector<unsigned char> sequences(int count, int rows) {
  std::vector<unsigned char> marks;
  for (int sequence = 0; sequence < count; ++sequence) {
    const std::size_t first = marks.size();
    marks.resize(first + rows + sequence % 5);
    marks[first] = kernel::mark::starts_sequence | kernel::mark::starts_episode;
    marks.back() |= kernel::mark::ends_episode;
  }
  return marks;
}

}  // namespace

TEST_CASE("rows that are computed in blocks give the bits of a lone run, and its first fault") {
  const typed::Model model = checked(R"(
    input full_x : real
    input y : bool
    input r : 0..15
    param spread in [0.5, 4] = 2
    episodes of 3
    state s : 0..15 start uniform
    state k : 0..11 ~ gaussian(s, spread)
    observe y ~ bernoulli(full_x * (k + 1) / 13)
    response r ~ normalize(belief(s) + (if full_x == 0.5 then -1 else 0.01) * point(0)))");
  const Generated generated = generate(model);
  REQUIRE_THAT(generated.code, ContainsSubstring("sum_ahead"));
  const Model built = build_model(generated);
  std::vector<Rows> subjects;
  subjects.reserve(5);
  for (int seed = 0; seed < 5; ++seed) subjects.push_back(random_rows(model, random_marks(model, 43, 0), seed));
  // The response fails on row 4, and so does the data of row 5, which is read before that.
  subjects[4].columns[0][4] = 0.5;
  subjects[4].columns[0][5] = 9;
  subjects[4].columns[1][5] = subjects[4].columns[2][4] = 1;
  std::vector<Job> jobs;
  jobs.reserve(subjects.size());
  for (const Rows& rows : subjects) jobs.push_back({&rows, {1.0 + static_cast<double>(jobs.size()) / 2}});

  const std::vector<Outcome> alone = run_jobs(built, Purpose::gradient, Lanes::one, jobs);
  CHECK(alone[0].failure.empty());
  CHECK(alone[4].failed_row == 4);
  for (const Lanes lanes : {Lanes::points, Lanes::subjects}) {
    const std::vector<Outcome> packed = run_jobs(built, Purpose::gradient, lanes, jobs);
    for (int job = 0; job < 4; ++job) CHECK(same_bits(packed[job], alone[job]));
    CHECK(packed[4].failure == alone[4].failure);
  }
}

TEST_CASE("subjects of unequal lengths share lanes, and get the bits and the faults of lone runs") {
  const Purpose purpose = GENERATE(Purpose::gradient, Purpose::summaries, Purpose::readouts);
  const typed::Model model = checked(R"(
    input full_x : real
    input r : real
    param rate in [0, 1] = 0.5
    reset by block
    memory level start 0 step prev(level) + rate * (full_x - prev(level))
    response r ~ normal(prev(level) + full_x + time / 100, 1)
    readout root = sqrt(4 - full_x)
    summary rows = total(1)
    summary mean_root = average(root))");
  std::vector<Rows> subjects;
  for (int seed = 0; seed < 21; ++seed)
    subjects.push_back(random_rows(model, sequences(1 + seed % 4, 1 + 7 * seed % 45), seed));
  subjects[7].columns[0].back() = 5;
  subjects[7].columns[1].back() = 1;
  subjects[9].columns[0][3] = std::nan("");
  subjects[9].columns[1][3] = 1;
  std::vector<Job> jobs;
  jobs.reserve(subjects.size());
  for (const Rows& rows : subjects) jobs.push_back({&rows, {0.04 * static_cast<double>(jobs.size())}});

  const Model built = built_from(model, Build::quick);
  CHECK(built.entry(purpose, Lanes::subjects).episodes == kernel::Episodes::ignored);
  const std::vector<Outcome> alone = run_jobs(built, purpose, Lanes::one, jobs);
  const std::vector<Outcome> packed = run_jobs(built, purpose, Lanes::subjects, jobs);
  CHECK(alone[7].failure.empty() == (purpose == Purpose::gradient));
  CHECK(alone[9].failure.empty() == (purpose == Purpose::readouts));
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    INFO(job << packed[job].failure);
    CHECK(same_bits(packed[job], alone[job]));
  }

  // Equal lengths, which end anywhere in a block of rows.
  for (int rows = 1; rows <= 41; ++rows) {
    for (int seed = 0; seed < 21; ++seed) subjects[seed] = random_rows(model, sequences(1, rows), seed);
    INFO(rows);
    CHECK(std::ranges::equal(run_jobs(built, purpose, Lanes::subjects, jobs),
                             run_jobs(built, purpose, Lanes::one, jobs), same_bits));
  }
}

TEST_CASE("a gradient in reverse mode has the same bits however its tape is cut") {
  const auto [observer, lanes] = GENERATE(table<std::string, Lanes>({
      {"let seen = full_x", Lanes::points},
      {R"(episodes of 7
          table move(bool) -> bool ~ dirichlet(1 + gain)
          state s : bool start uniform step move(prev(s))
          observe y ~ stay(s, 0.5 + rate / 3)
          let seen = full_x * forecast(s)[true])",
       Lanes::subjects},
      {R"(table emit(k: bool) -> bool = stay(k, 0.7)
          state s : bool start uniform step stay(prev(s), 0.8)
          observe y ~ emit(s)
          estimate emit each row iterations 2 pseudocount 1
          let seen = full_x * forecast(s)[true])",
       Lanes::one},
  }));
  const typed::Model model = checked(R"(
    input full_x : real
    input y : bool
    param rate in [0, 1] = 0.5
    param gain in [0, 4] = 1
    reset by block
    memory q start 0 step prev(q) + rate * (seen - prev(q))
    response y ~ bernoulli(sigmoid(gain * q))
    )" + observer);
  const Generated generated = generate(model, {}, Derivatives::reverse);
  REQUIRE_THAT(generated.code, ContainsSubstring("reverse_row"));
  const Model whole = build_model(generated, {"-O0"});
  const Model cut = build_model(generated, {"-O0", "-DHUNCH_TAPE_BYTES=0"});
  std::vector<Rows> subjects;
  for (const int length : {14, 32, 33, 70, 140, 203})
    subjects.push_back(random_rows(model, random_marks(model, length, length), length));
  std::vector<Job> jobs;
  jobs.reserve(subjects.size());
  for (const Rows& rows : subjects) jobs.push_back({&rows, {0.3, 2}});
  const std::vector<Outcome> expected = run_jobs(whole, Purpose::gradient, Lanes::one, jobs);
  const std::vector<Outcome> outcomes = run_jobs(cut, Purpose::gradient, lanes, jobs);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    INFO(expected[job].failure);
    CHECK(expected[job].failure.empty());
    CHECK(same_bits(outcomes[job], expected[job]));
  }
}

TEST_CASE("an observer that is stepped goes over to wide numbers when doubles underflow") {
  const typed::Model model = checked(R"(
    input y : bool
    state s : bool start uniform
    observe y ~ stay(s, 1 - 1e-15)
    readout odds = logit(smoothed(s)[false]))");
  Rows rows{{std::vector<double>(60, 1)}, sequences(1, 60)};
  std::fill_n(rows.columns[0].begin() + 30, 30, 0);
  CHECK(wrong_steps(model, built_from(model, Build::quick), {&rows}).empty());
}

TEST_CASE("estimated tables are kept between runs only while what they read stays the same") {
  const std::string when = GENERATE("row", "subject");
  const typed::Model model = checked(R"(
    input y : 0..2
    input r : real
    param noise in [0.1, 2] = 1
    reset by block
    table emit(bool) -> 0..2 = [[0.5, 0.3, 0.2], [0.1, 0.3, 0.6]]
    state s : bool start uniform step stay(prev(s), 0.9)
    observe y ~ emit(s)
    response r ~ normal(belief(s)[true], noise)
    estimate emit each )" + when + " iterations 4 pseudocount 0.5");
  // The first fills the lanes with uneven sequences, and the second does not.
  const Rows many = random_rows(model, sequences(7, 35), 1);
  const Rows one = random_rows(model, sequences(1, 40), 2);
  const std::vector<Job> jobs{{&many, {1}}, {&many, {0.5}}, {&one, {0.5}}, {&many, {2}}};
  const std::vector<Outcome> outcomes = run_jobs(build_model(model), Purpose::loglik, Lanes::one, jobs);
  for (std::size_t job = 0; job < jobs.size(); ++job) check_agrees(model, Purpose::loglik, jobs[job], outcomes[job]);
}

TEST_CASE("sequences that share their tables and counts in rows agree with the reference") {
  const std::string last = GENERATE("3", "7");
  const typed::Model model = checked("domain S = 0.." + last + R"(
    input y : 0..4
    input z : bool
    input cue : bool
    reset by block
    table first -> S = normalize([1 + j for j in S])
    table move(i: S) -> S = normalize([1 + abs(sin(1 + 3 * i + j)) for j in S])
    table emit(i: S) -> 0..4 = normalize([1 + abs(sin(2 + 5 * i + m)) for m in 0..4])
    table echo(c: bool, i: S) -> bool = normalize([1 + i, if c then 2 else 3])
    state s : S start first step move(prev(s))
    observe y ~ emit(s)
    observe z ~ echo(cue, s)
    estimate first, move, emit, echo each subject iterations 3 pseudocount 0.1
    summary surprise = total(predictive_surprise()))");
  const Rows rows = random_rows(model, sequences(11, 90), 1);
  const Job job{&rows};
  check_agrees(model, Purpose::summaries, job, run_jobs(build_model(model), Purpose::summaries, Lanes::one, {job})[0]);
}

TEST_CASE("rows that underflow between two rescalings of Baum-Welch are not lost") {
  const typed::Model model = checked(R"(
    input y : bool
    table emit(bool) -> bool = [[1, 1e-40], [1, 3e-40]]
    table move(bool) -> bool = [[0.9, 0.1], [0.2, 0.8]]
    state s : bool start uniform step move(prev(s))
    observe y ~ emit(s)
    estimate move each subject iterations 3
    summary surprise = total(predictive_surprise()))");
  Rows rows{{std::vector<double>(40, 1)}, sequences(1, 40)};
  rows.columns[0][20] = 0;
  const Job job{&rows};
  check_agrees(model, Purpose::summaries, job, run_jobs(build_model(model), Purpose::summaries, Lanes::one, {job})[0]);
}

}  // namespace hunch::reference
