#include "runtime/analysis/sample/study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "runtime/data/dataset/missing_codes.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

bool is_finite_number(const std::string& cell) { return std::isfinite(cell_number_or_nan(cell)); }

/// One spelling of each value, sorted.
std::vector<std::string> distinct_values(std::span<const std::string> cells) {
  std::map<std::string, std::string> spellings;
  for (const std::string& cell : cells) spellings.try_emplace(value_key(cell), cell);
  std::vector<std::string> values;
  values.reserve(spellings.size());
  for (const auto& [key, cell] : spellings) values.push_back(cell);
  if (std::ranges::all_of(values, is_finite_number)) {
    std::ranges::sort(values, {}, [](const std::string& cell) { return cell_number_or_nan(cell); });
  } else {
    std::ranges::sort(values);
  }
  return values;
}

void standardise_numbers(Covariate& covariate, std::span<const std::string> cells) {
  for (const std::string& cell : cells) covariate.numbers.push_back(cell_number_or_nan(cell));
  MissingCodes codes;
  for (const double number : covariate.numbers) codes.add(number);
  covariate.doubt = codes.doubt(covariate.column, "subject");
  const auto count = static_cast<double>(cells.size());
  std::vector<double> weights = covariate.numbers;
  const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / count;
  for (double& weight : weights) weight -= mean;
  const double sd = std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) / (count - 1));
  for (double& weight : weights) weight /= sd;
  covariate.contrasts = {{covariate.column, std::move(weights)}};
  covariate.coding = fmt::format("standardised: its mean, {:.4g}, is 0, and one sd, {:.4g}, is 1", mean, sd);
}

void contrast_labels(Covariate& covariate) {
  const std::vector<std::string>& labels = covariate.labels;
  const bool two = labels.size() == 2;
  for (std::size_t label = 1; label < labels.size(); ++label) {
    Contrast& contrast = covariate.contrasts.emplace_back();
    contrast.name = two ? covariate.column : covariate.column + "." + labels[label];
    const double share = static_cast<double>(std::ranges::count(covariate.label_of, label)) /
                         static_cast<double>(covariate.label_of.size());
    for (const std::size_t own : covariate.label_of) contrast.weights.push_back((own == label) - (two ? 0.5 : share));
  }
  covariate.coding =
      two ? fmt::format("{} is -0.5 and {} is +0.5", show_cell(labels[0]), show_cell(labels[1]))
          : fmt::format("each of {} is set against {}", show_list(std::span(labels).subspan(1)), show_cell(labels[0]));
}

Covariate read_covariate(const Dataset& data, const StudyColumns::Effect& effect) {
  const int column = data.require(effect.column, effect.column.find(',') == std::string::npos
                                                     ? "--effect takes a column that is constant within each subject"
                                                     : "give each column an --effect of its own");
  data.check_unambiguous(column);
  std::vector<std::string> cells;
  for (long s = 0; s < data.subjects(); ++s) {
    const auto cell =
        data.constant(s, column, "for conditions that each subject goes through, use --within " + effect.column);
    if (!cell) {
      throw Error(
          fmt::format("{}: subject {} has no value of {}, which --effect needs\n  hint: fill it in, or leave "
                      "such subjects out with --where {}",
                      data.where(s, 0), show_cell(data.subject_name(s)), show_cell(effect.column),
                      show_cell(effect.column + "!=NA")));
    }
    cells.emplace_back(*cell);
  }
  // A stray word among numbers would turn each number into a label, and one among two would be a third group.
  const auto word = std::ranges::find_if_not(cells, is_finite_number);
  if (word != cells.end() && 2 * std::ranges::count_if(cells, is_finite_number) > std::ssize(cells) &&
      distinct_values(cells).size() > 2) {
    throw Error(
        fmt::format("{}: {} is {} here, but a number for most subjects\n  hint: correct the cell, or leave the "
                    "subject out with --where; if these are all labels, write them all as words",
                    data.where(word - cells.begin(), 0), show_cell(effect.column), show_cell(*word)));
  }
  Covariate covariate = code_covariate(effect.column, cells);
  covariate.params = effect.params;
  if (covariate.labels.size() == cells.size()) {
    throw Error(
        fmt::format("--effect {}: each subject has a value of its own, so the effect cannot be told from the "
                    "differences between subjects",
                    effect.column));
  }
  return covariate;
}

