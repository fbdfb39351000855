#include <cmath>
#include <limits>
#include <random>

#include "runtime/kernel/interface.hpp"
#include "tests/reference/evaluator/value.hpp"
#include "tests/reference/generator/random_model.hpp"

namespace hunch::reference {
namespace {

double fraction(std::mt19937_64& random) { return std::ldexp(static_cast<double>(random() >> 11), -53); }

}  // namespace

std::vector<unsigned char> random_marks(const typed::Model& model, int rows, std::uint64_t seed) {
  using namespace kernel::mark;
  std::mt19937_64 random(seed);
  std::vector<unsigned char> marks(rows);
  for (int row = 0, time = 0; row < rows; ++row, ++time) {
    if (row == 0 || (!model.reset_by.empty() && random() % 7 == 0)) time = 0;
    if (time == 0) marks[row] |= starts_sequence | starts_episode;
    if (model.episodes && (model.episodes->length > 0 ? time % model.episodes->length == 0 : random() % 3 == 0)) {
      marks[row] |= starts_episode;
    }
    if (row > 0 && (marks[row] & starts_episode) != 0) marks[row - 1] |= ends_episode;
  }
  marks.back() |= ends_episode;
  return marks;
}

Rows random_rows(const typed::Model& model, std::vector<unsigned char> marks, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Rows rows{{}, std::move(marks)};
  for (const typed::Input& input : model.inputs) {
    const bool level = input.type.kind == typed::Type::Kind::level;
    const bool is_computed = input.formula && !input.name.starts_with("recorded");
    for (int entry = 0; entry < cell_count(model, input.type); ++entry) {
      for (double& cell : rows.columns.emplace_back(is_computed ? 0 : rows.marks.size())) {
        cell = level ? static_cast<double>(random() % model.domains[input.type.domains[0]].size())
                     : 0.02 + 0.96 * fraction(random);
        if (input.name.starts_with("binary")) cell = std::round(cell);
        if (!input.name.starts_with("full") && random() % 6 == 0) cell = std::numeric_limits<double>::quiet_NaN();
      }
    }
  }
  return rows;
}

std::vector<double> random_params(const typed::Model& model, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<double> params;
  for (const typed::Param& param : model.params) {
    for (std::size_t i = 0; i < param.value.size(); ++i) {
      params.push_back(std::lerp(param.lower[i], param.upper[i], 0.1 + 0.8 * fraction(random)));
    }
  }
  return params;
}

std::vector<double> random_corner(const typed::Model& model, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<double> params;
  for (const typed::Param& param : model.params) {
    for (std::size_t i = 0; i < param.value.size(); ++i) {
      params.push_back(fraction(random) < 0.5 ? param.lower[i] : param.upper[i]);
    }
  }
  return params;
}

}  // namespace hunch::reference
