#include "tests/reference/jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>

#include "compiler/check/load.hpp"
#include "compiler/model/describe.hpp"
#include "compiler/toolchain/build.hpp"

namespace hunch::reference {
namespace {

struct Expectation {
  std::string what;
  double value;
  std::size_t position;  ///< In Outcome::numbers.
  double tolerance = 1e-9;
};

bool has_lines(Purpose purpose) { return purpose == Purpose::readouts || purpose == Purpose::predictions; }

std::size_t count_of_numbers(const ModelInfo& info, Purpose purpose, std::size_t rows) {
  switch (purpose) {
    case Purpose::readouts: return rows * info.readouts.size();
    case Purpose::predictions: return rows * 2 * info.responses.size();
    case Purpose::gradient: return 1 + info.params.size();
    case Purpose::summaries: return 1 + info.summaries.size();
    default: return 1;
  }
}

bool meets(double got, double expected, double tolerance) {
  if (!std::isfinite(expected)) return got == expected || (std::isnan(got) && std::isnan(expected));
  return std::abs(got - expected) <= tolerance * (1 + std::abs(expected));
}

constexpr double gradient_tolerance = 1e-6;

/// A short step stays clear of kinks. Where the reference's own rounding spoils it, a longer one is extrapolated.
double central_difference(const typed::Model& model, const Job& job, std::size_t param, double claimed) {
  const auto over = [&](double relative_step) {
    std::vector<double> above = job.params, below = job.params;
    const double step = relative_step * std::max(std::abs(job.params[param]), 0.01);
    above[param] += step;
    below[param] -= step;
    return static_cast<double>((loglik(model, *job.rows, above) - loglik(model, *job.rows, below)) /
                               (above[param] - below[param]));
  };
  const double close = over(1e-7);
  return meets(claimed, close, gradient_tolerance) ? close : (4 * over(1e-3) - over(2e-3)) / 3;
}

std::vector<Expectation> expectations(const typed::Model& model, Purpose purpose, const Job& job, const Results& truth,
                                      const Outcome& outcome) {
  const ModelInfo info = describe(model);
  std::vector<Expectation> all;
  if (has_lines(purpose)) {
    const bool scores = purpose == Purpose::predictions;
    for (std::size_t row = 0; row < job.rows->marks.size(); ++row) {
      const std::vector<double>& line = scores ? truth.scores[row] : truth.readouts[row];
      for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string& name = scores ? model.responses[i].name : info.readouts[i].name;
        all.push_back({fmt::format("{} on row {}", name, row + 1), line[i], all.size() * (scores ? 2 : 1)});
      }
    }
    return all;
  }
  all.push_back({"loglik", truth.loglik, 0});
  for (std::size_t i = 0; purpose == Purpose::summaries && i < truth.summaries.size(); ++i) {
    all.push_back({info.summaries[i], truth.summaries[i], all.size()});
  }
  for (std::size_t i = 0; purpose == Purpose::gradient && std::isfinite(truth.loglik) && i < job.params.size(); ++i) {
    if (job.at_bounds) break;
    all.push_back({"the derivative by " + info.params[i].name,
                   central_difference(model, job, i, outcome.numbers.at(1 + i)), all.size(), gradient_tolerance});
  }
  return all;
}

}  // namespace

typed::Model checked(const std::string& text) { return load_models_from_text({"trial.hunch", text}).at(0); }

Model built_from(const typed::Model& model, Build build, Derivatives derivatives) {
  const Division tiny{.undivided = 0, .piece = 12, .entries = 2, .members = 3};
  // The shortest tape, so that the longer subjects take several segments.
  std::vector<std::string> options{"-DHUNCH_TAPE_BYTES=0"};
  if (build != Build::optimised) options.emplace_back("-O0");
  return build_model(generate(model, build == Build::divided ? tiny : Division{}, derivatives), options);
}

std::vector<Outcome> run_jobs(const Model& model, Purpose purpose, Lanes lanes, const std::vector<Job>& jobs) {
  struct Subject {
    std::vector<const double*> columns;
    kernel::Series series;
  };
  std::map<const Rows*, Subject> subjects;
  std::vector<Outcome> outcomes(jobs.size());
  std::vector<kernel::Run> runs(jobs.size());
  std::vector<std::vector<kernel::Tally>> tallies(jobs.size(),
                                                  std::vector<kernel::Tally>(model.info().responses.size()));
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Rows& rows = *jobs[i].rows;
    Subject& subject = subjects[&rows];
    if (subject.series.identity == 0) {
      for (const std::vector<double>& column : rows.columns) subject.columns.push_back(column.data());
      subject.series = {std::ssize(rows.marks), subject.columns.data(), rows.marks.data(), subjects.size()};
    }
    std::vector<double>& numbers = outcomes[i].numbers;
    numbers.resize(count_of_numbers(model.info(), purpose, rows.marks.size()));
    runs[i] = {.series = &subject.series, .params = jobs[i].params.data(), .tallies = tallies[i].data()};
    if (has_lines(purpose)) runs[i].lines = {numbers.data(), subject.series.rows};
    if (purpose == Purpose::gradient) runs[i].gradient = numbers.data() + 1;
    if (purpose == Purpose::summaries) runs[i].summaries = numbers.data() + 1;
  }
  Evaluator(model, purpose, lanes).evaluate(runs);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!has_lines(purpose)) outcomes[i].numbers[0] = runs[i].loglik;
    if (runs[i].fault.site < 0) continue;
    outcomes[i] = {model.explain(runs[i], fmt::format("row {}", runs[i].fault.row + 1)), runs[i].fault.row};
  }
  return outcomes;
}

std::string departure(const typed::Model& model, Purpose purpose, const Job& job, const Outcome& outcome) {
  const Results truth = evaluate(model, *job.rows, job.params, purpose);
  if (!truth.failure.empty()) return outcome.failure.empty() ? "it should have failed on " + truth.failure : "";
  if (!outcome.failure.empty()) return "it failed: " + outcome.failure;
  std::vector<std::string> faults;
  for (const Expectation& expected : expectations(model, purpose, job, truth, outcome)) {
    const double got = outcome.numbers.at(expected.position);
    if (!meets(got, expected.value, expected.tolerance) && faults.size() < 5)
      faults.push_back(fmt::format("{} is {}, not {}", expected.what, got, expected.value));
  }
  return fmt::format("{}", fmt::join(faults, "\n"));
}

bool same_bits(const Outcome& a, const Outcome& b) {
  return a.failure == b.failure && std::ranges::equal(a.numbers, b.numbers, [](double x, double y) {
           return std::bit_cast<std::uint64_t>(x) == std::bit_cast<std::uint64_t>(y) ||
                  (std::isnan(x) && std::isnan(y));
         });
}

}  // namespace hunch::reference
