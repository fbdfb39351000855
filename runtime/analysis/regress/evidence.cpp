#include "runtime/analysis/regress/evidence.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "runtime/analysis/regress/cross_product.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch {
namespace {

using Columns = Eigen::MatrixXd;
using ColumnView = Eigen::Ref<Eigen::VectorXd>;

/// What is left of a vector, as a share of its length, when only rounding errors are.
constexpr double nothing_left = 1e-10;
constexpr long signals_in_block = 384;

/// Takes out of `vector` all that lies along the orthonormal columns. One pass would leave its rounding errors there.
void project_out(const Eigen::Ref<const Columns>& basis, ColumnView vector) {
  for (int pass = 0; pass < 2; ++pass) {
    for (long j = 0; j < basis.cols(); ++j) vector -= basis.col(j).dot(vector) * basis.col(j);
  }
}

/// The same, and scales the rest to length 1. Leaves zeros, and returns false, if there is no rest.
bool standardise_against(const Eigen::Ref<const Columns>& basis, ColumnView vector) {
  const double largest = vector.size() == 0 ? 0 : vector.cwiseAbs().maxCoeff();
  if (largest == 0) return false;
  if (largest < 1e-100 || largest > 1e100) vector /= largest;
  const double before = vector.norm();
  project_out(basis, vector);
  const double after = vector.norm();
  const bool has_rest = after > nothing_left * before;
  vector *= has_rest ? 1 / after : 0;
  return has_rest;
}

/// An orthonormal basis of what the columns span.
Columns basis_of(Columns columns) {
  long rank = 0;
  for (long j = 0; j < columns.cols(); ++j) {
    if (standardise_against(columns.leftCols(rank), columns.col(j))) columns.col(rank++) = columns.col(j);
  }
  return columns.leftCols(rank);
}

/// The design as a signal with gaps sees it. Such a signal is made orthogonal to the covariates on its own rows and
/// zero on the others, so its product with a regressor needs no correction, and only the regressor's length does.
struct GappedDesign {
  std::vector<long> gaps;
  Columns basis;          ///< Of the covariates, with zeros in the gaps.
  Eigen::VectorXd scale;  ///< By column: one over the length of what they leave of it, or zero if nothing.
};

class Weigher {
 public:
  Weigher(RegressionDesign design, const Signals& signals, int threads)
      : design_(std::move(design)),
        signals_(signals),
        rows_(std::ssize(design_.rows)),
        columns_(design_.regressors.data(), rows_, design_.starts.back()) {
    const long covariates = rows_ == 0 ? 0 : std::ssize(design_.covariates) / rows_;
    Columns known = Columns::Ones(rows_, covariates + 1);
    std::ranges::copy(design_.covariates, known.data() + rows_);
    whole_.basis = basis_of(std::move(known));
    whole_.scale.resize(columns_.cols());
    parallel_for(columns_.cols(), threads, [&](long column, int) {
      whole_.scale[column] = standardise_against(whole_.basis, columns_.col(column)) ? 1 : 0;
    });
    evidence_.redundant_covariates = rows_ > 0 && whole_.basis.cols() <= covariates;
    evidence_.n_rows.resize(signals.signals);
    evidence_.effects.resize((design_.starts.size() - 1) * signals.signals);
  }

  SubjectEvidence weigh(int threads, std::span<double> totals) && {
    parallel_for((signals_.signals + signals_in_block - 1) / signals_in_block, threads, [] { return Block(); },
                 [&](Block& block, long index) { weigh_block(block, index * signals_in_block, totals); });
    return std::move(evidence_);
  }

 private:
  struct Block {
    Columns signals, products;
  };

  void gather(long first, Columns& block) const {
    // Few enough at a time that the lines being written stay in the cache.
    const long stride = signals_.by_signal ? 1 : 32;
    for (long begin = 0; begin < block.cols(); begin += stride) {
      const long end = std::min<long>(begin + stride, block.cols());
      for (long i = 0; i < rows_; ++i) {
        for (long s = begin; s < end; ++s) block(i, s) = signals_.at(design_.rows[i], first + s);
      }
    }
  }

