// Draws from a posterior, and the file that --save keeps them in.
#pragma once

#include <string>
#include <vector>

#include "runtime/data/table/table.hpp"

namespace hunch {

struct ChainDraws {
  long number = 1;
  std::vector<double> cells;  ///< Draw after draw.
  std::vector<char> divergent;
};

/// The chains are of one length.
struct PosteriorDraws {
  std::vector<std::string> columns;
  std::vector<ChainDraws> chains;

  [[nodiscard]] std::size_t length() const { return chains.front().divergent.size(); }
  [[nodiscard]] std::size_t size() const { return chains.size() * length(); }
  /// Draws are numbered chain after chain.
  [[nodiscard]] double at(std::size_t draw, std::size_t column) const {
    return chains[draw / length()].cells[draw % length() * columns.size() + column];
  }
  [[nodiscard]] std::vector<double> column(std::size_t index) const;
  [[nodiscard]] long divergences() const;
};

/// The version of the file, which its record gives as the job's "draws format".
inline constexpr const char* draws_format = "1";

void write_draws(const PosteriorDraws& draws, const std::string& path);
/// Throws Error unless the table is as `write_draws` wrote it.
[[nodiscard]] PosteriorDraws read_draws(const TextTable& table);

}  // namespace hunch
