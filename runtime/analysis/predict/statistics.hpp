// The statistics of a study, real or simulated: each is computed for every subject, and then averaged.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/predict/splits.hpp"

namespace hunch {

struct Statistic {
  enum class Kind : std::uint8_t { summary, share, mean, quantile };

  std::string name;
  Kind kind = Kind::summary;
  std::size_t index = 0;  ///< Into the model's summaries or responses.
  double at = 0;          ///< A share's level, or a quantile's probability.
  /// If it is of the rows on which another response took one level: that response, and the level.
  int given = -1, level = 0;
};

/// The response by which a real one is divided: the choice of its pair, or else one with a few levels; or -1.
[[nodiscard]] int choice_beside(const ModelInfo& model, std::size_t response);

/// Some statistics, in every combination of the places of some splits, the last varying fastest.
struct Crossing {
  std::vector<Statistic> statistics;
  std::vector<std::size_t> splits;
  std::size_t cells = 1;
  std::size_t first = 0;  ///< Where its numbers start among a study's: cell after cell.

  [[nodiscard]] std::size_t end() const { return first + cells * statistics.size(); }
};

/// Those of the summaries, of the responses and, if the last split is `along`, of the curves. Throws UsageError if a
/// study would have more than `most` numbers.
[[nodiscard]] std::vector<Crossing> choose_crossings(const ModelInfo& model, std::span<const Split> splits, bool along,
                                                     double most);

/// What one subject did.
struct Conduct {
  /// By response and row: a number or the index of a level, and NaN where it is not scored.
  std::vector<std::vector<double>> responses;
  std::vector<double> summaries;
  std::vector<std::vector<int>> places;  ///< By split and row.
};

class StudyStatistics {
 public:
  /// The arguments must outlive it.
  StudyStatistics(const ModelInfo& model, std::span<const Split> splits, std::span<const Crossing> crossings);

  void add(const Conduct& subject);
  /// NaN where no subject has the statistic.
  [[nodiscard]] std::vector<double> means() const;
  [[nodiscard]] const std::vector<long>& subjects() const { return counts_; }

 private:
  void add_cell(const Conduct& subject, const Crossing& crossing, std::size_t cell);
  void gather(const Conduct& subject, const Statistic& statistic, std::span<const long> rows);
  [[nodiscard]] double compute(const Statistic& statistic) const;

  const ModelInfo& model_;
  std::span<const Split> splits_;
  std::span<const Crossing> crossings_;
  std::vector<double> sums_;
  std::vector<long> counts_;
  std::vector<std::vector<long>> rows_;  ///< By cell.
  std::vector<double> values_;
};

}  // namespace hunch
