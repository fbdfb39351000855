// Seeded random models that use the whole language, and data for them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/model/model.hpp"
#include "tests/reference/evaluator/reference.hpp"

namespace hunch::reference {

/// The text of a valid model. Successive seeds take the families in turn: fixed tables, Dirichlet learning by row and
/// by episode, estimation on each row and each subject, real states, and no states.
std::string random_model(std::uint64_t seed);
inline constexpr int model_families = 7;

/// Sequences and episodes that suit the model.
std::vector<unsigned char> random_marks(const typed::Model& model, int rows, std::uint64_t seed);

/// Real cells lie between 0 and 1, and are sometimes missing. How an input's name starts can change that: "full" is
/// never missing, "binary" is 0 or 1, and "recorded" has its column although it has an `=`.
Rows random_rows(const typed::Model& model, std::vector<unsigned char> marks, std::uint64_t seed);

/// Well inside the bounds, which must be finite.
std::vector<double> random_params(const typed::Model& model, std::uint64_t seed);

/// Each at one of its bounds.
std::vector<double> random_corner(const typed::Model& model, std::uint64_t seed);

}  // namespace hunch::reference
