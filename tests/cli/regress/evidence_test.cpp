// The blocked products against one least-squares fit at a time.
#include <algorithm>

#include "runtime/analysis/regress/evidence.hpp"
#include "tests/cli/regress/noise.hpp"
#include "tests/support/catch.hpp"

namespace hunch::test {
namespace {

using Vector = std::vector<long double>;

/// Of y and x, given the columns before them: by elimination in their matrix of products.
long double partial_correlation(const std::vector<Vector>& columns) {
  const std::size_t size = columns.size();
  std::vector<Vector> products(size, Vector(size));
  for (std::size_t a = 0; a < size * size; ++a) {
    for (std::size_t i = 0; i < columns[0].size(); ++i)
      products[a / size][a % size] += columns[a / size][i] * columns[a % size][i];
  }
  for (std::size_t pivot = 0; pivot + 2 < size; ++pivot) {
    for (std::size_t a = pivot + 1; a < size; ++a) {
      const long double factor = products[a][pivot] / products[pivot][pivot];
      for (std::size_t b = 0; b < size; ++b) products[a][b] -= factor * products[pivot][b];
    }
  }
  return products[size - 1][size - 2] / std::sqrt(products[size - 1][size - 1] * products[size - 2][size - 2]);
}

/// Two covariates, the second of which is 1 on rows 3 and 4 alone; a regressor of three points, and one of one, which
/// is nearly all on row 5. Every tenth row is not regressed.
struct Recording {
  static constexpr long all_rows = 44, signal_count = 400;

  explicit Recording(bool by_signal = false)
      : signals{.rows = all_rows, .signals = signal_count, .by_signal = by_signal} {
    Noise noise;
    for (long row = 0; row < all_rows; ++row) {
      if (row % 10 != 9) design.rows.push_back(row);
    }
    for (long i = 0; i < rows(); ++i) design.covariates.push_back(100 + noise.normal());
    for (long i = 0; i < rows(); ++i) design.covariates.push_back(i == 3 || i == 4 ? 1 : 0);
    design.starts = {0, 3, 4};
    for (long i = 0; i < 4 * rows(); ++i) design.regressors.push_back(noise.normal() + design.covariates[i % rows()]);
    design.regressors[3 * rows() + 5] = 1e5;
    signals.values.resize(all_rows * signal_count);
    for (long s = 0; s < signal_count; ++s) {
      for (long i = 0; i < rows(); ++i)
        cell(i, s) = noise.normal() + static_cast<double>(s % 3) * design.regressors[rows() + i];
    }
  }

  [[nodiscard]] long rows() const { return std::ssize(design.rows); }
  double& cell(long i, long signal) {
    const long row = design.rows[i];
    return signals.values[signals.by_signal ? signal * all_rows + row : row * signal_count + signal];
  }

  void check(const SubjectEvidence& evidence, long signal, long regressor) {
    const bool second_counts = !std::isnan(cell(3, signal)) || !std::isnan(cell(4, signal));
    const long q = second_counts ? 2 : 1;
    long double sum = 0, slope = 0, n = 0;
    long best = 0;
    for (long column = design.starts[regressor]; column < design.starts[regressor + 1]; ++column) {
      std::vector<Vector> columns(q + 3);
      for (long i = 0; i < rows(); ++i) {
        if (std::isnan(cell(i, signal))) continue;
        columns[0].push_back(1);
        for (long j = 0; j < q; ++j) columns[j + 1].push_back(design.covariates[j * rows() + i]);
        columns[q + 1].push_back(design.regressors[column * rows() + i]);
        columns[q + 2].push_back(cell(i, signal));
      }
      n = static_cast<long double>(columns[0].size());
      const long double r = partial_correlation(columns);
      sum += std::exp(((n - q - 2) * std::log(1 + n) - (n - q - 1) * std::log(1 + n * (1 - r * r))) / 2);
      if (std::abs(r) > std::abs(slope)) slope = r, best = column - design.starts[regressor];
    }
    const Effect& effect = evidence.effects[regressor * signal_count + signal];
    INFO("signal " << signal << ", regressor " << regressor);
    CHECK(evidence.n_rows[signal] == static_cast<long>(n));
    CHECK_THAT(effect.log_bayes_factor, WithinAbs(static_cast<double>(std::log(sum / (regressor == 0 ? 3 : 1))), 1e-8));
    CHECK_THAT(effect.slope, WithinAbs(static_cast<double>(slope), 1e-9));
    CHECK(effect.point == best);
  }

  RegressionDesign design;
  Signals signals;
};

TEST_CASE("each signal is regressed on its own rows, whatever its gaps") {
  Recording recording(GENERATE(false, true));
  Noise noise;
  for (long s = 0; s < Recording::signal_count; ++s) {
    for (long i = 0; i < recording.rows(); ++i) {
      const bool shared_gap = s % 4 == 1 && (i == 3 || i == 4 || i == 20);
      const bool own_gap = s % 4 >= 2 && noise.uniform() < (s % 4 == 2 ? 0.05 : 0.5);
      if (shared_gap || own_gap) recording.cell(i, s) = NAN;
    }
  }
  const SubjectEvidence evidence = weigh_regressors(recording.design, recording.signals, 1);
  const SubjectEvidence threaded = weigh_regressors(recording.design, recording.signals, 3);
  for (long s = 0; s < Recording::signal_count; ++s) {
    recording.check(evidence, s, 0);
    recording.check(evidence, s, 1);
    CHECK(threaded.effects[s].log_bayes_factor == evidence.effects[s].log_bayes_factor);
  }
}

TEST_CASE("the evidence does not depend on a signal's units") {
  Recording recording;
  for (long i = 0; i < recording.rows(); ++i) {
    recording.cell(i, 0) = 1e-200 * recording.cell(i, 1);
    recording.cell(i, 2) = 1e200 * (recording.cell(i, 1) + 50);
  }
  const std::vector<Effect> effects = weigh_regressors(recording.design, recording.signals, 1).effects;
  CHECK_THAT(effects[0].log_bayes_factor, WithinAbs(effects[1].log_bayes_factor, 1e-9));
  CHECK_THAT(effects[2].log_bayes_factor, WithinAbs(effects[1].log_bayes_factor, 1e-9));
}

TEST_CASE("rounding errors are not taken for variation") {
  Recording recording;
  for (long i = 0; i < recording.rows(); ++i) {
    recording.cell(i, 0) = 0.1;
    recording.cell(i, 1) = 0.3 * recording.design.covariates[i] - 7;
    recording.cell(i, 2) = NAN;
    if (i >= 4) recording.cell(i, 3) = NAN;
    recording.cell(i, 4) = -3 * recording.design.regressors[i];
    recording.design.regressors[3 * recording.rows() + i] = 0.7 * recording.design.covariates[i];
  }
  const SubjectEvidence evidence = weigh_regressors(recording.design, recording.signals, 1);
  for (long s = 0; s < 4; ++s) CHECK(std::isnan(evidence.effects[s].log_bayes_factor));
  CHECK(evidence.n_rows[3] == 4);
  CHECK_THAT(evidence.effects[4].slope, WithinAbs(-1, 1e-14));
  CHECK_THAT(evidence.effects[4].log_bayes_factor, WithinAbs(36 * std::log(41) / 2 - std::log(3), 1e-9));
  CHECK(std::isnan(evidence.effects[Recording::signal_count + 5].slope));
  CHECK_THAT(evidence.effects[Recording::signal_count + 5].log_bayes_factor, WithinAbs(-std::log(41) / 2, 1e-12));
}

}  // namespace
}  // namespace hunch::test
