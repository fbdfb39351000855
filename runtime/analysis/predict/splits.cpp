#include "runtime/analysis/predict/splits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>

#include "runtime/data/dataset/binding.hpp"
#include "runtime/model/error.hpp"

namespace hunch {

Split::Split(const SplitChoice& choice, const ModelInfo& model, const Dataset& data, const InputSources* origins)
    : name_(choice.name), bins_(choice.bins) {
  if (find_in_model(model, data, origins)) return;
  std::vector<double> values;
  if (name_ == "row" && !data.find(name_)) {
    from_ = From::row;
    for (long s = 0; s < data.subjects(); ++s) {
      for (long row = 1; row <= data.rows(s); ++row) values.push_back(static_cast<double>(row));
    }
  } else {
    index_ = data.require(data.renamed(name_).value_or(name_),
                          fmt::format("name a column, a readout of model '{}', or 'row'", model.name));
    values = read_column(data);
  }
  choose_places(values);
  is_of_subjects_ = from_ == From::column;
  auto value = values.begin();
  for (long s = 0; s < data.subjects(); ++s) {
    std::vector<int>& own = places_.emplace_back(data.rows(s));
    for (int& place : own) place = place_of(*value++);
    is_of_subjects_ = is_of_subjects_ && std::ranges::adjacent_find(own, std::not_equal_to()) == own.end();
  }
}

/// These come before a column of the same name, which would hold what followed from the people's own responses.
bool Split::find_in_model(const ModelInfo& model, const Dataset& data, const InputSources* origins) {
  if (const auto found = std::ranges::find(model.readouts, name_, &ColumnInfo::name); found != model.readouts.end()) {
    from_ = From::readout;
    index_ = found - model.readouts.begin();
    levels_ = found->levels;
    return true;
  }
  const std::optional<int> column = data.find(name_);
  for (std::size_t i = 0; i < model.inputs.size(); ++i) {
    const InputInfo& input = model.inputs[i];
    const bool drawn = origins != nullptr && origins->drawn[i];
    if (!(is_computed(data, model, input) ? input.read : drawn) || input.columns.size() != 1) continue;
    if (input.name != name_ && (!column || column != data.find(input_headers(data, input).front()))) continue;
    from_ = From::input;
    index_ = i;
    levels_ = input.levels;
    return true;
  }
  return false;
}

/// Numbers or, if any cell is a word, indices of the labels in their natural order.
std::vector<double> Split::read_column(const Dataset& data) {
  const int column = static_cast<int>(index_);
  data.check_unambiguous(column);
  std::unordered_map<std::string_view, double> values;
  std::vector<std::string_view> spellings;
  for (long s = 0; s < data.subjects(); ++s) {
    data.for_each_cell(s, column, [&](long, std::string_view text) {
      if (values.try_emplace(text, NAN).second && !data.is_missing(text)) spellings.push_back(text);
    });
  }
  const bool names_subjects = std::ranges::count(data.subject_columns(), column) > 0;
  const auto is_number = [](std::string_view text) { return std::isfinite(cell_number_or_nan(text)); };
  if (!names_subjects && std::ranges::all_of(spellings, is_number)) {
    for (const std::string_view text : spellings) values[text] = cell_number_or_nan(text);
  } else {
    const auto key_of = [&](std::string_view text) { return names_subjects ? std::string(text) : value_key(text); };
    std::map<std::string, double> indices;
    for (const std::string_view text : spellings) {
      if (indices.try_emplace(key_of(text)).second) levels_.names.emplace_back(text);
    }
    std::ranges::stable_sort(levels_.names, naturally_before);
    for (std::size_t i = 0; i < levels_.names.size(); ++i) indices[key_of(levels_.names[i])] = static_cast<double>(i);
    for (const std::string_view text : spellings) values[text] = indices[key_of(text)];
  }
  std::vector<double> all;
  for (long s = 0; s < data.subjects(); ++s) {
    data.for_each_cell(s, column, [&](long, std::string_view text) { all.push_back(values[text]); });
  }
  return all;
}

void Split::choose_places(std::vector<double> observed) {
  constexpr std::size_t most_fractions = 50, usual_bins = 10;
  missing_ = static_cast<long>(std::erase_if(observed, [](double value) { return !std::isfinite(value); }));
  if (observed.empty()) throw Error(fmt::format("{} has no value on any row, so it splits nothing", show_cell(name_)));
  const bool by_label = !levels_.names.empty() && (levels_.labelled || levels_.numbers.empty());
  if (by_label && bins_) throw Error(fmt::format("--bins: {} has labels, and not numbers", show_cell(name_)));
  if (by_label) levels_.numbers.clear();
  for (double& value : observed) {
    if (!levels_.numbers.empty()) value = levels_.numbers[static_cast<std::size_t>(value)];
  }
  std::ranges::sort(observed);
  std::ranges::unique_copy(observed, std::back_inserter(lowest_));
  const bool whole = std::ranges::all_of(lowest_, [](double value) { return value == std::round(value); });
  const std::size_t most = bins_ ? *bins_ : whole || lowest_.size() <= most_fractions ? lowest_.size() : usual_bins;
  if (lowest_.size() > most) return cut_into_bins(observed, most);
  for (const double value : lowest_) {
    labels_.push_back(by_label ? levels_.names[static_cast<std::size_t>(value)] : fmt::format("{}", value));
  }
  if (!by_label) numbers_ = lowest_;
}

/// Equal values stay together, so there may be fewer bins.
void Split::cut_into_bins(std::span<const double> sorted, std::size_t count) {
  is_binned_ = true;
  lowest_.clear();
  auto first = sorted.begin();
  for (std::size_t bin = 1; bin <= count; ++bin) {
    const auto end = std::ranges::upper_bound(sorted, sorted[bin * sorted.size() / count - 1]);
    if (end == first) continue;
    lowest_.push_back(*first);
    numbers_.push_back(std::accumulate(first, end, 0.0) / static_cast<double>(end - first));
    labels_.push_back(fmt::format("{:.3g} to {:.3g}", *first, *(end - 1)));
    first = end;
  }
}

int Split::place_of(double value) const {
  if (!std::isfinite(value)) return -1;
  if (!levels_.numbers.empty()) value = levels_.numbers[static_cast<std::size_t>(value)];
  const int place = static_cast<int>(std::ranges::upper_bound(lowest_, value) - lowest_.begin()) - 1;
  if (is_binned_) return std::max(place, 0);
  return place >= 0 && lowest_[place] == value ? place : -1;
}

}  // namespace hunch
