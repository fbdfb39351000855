// The sizes past which the compiler refuses a model. docs/language.md lists them.
#pragma once

#include <cstddef>

namespace hunch::limits {

inline constexpr std::size_t source_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t name_bytes = 200;
inline constexpr std::size_t models = 1000;
inline constexpr std::size_t states = 200;
inline constexpr std::size_t draws = 1000;  ///< States, observations, responses and inputs with a `~`, in one model.
inline constexpr int nesting = 100;         ///< Of expressions, of imports, and of the factors in a product.
inline constexpr int depth = 3000;          ///< Operations in a chain, through every name on the way.
inline constexpr int levels = 10'000;
inline constexpr int levels_in_all = 1'000'000;
inline constexpr int rows_back = 10'000;
inline constexpr int joint_states = 1 << 20;
inline constexpr int cells = 1 << 24;
inline constexpr int working_cells = 1 << 26;  ///< Of any array that inference makes on the way.
inline constexpr int columns = 100'000;        ///< Entries of one input, parameter or readout.
inline constexpr int expansion = 100'000;      ///< Operations added by writing out every call of a let.

/// Past this many in one entry point, a model is not refused, but is built without optimisation.
inline constexpr long optimised_operations = 20'000;

}  // namespace hunch::limits
