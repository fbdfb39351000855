#include "runtime/analysis/regress/regress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "runtime/analysis/common/progress.hpp"
#include "runtime/analysis/fit/fit_table.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch {
namespace {

constexpr double most_regressor_bytes = 8e9;
constexpr std::size_t most_covariate_labels = 200;

/// Of two bare labels, the second counts as 1.
bool has_magnitude(const Levels& levels) { return levels.names.size() <= 2 || !levels.numbers.empty(); }

/// One column of numbers or, for a column of labels, one for each label but the first. NaN where missing.
std::vector<std::vector<double>> read_covariate(const Dataset& data, long subject, int column) {
  std::map<std::string_view, std::vector<long>> labels;
  bool numeric = false;
  data.for_each_cell(subject, column, [&](long row, std::string_view text) {
    if (numeric || data.is_missing(text)) return;
    numeric = cell_number(text) || cell_truth(text);
    labels[text].push_back(row);
  });
  if (numeric || labels.empty()) return {data.numbers(subject, column)};
  if (labels.size() > most_covariate_labels) {
    throw Error(fmt::format("--nuisance {}: subject {} has {} different labels there, past the limit of {}",
                            data.headers()[column], show_cell(data.subject_name(subject)), labels.size(),
                            most_covariate_labels));
  }
  std::vector<double> blank(data.rows(subject), NAN);
  for (const auto& [label, rows] : labels) {
    for (const long row : rows) blank[row] = 0;
  }
  if (labels.size() > 1) labels.erase(labels.begin());
  std::vector<std::vector<double>> indicators;
  for (const auto& [label, rows] : labels) {
    indicators.push_back(blank);
    for (const long row : rows) indicators.back()[row] = 1;
  }
  return indicators;
}

/// What the data's own columns say about one subject's rows.
struct RowChoice {
  std::vector<bool> excluded;
  std::vector<std::vector<double>> covariates;

  RowChoice(const Dataset& data, long subject, const RegressOptions& options) : excluded(data.rows(subject)) {
    for (const std::string& header : options.exclude) {
      const int column = data.require(header, "name the column that is true on the rows to --exclude");
      data.for_each_cell(subject, column, [&](long row, std::string_view text) {
        if (data.is_missing(text) || same_value(text, "0")) return;
        if (!same_value(text, "1")) {
          throw Error(
              fmt::format("{}: {} in column {} is neither true nor false\n  hint: --exclude takes 1 or TRUE "
                          "for a row to leave out, and 0, FALSE or an empty cell for a row to keep",
                          data.where(subject, row), show_cell(text), show_cell(header)));
        }
        excluded[row] = true;
      });
    }
    for (const std::string& header : options.nuisance) {
      const int column = data.require(header, "name a column of covariates for --nuisance");
      for (std::vector<double>& values : read_covariate(data, subject, column)) covariates.push_back(std::move(values));
    }
  }
};

class Regresser {
 public:
  Regresser(std::span<const Model> models, std::span<const std::vector<RunSubject>> subjects, const Dataset& data,
            const RegressOptions& options, const Regression& result)
      : models_(models), subjects_(subjects), data_(data), options_(options), result_(result) {}

