// Numbers for many units at once, laid out so that loops over the units are vectorised.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <vector>

namespace hunch::sample {

using Vector = std::vector<double>;
using Indices = std::vector<std::size_t>;

inline constexpr double log_zero = -std::numeric_limits<double>::infinity();

/// A row for each unit, stored column after column.
struct Columns {
  std::size_t units = 0, count = 0;
  Vector cells;

  Columns() = default;
  Columns(std::size_t rows, std::size_t columns) : units(rows), count(columns), cells(rows * columns) {}

  [[nodiscard]] double* operator[](std::size_t column) { return cells.data() + column * units; }
  [[nodiscard]] const double* operator[](std::size_t column) const { return cells.data() + column * units; }
  void zero() { std::ranges::fill(cells, 0.0); }
  void copy_row(const Columns& from, std::size_t unit) {
    for (std::size_t column = 0; column < count; ++column) (*this)[column][unit] = from[column][unit];
  }
};

/// Σ term(n), as four sums that do not wait for each other.
template <class Term>
[[nodiscard]] double sum_over(std::size_t count, const Term& term) {
  std::array<double, 4> sums{};
  std::size_t n = 0;
  for (; n + 4 <= count; n += 4) {
    for (std::size_t i = 0; i < 4; ++i) sums[i] += term(n + i);
  }
  for (; n < count; ++n) sums[0] += term(n);
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

[[nodiscard]] inline double sum_of_products(std::size_t count, const double* a, const double* b) {
  return sum_over(count, [=](std::size_t n) { return a[n] * b[n]; });
}

[[nodiscard]] inline double squared_length(const Vector& x) { return sum_of_products(x.size(), x.data(), x.data()); }

[[nodiscard]] inline double squared(double x) { return x * x; }

}  // namespace hunch::sample
