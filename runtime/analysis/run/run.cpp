#include "runtime/analysis/run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <unordered_set>
#include <utility>

#include <cstdint>
#include <set>
#include "runtime/analysis/common/stream_lines.hpp"
#include "runtime/analysis/fit/fit_table.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch {
namespace {

constexpr long any_number = std::numeric_limits<int>::max();

/// How many subjects can share a pack, on average.
long subjects_alike(const ModelInfo& info, const std::vector<RunSubject>& subjects) {
  const bool heeded = info.episodes_of > 0 || !info.episodes_by.empty() || info.looks_ahead;
  std::unordered_set<std::string_view> designs;
  for (const RunSubject& subject : subjects)
    designs.insert(packing_key(subject.series.series(), heeded ? kernel::Episodes::heeded : kernel::Episodes::ignored));
  return std::ssize(subjects) / std::max<long>(1, std::ssize(designs));
}

}  // namespace

std::vector<RunSubject> run_subjects(const Dataset& data, const Binding& binding, const SubjectParams& params) {
  std::vector<RunSubject> subjects;
  for (long subject = 0; subject < data.subjects(); ++subject) {
    const std::string& name = data.subject_name(subject);
    subjects.push_back({name, binding.owned(subject), params.values(name),
                        [&data, subject](long row) { return data.where(subject, row); }});
  }
  return subjects;
}

std::string explain_fault(const Model& model, const RunSubject& subject, const kernel::Run& run) {
  std::string place = fmt::format("subject '{}'", subject.name);
  if (run.fault.row >= 0) place += fmt::format(", row {}", run.fault.row + 1);
  if (run.fault.row >= 0 && subject.where) place += fmt::format(" ({})", subject.where(run.fault.row));
  return model.explain(run, place);
}

std::string warn_of_iterations(const Model& model, std::span<const std::string> subjects) {
  return fmt::format("model '{}', {}: {}", model.info().name, name_subjects(subjects), out_of_iterations_note);
}

void prepare_to_run(const Model& model, const Grid& grid, Purpose purpose) {
  const Lanes lanes = lanes_for(model.info(), 1, grid.points());
  if (lanes == lanes_for(model.info(), any_number, grid.points())) model.prefetch(purpose, lanes);
}

struct Runner::Worker {
  Evaluator evaluator;
  std::vector<kernel::Run> runs;
  std::vector<double> params;
  std::vector<double> results;
  std::vector<kernel::Tally> tallies;
  std::set<long> out_of_iterations;  ///< Subjects.
};

Runner::Runner(Model model, std::vector<RunSubject> subjects, Grid grid, const RunOptions& options)
    : model_(std::move(model)),
      subjects_(std::move(subjects)),
      grid_(std::move(grid)),
      options_(options),
      cells_per_thread_(static_cast<long>(options.memory / sizeof(double)) / options.threads),
      runs_held_(any_number),
      workers_(options.threads) {
  if (options.purpose == Purpose::readouts) {
    for (const RunSubject& subject : subjects_) {
      const auto cells = std::max<std::int64_t>(1, subject.series.rows() * std::ssize(model_.info().readouts));
      runs_held_ = std::clamp<long>(cells_per_thread_ / cells, 1, runs_held_);
    }
  }
  lanes_ = lanes_for(model_.info(), std::min(subjects_alike(model_.info(), subjects_), runs_held_),
                     std::min(grid_.points(), runs_held_));
  model_.prefetch(options.purpose, lanes_);
}

Runner::Runner(Runner&&) noexcept = default;
Runner::~Runner() = default;

long Runner::divide() {
  // Several packs to a batch fill the lanes better when subjects differ, as long as every thread gets some batches.
  constexpr long most_packs = 8;
  // Only on Windows can a long be too short.
  if (constexpr long most_runs = std::numeric_limits<long>::max() / 2;
      std::ssize(subjects_) > most_runs / grid_.points()) {
    throw UsageError(fmt::format("subjects times the grid's points are more than the limit of {}", most_runs));
  }
  const long runs = std::ssize(subjects_) * grid_.points();
  const long width = model_.entry(options_.purpose, lanes_).width;
  const long packs = std::clamp(runs / (width * options_.threads * most_packs), 1L, most_packs);
  const long size = std::min(width * packs, runs_held_);
  starts_ = {0};
  for (long start = 0; start < runs; start = starts_.back()) {
    const long subject_end = (start / grid_.points() + 1) * grid_.points();
    starts_.push_back(std::min(start + size, lanes_ == Lanes::points ? subject_end : runs));
  }
  return std::ssize(starts_) - 1;
}