  RegressionDesign design(long subject) {
    const long rows = data_.rows(subject);
    const RowChoice choice(data_, subject, options_);
    RegressionDesign design{.regressors = run_models(subject), .starts = result_.starts};
    std::vector<bool> lacks(rows);
    const auto note_gaps = [&](std::span<const double> values) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i])) lacks[i % rows] = true;
      }
    };
    note_gaps(design.regressors);
    std::ranges::for_each(choice.covariates, note_gaps);
    for (long row = 0; row < rows; ++row) {
      excluded_ += choice.excluded[row] ? 1 : 0;
      lacking_ += !choice.excluded[row] && lacks[row] ? 1 : 0;
      if (!choice.excluded[row] && !lacks[row]) design.rows.push_back(row);
    }
    for (const std::vector<double>& covariate : choice.covariates) {
      for (const long row : design.rows) design.covariates.push_back(covariate[row]);
    }
    long kept = 0;
    for (long column = 0; column < design.starts.back(); ++column) {
      for (const long row : design.rows) {
        if (std::isinf(design.regressors[column * rows + row])) refuse_infinite(subject, row, column);
        design.regressors[kept++] = design.regressors[column * rows + row];
      }
    }
    design.regressors.resize(kept);
    return design;
  }

  void count_gaps(const RegressionDesign& design, const SubjectEvidence& evidence) {
    for (const long rows : evidence.n_rows) gaps_ += std::ssize(design.rows) - rows;
  }

  [[nodiscard]] std::string describe_rows() const {
    std::string text = fmt::format("regressed {}{} of {}", gaps_ > 0 ? "up to " : "",
                                   data_.total_rows() - excluded_ - lacking_, show_count(data_.total_rows(), "row"));
    if (excluded_ > 0) text += fmt::format("; {} excluded", excluded_);
    if (lacking_ > 0) {
      text += fmt::format("; {} with a missing readout{}", lacking_, options_.nuisance.empty() ? "" : " or covariate");
    }
    if (gaps_ > 0) text += fmt::format("; {} left out, as n_rows shows", show_count(gaps_, "missing signal value"));
    return text;
  }

  void add_warnings(std::vector<std::string>& warnings) const {
    for (const auto& [model, names] : out_of_iterations_) warnings.push_back(warn_of_iterations(models_[model], names));
  }

 private:
  /// Every row of every regressor at every point.
  [[nodiscard]] std::vector<double> run_models(long subject) {
    const long rows = data_.rows(subject);
    std::vector<Runner> runners;
    runners.reserve(models_.size());
    for (std::size_t m = 0; m < models_.size(); ++m) {
      runners.emplace_back(models_[m], std::vector{subjects_[m][subject]},
                           std::ranges::find(result_.regressors, m, &Regressor::model)->grid,
                           RunOptions{.threads = options_.threads, .memory = std::size_t{64} << 20});
    }
    std::vector<std::pair<std::size_t, long>> batches;
    for (std::size_t m = 0; m < models_.size(); ++m) {
      for (long batch = 0, count = runners[m].divide(); batch < count; ++batch) batches.emplace_back(m, batch);
    }
    std::vector<double> columns(rows * result_.starts.back());
    parallel_for(std::ssize(batches), options_.threads, [&](long index, int thread) {
      const std::size_t model = batches[index].first;
      runners[model].readouts(batches[index].second, thread,
                              [&](const Readouts& lines) { place(model, lines, rows, columns); });
    });
    for (std::size_t m = 0; m < models_.size(); ++m) {
      for (std::string& name : runners[m].out_of_iterations()) out_of_iterations_[m].push_back(std::move(name));
    }
    return columns;
  }

  void place(std::size_t model, const Readouts& lines, long rows, std::vector<double>& columns) const {
    const std::vector<ColumnInfo>& readouts = models_[model].info().readouts;
    for (std::size_t r = 0; r < result_.regressors.size(); ++r) {
      const Regressor& regressor = result_.regressors[r];
      if (regressor.model != model) continue;
      const std::vector<double>& numbers = readouts[regressor.column].levels.numbers;
      double* const column = columns.data() + (result_.starts[r] + lines.point) * rows + lines.first;
      for (long i = 0; i < lines.count; ++i) {
        const double cell = lines.cells[i * readouts.size() + regressor.column];
        column[i] = numbers.empty() || std::isnan(cell) ? cell : numbers[static_cast<std::size_t>(cell)];
      }
    }
  }

  [[noreturn]] void refuse_infinite(long subject, long row, long column) const {
    const Regressor& regressor =
        result_.regressors[std::ranges::upper_bound(result_.starts, column) - result_.starts.begin() - 1];
    throw Error(
        fmt::format("{}: readout '{}' of model '{}' is infinite on row {} of subject {}\n  hint: leave the row "
                    "out with --exclude, or choose other readouts with --readout",
                    data_.where(subject, row), regressor.readout, regressor.model_name, row + 1,
                    show_cell(data_.subject_name(subject))));
  }

  std::span<const Model> models_;
  std::span<const std::vector<RunSubject>> subjects_;
  const Dataset& data_;
  const RegressOptions& options_;
  const Regression& result_;
  long excluded_ = 0, lacking_ = 0, gaps_ = 0;
  std::map<std::size_t, std::vector<std::string>> out_of_iterations_;  ///< By model.
};

void warn_of_degenerate(Regression& result, const Dataset& data) {
  std::vector<std::string> redundant, unusable;
  std::set<long> signals;
  std::set<std::string> constant;
  for (long subject = 0; subject < data.subjects(); ++subject) {
    if (result.subjects[subject].redundant_covariates) redundant.push_back(data.subject_name(subject));
    bool complete = true;
    for (long signal = 0; signal < result.signal_count(); ++signal) {
      if (result.effect(subject, 0, signal).point < 0) {
        signals.insert(signal);
        complete = false;
        continue;
      }
      for (std::size_t r = 0; r < result.regressors.size(); ++r) {
        if (std::isnan(result.effect(subject, r, signal).slope)) constant.insert(result.regressors[r].name());
      }
    }
    if (!complete) unusable.push_back(data.subject_name(subject));
  }
  if (!redundant.empty()) {
    result.warnings.push_back(fmt::format(
        "for {}, a covariate is constant or follows from the others, and is not counted", name_subjects(redundant)));
  }
  if (!unusable.empty()) {
    std::vector<std::string> names;
    names.reserve(signals.size());
    for (const long signal : signals) names.push_back(result.signals.names[signal]);
    result.warnings.push_back(
        fmt::format("for {}, a signal has too few rows, or no variation beyond the covariates, and so no evidence: {}",
                    name_subjects(unusable), show_list(names)));
  }
  if (!constant.empty()) {
    result.warnings.push_back(
        fmt::format("where a regressor has no variation beyond the covariates, it counts as uncorrelated, with no "
                    "slope: {}",
                    show_list(std::vector(constant.begin(), constant.end()))));
  }
}

}  // namespace