  [[nodiscard]] GappedDesign leave_out(std::vector<long> gaps) const {
    const auto cut = [&](ColumnView vector) {
      for (const long row : gaps) vector[row] = 0;
    };
    Columns rest = whole_.basis;
    for (long j = 0; j < rest.cols(); ++j) {
      cut(rest.col(j));
      if (rest.col(j).norm() <= nothing_left) rest.col(j).setZero();
    }
    GappedDesign gapped{.basis = basis_of(std::move(rest)), .scale = whole_.scale};

    // A column x is orthogonal to the whole basis Q, so its part along the new basis, cut(Q) T, is -Tᵀ Q[gaps]ᵀ
    // x[gaps]. T is the inverse of the triangle R = basisᵀ Q. If that is near singular, the long way is the only safe
    // one.
    const long rank = gapped.basis.cols();
    const Columns triangle = gapped.basis.transpose().lazyProduct(whole_.basis);
    const bool regular = rank == whole_.basis.cols() && triangle.diagonal().minCoeff() > 0.05;
    Eigen::VectorXd along(rank), rest_of_column(rows_);
    for (long column = 0; column < columns_.cols(); ++column) {
      if (whole_.scale[column] == 0) continue;
      double square = 0;
      if (regular) {
        for (long j = 0; j < rank; ++j) {
          double sum = 0;
          for (const long row : gaps) sum += whole_.basis(row, j) * columns_(row, column);
          along[j] = (sum - triangle.col(j).head(j).dot(along.head(j))) / triangle(j, j);
        }
        square = 1 - along.squaredNorm();
        for (const long row : gaps) square -= columns_(row, column) * columns_(row, column);
      }
      if (square < 0.01) {
        rest_of_column = columns_.col(column);
        cut(rest_of_column);
        project_out(gapped.basis, rest_of_column);
        square = rest_of_column.squaredNorm();
      }
      gapped.scale[column] = std::sqrt(square) > nothing_left ? 1 / std::sqrt(square) : 0;
    }
    gapped.gaps = std::move(gaps);
    return gapped;
  }

  void weigh_block(Block& block, long first, std::span<double> totals) {
    const long count = std::min(signals_in_block, signals_.signals - first);
    block.signals.resize(rows_, count);
    block.products.resize(columns_.cols(), count);
    gather(first, block.signals);

    std::vector<GappedDesign> gapped;
    gapped.reserve(count);
    std::vector<const GappedDesign*> designs(count);
    for (long s = 0; s < count; ++s) {
      std::vector<long> gaps;
      for (long i = 0; i < rows_; ++i) {
        if (!std::isnan(block.signals(i, s))) continue;
        gaps.push_back(i);
        block.signals(i, s) = 0;
      }
      const long n = evidence_.n_rows[first + s] = rows_ - std::ssize(gaps);
      if (n == 0) continue;
      const GappedDesign* design = &whole_;
      if (!gaps.empty()) {
        const auto same = std::ranges::find(gapped, gaps, &GappedDesign::gaps);
        design = same != gapped.end() ? &*same : &gapped.emplace_back(leave_out(std::move(gaps)));
      }
      if (standardise_against(design->basis, block.signals.col(s)) && n >= design->basis.cols() + 2) {
        designs[s] = design;
      }
    }
    if (std::ranges::count(designs, nullptr) == count) return;
    multiply({columns_.data(), block.signals.data(), block.products.data(), rows_, columns_.cols(), count});
    for (long s = 0; s < count; ++s) {
      if (designs[s] != nullptr) score(first + s, *designs[s], block.products.col(s), totals);
    }
  }

  /// Uses `products` up.
  void score(long signal, const GappedDesign& design, ColumnView products, std::span<double> totals) {
    const auto n = static_cast<double>(evidence_.n_rows[signal]);
    const double freedom = n - static_cast<double>(design.basis.cols());
    const double if_perfect = (freedom - 1) * std::log1p(n) / 2;
    for (std::size_t regressor = 0; regressor + 1 < design_.starts.size(); ++regressor) {
      const long begin = design_.starts[regressor];
      const long end = design_.starts[regressor + 1];
      long best = begin;
      double slope = 0;
      for (long column = begin; column < end; ++column) {
        const double r = std::clamp(products[column] * design.scale[column], -1.0, 1.0);
        // Points that tie but for rounding go to the first.
        if (std::abs(r) > std::abs(slope) * (1 + 1e-13)) best = column, slope = r;
        products[column] = if_perfect - freedom * std::log1p(n * (1 - r * r)) / 2;
        if (!totals.empty()) totals[signal * columns_.cols() + column] += products[column];
      }
      double sum = 0;
      for (long column = begin; column < end; ++column) sum += std::exp(products[column] - products[best]);
      Effect& effect = evidence_.effects[regressor * signals_.signals + signal];
      effect.log_bayes_factor = products[best] + std::log(sum / static_cast<double>(end - begin));
      effect.point = best - begin;
      if (design.scale[best] != 0) effect.slope = slope;
    }
  }

  RegressionDesign design_;
  const Signals& signals_;
  long rows_;
  Eigen::Map<Columns> columns_;  ///< The regressors, less their part along the covariates, of length 1 or 0.
  GappedDesign whole_;
  SubjectEvidence evidence_;
};

}  // namespace

SubjectEvidence weigh_regressors(RegressionDesign design, const Signals& signals, int threads,
                                 std::span<double> totals) {
  return Weigher(std::move(design), signals, threads).weigh(threads, totals);
}

}  // namespace hunch