Runner::Worker& Runner::load(long batch, int thread) {
  auto& worker = workers_[thread];
  if (!worker) worker = std::make_unique<Worker>(Worker{Evaluator(model_, options_.purpose, lanes_)});
  const long count = starts_[batch + 1] - starts_[batch];
  const std::size_t size = model_.info().params.size();
  worker->runs.assign(count, {});
  worker->params.resize(count * size);
  for (long i = 0; i < count; ++i) {
    const long index = starts_[batch] + i;
    const RunSubject& subject = subjects_[index / grid_.points()];
    const auto params = std::span(worker->params).subspan(i * size, size);
    std::ranges::copy(subject.params, params.begin());
    grid_.apply(index % grid_.points(), params);
    worker->runs[i].series = &subject.series.series();
    worker->runs[i].params = params.data();
  }
  return *worker;
}

void Runner::check(Worker& worker, const kernel::Run& run, long subject) const {
  if (run.fault.site >= 0) throw Error(explain_fault(model_, subjects_[subject], run));
  if (run.out_of_iterations) worker.out_of_iterations.insert(subject);
}

std::vector<std::string> Runner::out_of_iterations() const {
  std::set<long> cut_short;
  for (const auto& worker : workers_) {
    if (worker) cut_short.insert(worker->out_of_iterations.begin(), worker->out_of_iterations.end());
  }
  std::vector<std::string> names;
  names.reserve(cut_short.size());
  for (const long subject : cut_short) names.push_back(subjects_[subject].name);
  return names;
}

void Runner::readouts(long batch, int thread, const std::function<void(const Readouts&)>& take) {
  Worker& worker = load(batch, thread);
  const long columns = std::max<long>(1, std::ssize(model_.info().readouts));
  long rows = 0;
  for (const kernel::Run& run : worker.runs) rows += run.series->rows;
  long index = starts_[batch];
  const auto give = [&](long first, long count, const double* cells) {
    take({index / grid_.points(), index % grid_.points(), first, count, cells});
  };

  if (worker.runs.size() == 1) {
    constexpr long lines_at_a_time = 1024;
    const long capacity = std::int64_t{rows} * columns <= cells_per_thread_ ? rows : lines_at_a_time;
    worker.results.resize(capacity * columns);
    stream_lines(worker.evaluator, worker.runs[0], worker.results, capacity, give);
    check(worker, worker.runs[0], index / grid_.points());
    return;
  }
  worker.results.resize(rows * columns);
  double* free_cells = worker.results.data();
  for (kernel::Run& run : worker.runs) {
    run.lines = {.cells = free_cells, .capacity = run.series->rows};
    free_cells += run.series->rows * columns;
  }
  worker.evaluator.evaluate(worker.runs);
  for (const kernel::Run& run : worker.runs) {
    check(worker, run, index / grid_.points());
    give(0, run.series->rows, run.lines.cells);
    ++index;
  }
}

void Runner::summaries(long batch, int thread, const std::function<void(const RunSummary&)>& take) {
  Worker& worker = load(batch, thread);
  const std::size_t summaries = model_.info().summaries.size();
  const std::size_t responses = model_.info().responses.size();
  worker.results.assign(worker.runs.size() * summaries, 0);
  worker.tallies.assign(worker.runs.size() * responses, {});
  for (std::size_t i = 0; i < worker.runs.size(); ++i) {
    worker.runs[i].summaries = worker.results.data() + i * summaries;
    worker.runs[i].tallies = worker.tallies.data() + i * responses;
  }
  worker.evaluator.evaluate(worker.runs);
  long index = starts_[batch];
  for (const kernel::Run& run : worker.runs) {
    RunSummary summary{index / grid_.points(), index % grid_.points(), 0, run.loglik, {run.summaries, summaries}};
    check(worker, run, summary.subject);
    for (std::size_t i = 0; i < responses; ++i) summary.n_responses += static_cast<long>(run.tallies[i].count);
    take(summary);
    ++index;
  }
}

long Runner::first_infinite_row(long subject, long point) const {
  const OwnedSeries& whole = subjects_[subject].series;
  std::vector<double> params = subjects_[subject].params;
  grid_.apply(point, params);
  Evaluator evaluator(model_, options_.purpose, lanes_);
  long finite_rows = 0;
  for (long infinite_rows = whole.rows(); finite_rows + 1 < infinite_rows;) {
    const long middle = (finite_rows + infinite_rows) / 2;
    std::vector<bool> unscored(middle, false);
    unscored.resize(whole.rows(), true);
    const OwnedSeries part = whole.holding_out(unscored);
    std::vector<double> summaries(model_.info().summaries.size());
    std::vector<kernel::Tally> tallies(model_.info().responses.size());
    kernel::Run run{
        .series = &part.series(), .params = params.data(), .tallies = tallies.data(), .summaries = summaries.data()};
    evaluator.evaluate({&run, 1});
    (std::isfinite(run.loglik) ? finite_rows : infinite_rows) = middle;
  }
  return finite_rows;
}

void Runner::all_readouts(const std::function<void(const Readouts&)>& take) {
  parallel_for(divide(), options_.threads, [&](long batch, int thread) { readouts(batch, thread, take); });
}

}  // namespace hunch
