#include "tests/reference/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "tests/reference/draws.hpp"
#include "tests/reference/generator/random_model.hpp"
#include "tests/reference/steps.hpp"

namespace hunch::reference {
namespace {

/// The reference is slow, so it sees only the first jobs: three inside the bounds, and then those at their corners.
constexpr int inner_jobs = 3;
constexpr int corner_jobs = 3;

/// A short subject whose paths can be listed, a long one with rows held out, and several that share lanes, two of them
/// at other lengths.
std::vector<Rows> random_subjects(const typed::Model& model, int seed) {
  std::vector<Rows> subjects{random_rows(model, random_marks(model, 3, seed), seed)};
  std::vector<unsigned char> marks = random_marks(model, model.estimate ? 14 : 37, seed + 1);
  for (std::size_t row = 2; row < marks.size(); row += 5) marks[row] |= kernel::mark::held_out;
  subjects.push_back(random_rows(model, marks, seed + 1));
  for (int i = 2; i < 7; ++i)
    subjects.push_back(random_rows(model, random_marks(model, i < 5 ? 9 : 3 * i - 9, seed + 2 + i / 6), seed + i));
  return subjects;
}

Build overruled(Build build) {
  if (setting("HUNCH_DIVIDED", 0) != 0) return Build::divided;
  return static_cast<Build>(setting("HUNCH_OPTIMISED", static_cast<int>(build)));
}

Derivatives derivatives_for(int seed) {
  return setting("HUNCH_REVERSE", seed / 2 % 2) != 0 ? Derivatives::reverse : Derivatives::forward;
}

}  // namespace

int setting(const char* name, int usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : usual;
}

Comparison::Comparison(typed::Model model, int seed, Build build)
    : model_(std::move(model)),
      built_(built_from(model_, overruled(build), derivatives_for(seed))),
      subjects_(random_subjects(model_, seed)) {
  for (int i = 0; i < 5 * std::ssize(subjects_); ++i) {
    const bool corner = i >= inner_jobs && i < inner_jobs + corner_jobs;
    jobs_.push_back({&subjects_[i % subjects_.size()],
                     corner ? random_corner(model_, seed + i) : random_params(model_, seed + i), corner});
  }
}

std::string Comparison::faults(Purpose purpose, Lanes lanes) const {
  const auto report = [&](int job, const std::string& fault) {
    return fmt::format("{} in lanes of {}, job {} at ({}):\n{}\n", purpose_names.at(static_cast<int>(purpose)),
                       lanes_names.at(static_cast<int>(lanes)), job, fmt::join(jobs_[job].params, ", "), fault);
  };
  if (purpose == Purpose::simulate) {
    for (int job = 0; job < inner_jobs && built_.info().can_simulate; ++job) {
      if (const auto fault = wrong_draws(model_, built_, lanes, jobs_[job]); !fault.empty()) return report(job, fault);
    }
    return "";
  }
  const std::vector<Outcome> outcomes = run_jobs(built_, purpose, lanes, jobs_);
  if (lanes == Lanes::points || lanes == Lanes::subjects) {
    const std::vector<Outcome> alone = run_jobs(built_, purpose, Lanes::one, jobs_);
    const auto differs = std::ranges::mismatch(outcomes, alone, same_bits).in1;
    if (differs == outcomes.end()) return "";
    const int job = static_cast<int>(differs - outcomes.begin());
    return report(job, fmt::format("it differs from a lone run: {} against {}\n{}", fmt::join(differs->numbers, " "),
                                   fmt::join(alone[job].numbers, " "), differs->failure));
  }
  for (int job = 0; job < inner_jobs + corner_jobs; ++job) {
    if (const auto fault = departure(model_, purpose, jobs_[job], outcomes[job]); !fault.empty()) {
      return report(job, fault);
    }
  }
  return "";
}

std::string Comparison::faults_in_turn(int turn) const {
  const bool scores = !model_.responses.empty();
  std::set<std::pair<Purpose, Lanes>> entries{{Purpose::readouts, Lanes::one}};
  entries.emplace(scores && turn % 2 == 0 ? Purpose::gradient : Purpose::readouts,
                  std::array{Lanes::points, Lanes::subjects, Lanes::wide}.at(turn % 3));
  for (const auto& [purpose, due] : {std::pair{Purpose::gradient, scores},
                                     {Purpose::summaries, !model_.summaries.empty()},
                                     {Purpose::simulate, turn % 4 == 1},
                                     {Purpose::predictions, turn % 8 == 3},
                                     {Purpose::loglik, turn % 16 == 6}}) {
    if (due) entries.emplace(purpose, Lanes::one);
  }
  for (int i = 0; setting("HUNCH_EVERY_ENTRY", 0) != 0 && i < std::ssize(purpose_names) * std::ssize(lanes_names);
       ++i) {
    entries.emplace(static_cast<Purpose>(i / lanes_names.size()), static_cast<Lanes>(i % lanes_names.size()));
  }
  const bool gradients_alone = setting("HUNCH_GRADIENTS", 0) != 0;
  if (gradients_alone) std::erase_if(entries, [](const auto& entry) { return entry.first != Purpose::gradient; });
  std::string all = gradients_alone ? "" : wrong_steps(model_, built_, jobs_[2]);
  for (const auto& [purpose, lanes] : entries) {
    if (has_entry(built_.info(), purpose, lanes)) all += faults(purpose, lanes);
  }
  return all;
}

bool Comparison::has_results() const {
  const auto succeeds = [&](const Job& job) {
    return evaluate(model_, *job.rows, job.params, Purpose::readouts).failure.empty() &&
           evaluate(model_, *job.rows, job.params, Purpose::summaries).failure.empty();
  };
  return std::any_of(jobs_.begin(), jobs_.begin() + inner_jobs, succeeds);
}

}  // namespace hunch::reference