Covariate read_conditions(const Dataset& data, const std::string& header, int column) {
  std::vector<std::string> cells;
  for (long s = 0; s < data.subjects(); ++s) {
    data.for_each_cell(s, column, [&](long row, std::string_view text) {
      if (!cells.empty() && cells.back() == text) return;
      if (data.is_missing(text)) {
        throw Error(
            fmt::format("{}: {} is missing, but --within divides rows by it\n  hint: fill it in, or leave such "
                        "rows out with --where {}",
                        data.where(s, row), show_cell(header), show_cell(header + "!=NA")));
      }
      cells.emplace_back(text);
    });
  }
  return code_covariate(header, distinct_values(cells), true);
}

void divide_by_condition(Study& study, const Dataset& data, ModelInfo model, const Binding& whole,
                         const std::string& header) {
  const int column = data.require(header, "--within takes the column that tells a subject's conditions apart");
  const Covariate& within = study.within.emplace(read_conditions(data, header, column));
  std::map<std::string, std::size_t> conditions;
  for (const std::string& label : within.labels) conditions.emplace(value_key(label), conditions.size());
  model.reset_by.push_back(data.headers()[column]);
  std::optional<Binding> binding;
  try {
    binding.emplace(data, model, std::span(&whole, 1));
  } catch (const Error& error) {
    throw Error(fmt::format("--within {0} starts a new sequence at each change, as 'reset by {0}' would:\n{1}", header,
                            error.what()));
  }
  for (long s = 0; s < data.subjects(); ++s) {
    std::map<std::size_t, std::vector<long>> rows_of;
    data.for_each_cell(
        s, column, [&](long row, std::string_view text) { rows_of[conditions.at(value_key(text))].push_back(row); });
    for (const auto& entry : rows_of) {
      study.sessions.push_back({static_cast<std::size_t>(s), entry.first, binding->owned(s).picking(entry.second),
                                [&data, s, rows = entry.second](long row) { return data.where(s, rows[row]); }});
    }
  }
  if (study.sessions.size() == study.subjects.size()) {
    throw Error(
        fmt::format("--within {0}: no subject has more than one value of it; for a difference between "
                    "subjects, use --effect {0}",
                    header));
  }
}

}  // namespace

Covariate code_covariate(const std::string& column, std::span<const std::string> cells, bool as_labels) {
  Covariate covariate{.column = column};
  std::vector<std::string> values = distinct_values(cells);
  if (values.size() < 2) {
    throw Error(fmt::format("column {} is constant, with {} throughout, so it can have no effect; leave it out",
                            show_cell(column), show_cell(values.at(0))));
  }
  if (!as_labels && values.size() > 2 && std::ranges::all_of(values, is_finite_number)) {
    standardise_numbers(covariate, cells);
    return covariate;
  }
  covariate.labels = std::move(values);
  std::map<std::string, std::size_t> places;
  for (const std::string& label : covariate.labels) places.emplace(value_key(label), places.size());
  for (const std::string& cell : cells) covariate.label_of.push_back(places.at(value_key(cell)));
  contrast_labels(covariate);
  return covariate;
}

std::string Study::name_of(const Session& session) const {
  return within ? subjects[session.subject] + "," + within->labels[session.condition] : subjects[session.subject];
}

Study make_study(const Dataset& data, const ModelInfo& model, const Binding& binding, const StudyColumns& columns) {
  Study study;
  for (long s = 0; s < data.subjects(); ++s) study.subjects.push_back(data.subject_name(s));
  for (const StudyColumns::Effect& effect : columns.effects) study.covariates.push_back(read_covariate(data, effect));
  if (!columns.within.empty()) {
    divide_by_condition(study, data, model, binding, columns.within);
    return study;
  }
  for (long s = 0; s < data.subjects(); ++s) {
    study.sessions.push_back(
        {static_cast<std::size_t>(s), 0, binding.owned(s), [&data, s](long row) { return data.where(s, row); }});
  }
  return study;
}

}  // namespace hunch
