// HUNCH_RANDOM_MODELS=N tries N models in place of a few, starting from the seed HUNCH_RANDOM_SEED.
#include <cstdlib>
#include <string>
#include <vector>

#include "compiler/build/build.hpp"
#include "compiler/emit/emit.hpp"
#include "tests/reference/random_model.hpp"
#include "tests/reference/trial.hpp"
#include "tests/support/catch.hpp"

namespace hunch::reference {
namespace {

std::vector<int> seeds(int usual_count) {
  const auto setting = [](const char* name, int usual) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoi(text) : usual;
  };
  std::vector<int> all(setting("HUNCH_RANDOM_MODELS", usual_count));
  for (int i = 0; i < std::ssize(all); ++i) all[i] = setting("HUNCH_RANDOM_SEED", 0) + i;
  return all;
}

/// A short subject whose paths can be listed, a long one with rows held out, and several that can share lanes.
std::vector<Rows> random_subjects(const typed::Model& model, int seed) {
  std::vector<Rows> subjects{random_rows(model, random_marks(model, 3, seed), seed)};
  std::vector<unsigned char> marks = random_marks(model, model.estimate ? 19 : 37, seed + 1);
  for (std::size_t row = 2; row < marks.size(); row += 5) marks[row] |= kernel::mark::held_out;
  subjects.push_back(random_rows(model, marks, seed + 1));
  for (int i = 2; i < 7; ++i) subjects.push_back(random_rows(model, random_marks(model, 9, seed + 2), seed + i));
  return subjects;
}

/// The first job of each subject comes first.
std::vector<Job> random_jobs(const typed::Model& model, const std::vector<Rows>& subjects, int seed) {
  std::vector<Job> jobs;
  for (int point = 0; point < 5; ++point) {
    for (const Rows& rows : subjects) jobs.push_back({&rows, random_params(model, seed + jobs.size())});
  }
  return jobs;
}

void check_entry(const typed::Model& model, const Model& built, Purpose purpose, Lanes lanes,
                 const std::vector<Job>& jobs) {
  INFO(purpose_names.at(static_cast<int>(purpose)) << " in lanes of " << lanes_names.at(static_cast<int>(lanes)));
  const std::vector<Outcome> outcomes = run_jobs(built, purpose, lanes, jobs);
  if (lanes == Lanes::points || lanes == Lanes::subjects) {
    const std::vector<Outcome> alone = run_jobs(built, purpose, Lanes::one, jobs);
    CHECK(std::ranges::equal(outcomes, alone, same_bits));
  }
  for (int job = 0; job < 3; ++job) {
    CAPTURE(job);
    const std::string fault = departure(model, purpose, jobs[job], outcomes[job]);
    CHECK(fault == "");  // NOLINT(readability-container-size-empty): so that it is shown.
    if (!fault.empty()) return;
  }
}

}  // namespace

TEST_CASE("random models pass the checks and are turned into C++") {
  const int seed = GENERATE(from_range(seeds(100)));
  const std::string text = random_model(seed);
  INFO("seed " << seed << "\n" << text);
  CHECK_NOTHROW(generate(checked(text)));
}

TEST_CASE("generated code agrees with the reference evaluator on random models") {
  const int seed = GENERATE(from_range(seeds(model_families)));
  const std::string text = random_model(seed);
  INFO("seed " << seed << "\n" << text);
  const typed::Model model = checked(text);
  const Model built = build_model(model);
  const std::vector<Rows> subjects = random_subjects(model, seed);
  const std::vector<Job> jobs = random_jobs(model, subjects, seed);

  // Each entry point costs a compilation, so the rarer ones take turns.
  const Purpose main = seed % 2 == 0 ? Purpose::gradient : Purpose::readouts;
  const Lanes lanes = std::array{Lanes::points, Lanes::subjects, Lanes::wide}.at(seed % 3);
  const Purpose rare =
      std::array{Purpose::summaries, Purpose::predictions, Purpose::summaries, Purpose::loglik, Purpose::simulate}.at(
          seed % 5);
  check_entry(model, built, Purpose::readouts, Lanes::one, jobs);
  check_entry(model, built, Purpose::gradient, Lanes::one, jobs);
  check_entry(model, built, main, lanes, jobs);
  if (rare != Purpose::simulate) {
    check_entry(model, built, rare, Lanes::one, jobs);
  } else if (built.info().can_simulate) {
    CHECK_NOTHROW(built.entry(rare, Lanes::one));
  }
}

}  // namespace hunch::reference
