#include "runtime/analysis/predict/predict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "runtime/analysis/common/computed_inputs.hpp"
#include "runtime/analysis/common/progress.hpp"
#include "runtime/analysis/run/run.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/parallel.hpp"
#include "runtime/sample/diagnostics.hpp"

namespace hunch {
namespace {

constexpr double most_replicated_rows = 1e10, most_replicated_statistics = 2e7;
constexpr int most_replicate_tries = 100;

/// Sums that are equal may differ by their rounding.
bool reaches_value(double value, double goal) { return value >= goal - 1e-12 * std::abs(goal); }

/// Runs a model over one subject's rows, real or drawn, to see what it did. For one thread.
class ConductReader {
 public:
  ConductReader(const Model& model, std::span<const Split> splits) : model_(model), splits_(splits) {
    scores_.emplace(model, Purpose::predictions, Lanes::one);
    if (!model.info().summaries.empty()) summaries_.emplace(model, Purpose::summaries, Lanes::one);
    if (std::ranges::count(splits, Split::From::readout, &Split::from) > 0) {
      readouts_.emplace(model, Purpose::readouts, Lanes::one);
    }
  }

  /// All but the places. Gives the run that failed, if one did.
  std::optional<kernel::Run> read(const OwnedSeries& series, const std::vector<double>& params) {
    const ModelInfo& info = model_.info();
    const long rows = series.rows();
    const auto fails = [&](std::optional<Evaluator>& evaluator, std::vector<double>& lines, std::size_t width) {
      if (!evaluator) return false;
      lines.resize(rows * width);
      run_ = {.series = &series.series(), .params = params.data(), .summaries = conduct_.summaries.data()};
      run_.lines = {lines.data(), rows};
      evaluator->evaluate({&run_, 1});
      return run_.fault.site >= 0;
    };
    const std::size_t width = 2 * info.responses.size();
    conduct_.summaries.resize(info.summaries.size());
    if (fails(summaries_, scored_, 0) || fails(scores_, scored_, width) ||
        fails(readouts_, lines_, info.readouts.size())) {
      return run_;
    }
    columns_ = with_computed_inputs(model_, series, params).columns();
    conduct_.responses.resize(info.responses.size());
    for (std::size_t r = 0; r < info.responses.size(); ++r) {
      std::vector<double>& cells = conduct_.responses[r] = *columns_[info.first_column(info.responses[r].input)];
      for (long row = 0; row < rows; ++row) {
        if (std::isnan(scored_[row * width + 2 * r])) cells[row] = NAN;
        if (info.responses[r].is_angle) cells[row] = std::remainder(cells[row], 2 * std::numbers::pi);
      }
    }
    return std::nullopt;
  }

  /// Of a split that is not fixed, on the rows that were last read.
  [[nodiscard]] std::vector<double> values_of(const Split& split, const OwnedSeries& series) const {
    if (split.from() == Split::From::input) return *columns_[model_.info().first_column(split.index())];
    std::vector<double> values(series.rows());
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] = lines_[row * model_.info().readouts.size() + split.index()];
    }
    return values;
  }

  const Conduct& placed(long subject, const OwnedSeries& series) {
    conduct_.places.resize(splits_.size());
    for (std::size_t i = 0; i < splits_.size(); ++i) {
      std::vector<int>& places = conduct_.places[i];
      places.clear();
      if (splits_[i].is_fixed()) {
        std::ranges::copy(splits_[i].places(subject), std::back_inserter(places));
      } else {
        for (const double value : values_of(splits_[i], series)) places.push_back(splits_[i].place_of(value));
      }
    }
    return conduct_;
  }

 private:
  const Model& model_;
  std::span<const Split> splits_;
  std::optional<Evaluator> scores_, summaries_, readouts_;
  kernel::Run run_;
  std::vector<double> scored_, lines_;
  std::vector<OwnedSeries::Column> columns_;
  Conduct conduct_;
};

std::vector<Split> make_splits(const ModelInfo& model, const Dataset& data, const Simulator* simulator,
                               const PredictOptions& options) {
  const InputSources* const origins = simulator != nullptr ? &simulator->origins() : nullptr;
  std::vector<Split> splits;
  splits.reserve(options.by.size());
  for (const SplitChoice& choice : options.by) splits.emplace_back(choice, model, data, origins);
  if (options.along) splits.emplace_back(*options.along, model, data, origins);
  return splits;
}

