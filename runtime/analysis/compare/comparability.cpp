#include "runtime/analysis/compare/comparability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "runtime/analysis/common/computed_inputs.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

struct ScoredCells {
  double count = 0;
  double fingerprint = 0;
  bool density = false;
  bool leaks = false;
  OwnedSeries::Column computed;  ///< Its cells, if they are.
};

/// By the header of the data's column, or the name of a computed input.
using ScoredColumns = std::map<std::string, ScoredCells>;

/// Where both have a cell.
bool cells_agree(double one, double other) { return !(std::abs(one - other) > 1e-9 * std::abs(one)); }

ScoredColumns scored_columns(const Dataset& data, long subject, const Model& compiled, const Binding& binding,
                             std::span<const kernel::Tally> tallies) {
  const ModelInfo& model = compiled.info();
  std::vector<double> declared;
  for (const ParamInfo& param : model.params) declared.push_back(param.value);
  ScoredColumns columns;
  for (std::size_t r = 0; r < tallies.size(); ++r) {
    const int input = model.responses[r].input;
    const std::optional<int> source = binding.sources()[model.first_column(input)];
    if (tallies[r].count == 0) continue;
    ScoredCells& cells = columns[source ? data.headers()[*source] : model.inputs[input].name];
    if (!source) {
      cells.computed =
          with_computed_inputs(compiled, binding.owned(subject), declared).columns()[model.first_column(input)];
    }
    cells.leaks = model.responses[r].leaks;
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
    if (cells.computed && other.computed && !std::ranges::equal(*cells.computed, *other.computed, cells_agree)) {
      return fmt::format("models '{}' and '{}' compute '{}' differently; give it one formula", first_name, second_name,
                         header);
    }
    if (cells.leaks && !other.leaks) {
      return fmt::format(
          "'{}' leaks in model '{}', where its score is no prediction, and not in '{}'; leave one of them out", header,
          first_name, second_name);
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
    const ScoredColumns columns = scored_columns(data, subject, models[m], bindings[m], tallies[m]);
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
    scored.insert(fmt::format("'{}' as a {}{}", column ? data.headers()[*column] : wanted,
                              input.levels.names.empty() ? "density" : "mass", response.leaks ? " that leaks" : ""));
  }
  return fmt::format("{}", fmt::join(scored, ", "));
}

}  // namespace hunch