std::vector<Regressor> choose_regressors(std::span<const Model> models, const std::vector<std::string>& names,
                                         const std::vector<GridAxis>& axes) {
  std::vector<Regressor> regressors;
  std::set<std::string> known, declared;
  for (std::size_t m = 0; m < models.size(); ++m) {
    const ModelInfo& model = models[m].info();
    for (std::size_t column = 0; column < model.readouts.size(); ++column) {
      const ColumnInfo& readout = model.readouts[column];
      known.insert({readout.name, readout.declared});
      declared.insert(readout.declared);
      const bool named = std::ranges::count(names, readout.name) + std::ranges::count(names, readout.declared) > 0;
      if (named && !has_magnitude(readout.levels)) {
        throw Error(
            fmt::format("readout '{}' of model '{}' has labels and no numbers, so it cannot be a regressor\n"
                        "  hint: add a readout such as {} == {}",
                        readout.name, model.name, readout.declared, readout.levels.names.front()));
      }
      if (named || (names.empty() && has_magnitude(readout.levels))) {
        regressors.push_back({m, column, model.name, readout.name, Grid(model, axes)});
      }
    }
  }
  for (const std::string& name : names) {
    if (known.contains(name)) continue;
    throw UsageError(
        fmt::format("--readout: no model has a readout '{}'{}", name,
                    declared.empty() ? "" : "; there are " + show_list(std::vector(declared.begin(), declared.end()))));
  }
  for (std::size_t m = 0; m < models.size(); ++m) {
    if (std::ranges::count(regressors, m, &Regressor::model) > 0) continue;
    throw Error(fmt::format("model '{}' has {}\n  hint: declare one, or choose the other models with file.hunch:name",
                            models[m].info().name,
                            names.empty() ? "no readout that is a number" : "none of the readouts of --readout"));
  }
  return regressors;
}

Effect Regression::mean_effect(std::size_t regressor, long signal) const {
  double evidence = 0, slope = 0, with_evidence = 0, with_slope = 0;
  for (std::size_t subject = 0; subject < subjects.size(); ++subject) {
    const Effect& one = effect(subject, regressor, signal);
    if (one.point >= 0) evidence += one.log_bayes_factor, ++with_evidence;
    if (!std::isnan(one.slope)) slope += one.slope, ++with_slope;
  }
  if (with_evidence == 0) return {};
  const auto by_point = totals_of(regressor, signal);
  return {evidence / with_evidence, with_slope > 0 ? slope / with_slope : not_available,
          std::ranges::max_element(by_point) - by_point.begin()};
}

Regression regress(std::span<const Model> models, std::span<const std::vector<RunSubject>> subjects,
                   std::vector<Regressor> regressors, const Dataset& data, SignalSource& source,
                   const RegressOptions& options) {
  Regression result{.regressors = std::move(regressors)};
  for (const Regressor& one : result.regressors) result.starts.push_back(result.starts.back() + one.grid.points());
  for (long subject = 0; subject < data.subjects(); ++subject) {
    (void)RowChoice(data, subject, options);
    const double bytes = static_cast<double>(data.rows(subject)) * static_cast<double>(result.starts.back()) * 8;
    if (bytes <= most_regressor_bytes) continue;
    throw Error(
        fmt::format("the regressors of subject {} would take {:.0f} GB, past the limit of {:.0f} GB\n  hint: "
                    "use a coarser --grid, or fewer readouts",
                    show_cell(data.subject_name(subject)), bytes / 1e9, most_regressor_bytes / 1e9));
  }

  Regresser regresser(models, subjects, data, options, result);
  Progress progress("regress", data.subjects());
  for (long subject = 0; subject < data.subjects(); ++subject) {
    const Signals signals = source.read(subject, options.threads);
    if (options.totals) result.totals.resize(signals.signals * result.starts.back());
    const RegressionDesign design = regresser.design(subject);
    result.subjects.push_back(weigh_regressors(design, signals, options.threads, result.totals));
    regresser.count_gaps(design, result.subjects.back());
    progress.advance();
  }
  result.signals = source.layout();
  result.notes.push_back(fmt::format("{} of {}: {}", show_count(std::ssize(result.regressors), "regressor"),
                                     show_count(result.signal_count(), "signal"), regresser.describe_rows()));
  regresser.add_warnings(result.warnings);
  const auto has_evidence = [](const SubjectEvidence& subject) {
    return std::ranges::any_of(subject.effects, [](const Effect& effect) { return effect.point >= 0; });
  };
  if (std::ranges::none_of(result.subjects, has_evidence)) {
    throw Error(
        fmt::format("every signal is constant or has too few rows ({})\n  hint: a row is dropped where any "
                    "readout is missing; choose among them with --readout",
                    regresser.describe_rows()));
  }
  warn_of_degenerate(result, data);
  return result;
}

}  // namespace hunch