std::vector<Need> needs_to_check(const ModelInfo& model, std::span<const Split> splits) {
  std::vector<Need> needs = needs_to_run(model);
  for (const Split& split : splits) {
    if (split.from() == Split::From::input) needs[split.index()] = Need::always;
  }
  return needs;
}

class Predictor {
 public:
  Predictor(const Model& model, const Dataset& data, const Simulator* simulator, const ReplicateParams& params,
            const PredictOptions& options)
      : data_(data),
        simulator_(simulator),
        params_(params),
        threads_(options.threads),
        result_{model, make_splits(model.info(), data, simulator, options), options.along.has_value(),
                simulator != nullptr ? options.replicates : 0},
        binding_(data, model.info(), needs_to_check(model.info(), result_.splits)) {}

  ModelChecks check() && {
    for (const ResponseInfo& response : info().responses) {
      if (binding_.sources()[info().first_column(response.input)] || info().inputs[response.input].has_formula)
        continue;
      throw Error(fmt::format(
          "the data has no column for the response '{}' of model '{}', and a check needs its cells; add that column",
          info().inputs[response.input].name, info().name));
    }
    choose_places();
    crossings_ = choose_crossings(info(), result_.splits, result_.has_along,
                                  most_replicated_statistics / static_cast<double>(std::max(1L, result_.replicates)));
    ConductReader reader(result_.model, result_.splits);
    const StudyStatistics people = observe(reader, 0);
    observed_ = {people.means()};
    replicate();
    for (const Crossing& crossing : crossings_) {
      for (std::size_t k = 0; k < crossing.statistics.size(); ++k) {
        for (std::size_t cell = 0; cell < crossing.cells; ++cell) add_check(crossing, k, cell, people.subjects());
      }
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] const ModelInfo& info() const { return result_.model.info(); }

  /// False if the subject is left out.
  bool read_person(ConductReader& reader, long subject, long replicate) const {
    const std::vector<double> params = params_.of(subject, replicate);
    if (params.size() != info().params.size()) return false;
    const auto failed = reader.read(binding_.owned(subject), params);
    if (!failed) return true;
    const RunSubject person{data_.subject_name(subject), binding_.owned(subject), params,
                            [&](long row) { return data_.where(subject, row); }};
    throw Error(explain_fault(result_.model, person, *failed));
  }

  void choose_places() {
    for (Split& split : result_.splits) {
      if (!split.is_fixed()) {
        ConductReader reader(result_.model, result_.splits);
        std::vector<double> values;
        for (long s = 0; s < data_.subjects(); ++s) {
          if (read_person(reader, s, 0))
            std::ranges::copy(reader.values_of(split, binding_.owned(s)), std::back_inserter(values));
        }
        split.choose_places(std::move(values));
      }
      const std::string name = show_cell(split.name());
      if (split.is_binned()) result_.notes.push_back(fmt::format("{} is cut into {} bins", name, split.size()));
      if (split.missing() == 0) continue;
      result_.notes.push_back(fmt::format("{} is missing on {}, which are left out of what it splits", name,
                                          show_count(split.missing(), "row")));
    }
  }

  StudyStatistics observe(ConductReader& reader, long replicate) const {
    StudyStatistics study(info(), result_.splits, crossings_);
    for (long s = 0; s < data_.subjects(); ++s) {
      if (read_person(reader, s, replicate)) study.add(reader.placed(s, binding_.owned(s)));
    }
    return study;
  }

  /// Gives the number of draws that met an impossible row.
  int play(ConductReader& reader, Evaluator& drawing, long subject, long replicate, StudyStatistics& study) const {
    const std::vector<double> params = params_.of(subject, replicate);
    if (params.size() != info().params.size()) return 0;
    const long width = simulator_->line_width();
    std::optional<std::string> fault;
    for (int tries = 0; tries < most_replicate_tries; ++tries) {
      const Member member{fmt::format("{} (replicate {}.{})", data_.subject_name(subject), replicate + 1, tries),
                          subject};
      std::vector<double> lines;
      fault = simulator_->draw(drawing, member, params, [&](long, long count, const double* cells) {
        lines.insert(lines.end(), cells, cells + count * width);
      });
      if (fault) continue;
      const OwnedSeries drawn = simulator_->design(member).with_lines(lines, width);
      if (const auto failed = reader.read(drawn, params)) {
        fault = explain_fault(result_.model, {member.name, drawn}, *failed);
        continue;
      }
      study.add(reader.placed(subject, drawn));
      return tries;
    }
    throw Error(*fault);
  }

  void replicate() {
    const long count = result_.replicates;
    // What people did can depend on the parameters too, and then each draw has its own.
    const bool reobserves =
        params_.vary && count > 0 &&
        (!info().summaries.empty() || std::ranges::count(result_.splits, Split::From::readout, &Split::from) > 0);
    if (reobserves) observed_.resize(count);
    replicated_.resize(count);
    std::vector<long> redrawn(count);
    Progress progress("predict " + info().name, count);
    const auto make_tools = [&] {
      return std::pair(ConductReader(result_.model, result_.splits), simulator_->evaluator());
    };
    parallel_for(count, threads_, make_tools, [&](auto& tools, long r) {
      StudyStatistics study(info(), result_.splits, crossings_);
      for (long s = 0; s < data_.subjects(); ++s) redrawn[r] += play(tools.first, tools.second, s, r, study);
      replicated_[r] = study.means();
      if (reobserves) observed_[r] = observe(tools.first, r).means();
      progress.advance();
    });
    if (const long total = std::accumulate(redrawn.begin(), redrawn.end(), 0L); total > 0) {
      result_.warnings.push_back(
          fmt::format("model '{}' met an impossible row in {} of {} simulated subjects, which were drawn again",
                      info().name, total, total + count * data_.subjects()));
    }
  }

  void add_check(const Crossing& crossing, std::size_t statistic, std::size_t cell, std::span<const long> subjects) {
    const std::size_t slot = crossing.first + cell * crossing.statistics.size() + statistic;
    Check check{crossing.statistics[statistic],
                std::vector(result_.splits.size(), -1),
                NAN,
                NAN,
                NAN,
                NAN,
                NAN,
                subjects[slot]};
    for (std::size_t i = crossing.splits.size(); i-- > 0;) {
      const std::size_t size = result_.splits[crossing.splits[i]].size();
      check.places[crossing.splits[i]] = static_cast<int>(cell % size);
      cell /= size;
    }
    double seen = 0, compared = 0, reached = 0;
    for (const std::vector<double>& study : observed_) {
      if (!std::isnan(study[slot]))
        check.observed = ++seen == 1 ? study[slot] : std::lerp(check.observed, study[slot], 1 / seen);
    }
    std::vector<double> values;
    for (std::size_t r = 0; r < replicated_.size(); ++r) {
      const double value = replicated_[r][slot], observed = observed_[r % observed_.size()][slot];
      if (std::isnan(value)) continue;
      values.push_back(value);
      compared += std::isnan(observed) ? 0 : 1;
      reached += reaches_value(value, observed) ? 1 : 0;
    }
    if (values.empty() && seen == 0) return;
    if (!values.empty()) {
      std::ranges::sort(values);
      check.predicted =
          std::clamp(std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()),
                     values.front(), values.back());
      check.lower = sample::quantile_of_sorted(values, 0.025);
      check.upper = sample::quantile_of_sorted(values, 0.975);
    }
    if (compared > 0) check.p = reached / compared;
    result_.checks.push_back(std::move(check));
  }

