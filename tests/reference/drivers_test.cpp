// The shortcuts that the kernel's drivers take must not show in the results.
#include <cmath>
#include <string>
#include <vector>

#include "compiler/toolchain/build.hpp"
#include "tests/reference/generator/random_model.hpp"
#include "tests/reference/trial.hpp"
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
  REQUIRE_THAT(generated.code, ContainsSubstring("digest_ahead"));
  const Model built = build_model(generated);
  std::vector<Rows> subjects;
  subjects.reserve(5);
  for (int seed = 0; seed < 5; ++seed) subjects.push_back(random_rows(model, random_marks(model, 43, 0), seed));
  // The response fails on row 4, and the digest of row 5, which is made before that.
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
