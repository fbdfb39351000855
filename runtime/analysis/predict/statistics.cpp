#include "runtime/analysis/predict/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "runtime/model/error.hpp"
#include "runtime/sample/diagnostics.hpp"

namespace hunch {
namespace {

using StatisticKind = Statistic::Kind;

const InputInfo& input_of_response(const ModelInfo& model, std::size_t response) {
  return model.inputs[model.responses[response].input];
}

void add_quantiles(std::vector<Statistic>& all, const std::string& stem, Statistic statistic) {
  for (const int percent : {10, 30, 50, 70, 90}) {
    statistic.name = fmt::format("{}.q{}", stem, percent);
    statistic.at = percent / 100.0;
    all.push_back(statistic);
  }
}

std::vector<Statistic> response_statistics(const ModelInfo& model, bool with_quantiles) {
  std::vector<Statistic> all;
  for (std::size_t r = 0; r < model.responses.size(); ++r) {
    const InputInfo& input = input_of_response(model, r);
    const std::vector<std::string>& levels = input.levels.names;
    if (levels.empty() || (levels.size() > 2 && !input.levels.labelled && !input.levels.numbers.empty())) {
      all.push_back({input.name + ".mean", StatisticKind::mean, r});
    }
    for (std::size_t level = 0; level < levels.size(); ++level) {
      all.push_back({input.name + "." + levels[level], StatisticKind::share, r, static_cast<double>(level)});
    }
    if (!levels.empty() || !with_quantiles) continue;
    add_quantiles(all, input.name, {.kind = StatisticKind::quantile, .index = r});
    const int choice = choice_beside(model, r);
    if (choice < 0) continue;
    int level = 0;
    for (const std::string& label : input_of_response(model, choice).levels.names) {
      add_quantiles(all, input.name + "." + label,
                    {.kind = StatisticKind::quantile, .index = r, .given = choice, .level = level++});
    }
  }
  return all;
}

}  // namespace

int choice_beside(const ModelInfo& model, std::size_t response) {
  constexpr std::size_t most_levels = 8;
  if (!input_of_response(model, response).levels.names.empty()) return -1;
  if (model.responses[response].partner >= 0) return model.responses[response].partner;
  int choice = -1;
  // The last that is declared before it, or else the first after it.
  for (std::size_t r = 0; r < model.responses.size() && (r < response || choice < 0); ++r) {
    const std::size_t levels = input_of_response(model, r).levels.names.size();
    if (levels > 0 && levels <= most_levels) choice = static_cast<int>(r);
  }
  return choice;
}

std::vector<Crossing> choose_crossings(const ModelInfo& model, std::span<const Split> splits, bool along, double most) {
  Crossing summaries, responses{response_statistics(model, true)};
  for (std::size_t i = 0; i < model.summaries.size(); ++i) {
    summaries.statistics.push_back({model.summaries[i], StatisticKind::summary, i});
  }
  for (std::size_t i = 0; i + (along ? 1 : 0) < splits.size(); ++i) {
    responses.splits.push_back(i);
    if (splits[i].is_of_subjects()) summaries.splits.push_back(i);
  }
  std::vector all{summaries, responses};
  if (along) {
    all.push_back({response_statistics(model, false), responses.splits});
    all.back().splits.push_back(splits.size() - 1);
  }
  std::erase_if(all, [](const Crossing& crossing) { return crossing.statistics.empty(); });
  std::size_t first = 0;
  for (Crossing& crossing : all) {
    double cells = 1;
    for (const std::size_t split : crossing.splits) cells *= static_cast<double>(splits[split].size());
    const double numbers = static_cast<double>(first) + cells * static_cast<double>(crossing.statistics.size());
    if (numbers > most) {
      throw UsageError(
          fmt::format("the splits make {:.0f} statistics of model '{}', past the limit of {:.0f} for so many "
                      "replicates; split by less, or join values with --bins NAME=N",
                      numbers, model.name, most));
    }
    crossing.cells = static_cast<std::size_t>(cells);
    crossing.first = first;
    first = crossing.end();
  }
  return all;
}

StudyStatistics::StudyStatistics(const ModelInfo& model, std::span<const Split> splits,
                                 std::span<const Crossing> crossings)
    : model_(model),
      splits_(splits),
      crossings_(crossings),
      sums_(crossings.back().end()),
      counts_(sums_.size()),
      rows_(crossings.back().cells) {}

void StudyStatistics::add(const Conduct& subject) {
  const long rows = std::ssize(subject.responses.front());
  std::vector<std::size_t> cells;
  for (const Crossing& crossing : crossings_) {
    cells.clear();
    for (long row = 0; row < rows; ++row) {
      std::size_t cell = 0;
      const auto is_placed = [&](std::size_t split) {
        cell = cell * splits_[split].size() + subject.places[split][row];
        return subject.places[split][row] >= 0;
      };
      if (!std::ranges::all_of(crossing.splits, is_placed)) continue;
      if (rows_[cell].empty()) cells.push_back(cell);
      rows_[cell].push_back(row);
    }
    for (const std::size_t cell : cells) {
      add_cell(subject, crossing, cell);
      rows_[cell].clear();
    }
  }
}

void StudyStatistics::add_cell(const Conduct& subject, const Crossing& crossing, std::size_t cell) {
  std::size_t slot = crossing.first + cell * crossing.statistics.size();
  const auto sample_of = [](const Statistic& one) { return std::tuple(one.index, one.given, one.level); };
  const Statistic* previous = nullptr;
  for (const Statistic& statistic : crossing.statistics) {
    const bool is_summary = statistic.kind == StatisticKind::summary;
    if (!is_summary && (previous == nullptr || sample_of(*previous) != sample_of(statistic))) {
      gather(subject, statistic, rows_[cell]);
    }
    previous = &statistic;
    const double value = is_summary ? subject.summaries[statistic.index] : compute(statistic);
    if (std::isfinite(value)) {
      sums_[slot] += value;
      ++counts_[slot];
    }
    ++slot;
  }
}

/// Sorted.
void StudyStatistics::gather(const Conduct& subject, const Statistic& statistic, std::span<const long> rows) {
  values_.clear();
  for (const long row : rows) {
    const double value = subject.responses[statistic.index][row];
    if (std::isnan(value) || (statistic.given >= 0 && subject.responses[statistic.given][row] != statistic.level))
      continue;
    values_.push_back(value);
  }
  std::ranges::sort(values_);
}

double StudyStatistics::compute(const Statistic& statistic) const {
  if (values_.empty()) return NAN;
  if (statistic.kind == StatisticKind::quantile) return sample::quantile_of_sorted(values_, statistic.at);
  const auto count = static_cast<double>(values_.size());
  if (statistic.kind == StatisticKind::share) {
    const auto [first, end] = std::equal_range(values_.begin(), values_.end(), statistic.at);
    return static_cast<double>(end - first) / count;
  }
  const std::vector<double>& numbers = input_of_response(model_, statistic.index).levels.numbers;
  double sum = 0;
  for (const double value : values_) sum += numbers.empty() ? value : numbers[static_cast<std::size_t>(value)];
  return sum / count;
}

std::vector<double> StudyStatistics::means() const {
  std::vector<double> means(sums_.size(), NAN);
  for (std::size_t i = 0; i < means.size(); ++i) {
    if (counts_[i] > 0) means[i] = sums_[i] / static_cast<double>(counts_[i]);
  }
  return means;
}

}  // namespace hunch