  const Dataset& data_;
  const Simulator* simulator_;
  const ReplicateParams& params_;
  int threads_;
  ModelChecks result_;
  Binding binding_;
  std::vector<Crossing> crossings_;
  /// By replicate, and then as the crossings lay them out. One observed study may serve for all.
  std::vector<std::vector<double>> observed_, replicated_;
};

}  // namespace

bool Check::is_missed() const {
  return !std::isnan(p) && (!reaches_value(observed, lower) || !reaches_value(upper, observed));
}

void prepare_to_predict(const Model& model) {
  const ModelInfo& info = model.info();
  if (info.responses.empty()) {
    throw Error(
        fmt::format("model '{}' has no response, so it predicts nothing that people did; say how they answer "
                    "with 'response NAME ~ ...'",
                    info.name));
  }
  model.prefetch(Purpose::predictions, Lanes::one);
  if (!info.summaries.empty()) model.prefetch(Purpose::summaries, Lanes::one);
}

ModelChecks check_predictions(const Model& model, const Dataset& data, const Simulator* simulator,
                              const ReplicateParams& params, const PredictOptions& options) {
  if (static_cast<double>(options.replicates) * static_cast<double>(data.total_rows()) > most_replicated_rows) {
    throw UsageError(fmt::format("{} replicates of {} rows are past the limit of {:.0f} rows in all",
                                 options.replicates, data.total_rows(), most_replicated_rows));
  }
  return Predictor(model, data, simulator, params, options).check();
}

}  // namespace hunch
