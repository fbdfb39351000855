#include "runtime/analysis/compare/comparability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "runtime/model/error.hpp"

namespace hunch {
namespace {

struct ScoredCells {
  double count = 0;
  double fingerprint = 0;
  bool density = false;
};

/// By the header of the data's column.
using ScoredColumns = std::map<std::string, ScoredCells>;

ScoredColumns scored_columns(const Dataset& data, const ModelInfo& model, const Binding& binding,
                             std::span<const kernel::Tally> tallies) {
  ScoredColumns columns;
  for (std::size_t r = 0; r < tallies.size(); ++r) {
    const int input = model.responses[r].input;
    const std::optional<int> source = binding.sources()[model.first_column(input)];
    if (tallies[r].count == 0 || !source) continue;
    ScoredCells& cells = columns[data.headers()[*source]];
    cells.count += tallies[r].count;
    cells.fingerprint += tallies[r].fingerprint;
    cells.density = model.inputs[input].levels.names.empty();
  }
  return columns;
}

/// How the second model differs from the first in the columns that the first scores; empty if it does not.
std::string difference_in_cells(const ScoredColumns& first, const std::string& first_name, const ScoredColumns& second,
                                const std::string& second_name) {
  for (const auto& [header, cells] : first) {
    const ScoredCells other = second.contains(header) ? second.at(header) : ScoredCells{.density = cells.density};
    if (cells.density != other.density) {
      return fmt::format(
          "model '{}' scores '{}' as a density, and '{}' as a probability mass; give it one type in both",
          cells.density ? first_name : second_name, header, cells.density ? second_name : first_name);
    }
    if (cells.count != other.count) {
      return fmt::format(
          "model '{}' scores {} cells of '{}', and '{}' scores {}; give them the same responses, with the "
          "same 'when'",
          first_name, cells.count, header, second_name, other.count);
    }
    if (cells.fingerprint != other.fingerprint) {
      return fmt::format("models '{}' and '{}' score '{}' on different rows; give their responses the same 'when'",
                         first_name, second_name, header);
    }
  }
  return {};
}

}  // namespace

void check_same_cells(const Dataset& data, long subject, std::span<const Model> models,
                      std::span<const Binding> bindings, std::span<const std::vector<kernel::Tally>> tallies) {
  const std::string* first_name = nullptr;
  ScoredColumns first;
  for (std::size_t m = 0; m < models.size(); ++m) {
    if (tallies[m].empty()) continue;
    const std::string& name = models[m].info().name;
    const ScoredColumns columns = scored_columns(data, models[m].info(), bindings[m], tallies[m]);
    if (first_name == nullptr) {
      first_name = &name;
      first = columns;
    }
    std::string difference = difference_in_cells(first, *first_name, columns, name);
    if (difference.empty()) difference = difference_in_cells(columns, name, first, *first_name);
    if (difference.empty()) continue;
    throw Error(fmt::format("the models cannot be compared, as they do not score the same cells: for subject '{}', {}",
                            data.subject_name(subject), difference));
  }
}

std::string describe_responses(const Dataset& data, const ModelInfo& model) {
  std::set<std::string> scored;
  for (const ResponseInfo& response : model.responses) {
    const InputInfo& input = model.inputs[response.input];
    const std::string wanted = input_headers(data, input).at(0);
    const std::optional<int> column = data.find(wanted);
    scored.insert(fmt::format("'{}' as a {}", column ? data.headers()[*column] : wanted,
                              input.levels.names.empty() ? "density" : "mass"));
  }
  return fmt::format("{}", fmt::join(scored, ", "));
}

}  // namespace hunch
