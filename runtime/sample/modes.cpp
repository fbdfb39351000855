#include "runtime/sample/modes.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "runtime/optimise/search.hpp"

namespace hunch::sample {
namespace {

constexpr std::size_t most_modes = 6;
constexpr double negligible_log_mass = 12;
constexpr double share_of_modes = 0.85, widening = 1.2;

/// Searches for a mode of every unit at once, in units of the surroundings' sds.
class Scout {
 public:
  Scout(Likelihoods& likelihoods, const Surroundings& around, const Columns& values)
      : likelihoods_(&likelihoods),
        around_(&around),
        size_(around.sds.size()),
        box_{Vector(size_, -1e6), Vector(size_, 1e6)},
        values_(values),
        scores_{Vector(values.units), values},
        found_(values.units) {}

  /// `start(unit, at)` fills in where to start, or returns false.
  template <class Start>
  void search(const Start& start) {
    const std::size_t units = values_.units;
    std::vector<optimise::Point> points(units, {Vector(size_)});
    wanted_.resize(units);
    for (std::size_t n = 0; n < units; ++n) wanted_[n] = static_cast<char>(start(n, points[n].at));
    evaluate([&](std::size_t n) -> optimise::Point& { return points[n]; });
    std::vector<std::optional<optimise::Search>> searches(units);
    for (std::size_t n = 0; n < units; ++n) {
      if (wanted_[n] != 0 && points[n].possible()) searches[n].emplace(box_, std::move(points[n]), 1e-4);
    }
    for (std::size_t step = 0; step < 60 + 10 * size_; ++step) {
      for (std::size_t n = 0; n < units; ++n) {
        if (searches[n] && is_known(searches[n]->best(), n)) searches[n].reset();
        wanted_[n] = static_cast<char>(searches[n] && !searches[n]->done());
      }
      if (!evaluate([&](std::size_t n) -> optimise::Point& { return searches[n]->ask(); })) break;
      for (std::size_t n = 0; n < units; ++n) {
        if (wanted_[n] != 0) searches[n]->tell();
      }
    }
    for (std::size_t n = 0; n < units; ++n) {
      wanted_[n] = static_cast<char>(searches[n] && (searches[n]->done() || found_[n].empty()));
      if (wanted_[n] != 0) points[n] = searches[n]->best();
    }
    record(points);
  }

  [[nodiscard]] Modes finish() {
    for (std::vector<Mode>& modes : found_) {
      std::ranges::stable_sort(modes, std::greater(), &Mode::log_mass);
      while (modes.size() > most_modes ||
             (modes.size() > 1 && modes.back().log_mass < modes[0].log_mass - negligible_log_mass)) {
        modes.pop_back();
      }
      // Flatter than the masses, which are rough and change with the group.
      double sum = 0;
      for (Mode& mode : modes) sum += mode.share = std::exp(0.3 * (mode.log_mass - modes[0].log_mass));
      for (Mode& mode : modes) mode.share *= share_of_modes / sum;
    }
    return std::move(found_);
  }

 private:
  void put(const Vector& at, std::size_t unit) {
    for (std::size_t j = 0; j < size_; ++j) values_[j][unit] = around_->means[j][unit] + around_->sds[j] * at[j];
  }

  /// False if no unit is wanted.
  template <class PointOf>
  bool evaluate(const PointOf& point_of) {
    if (std::ranges::count(wanted_, 1) == 0) return false;
    for (std::size_t n = 0; n < wanted_.size(); ++n) {
      if (wanted_[n] != 0) put(point_of(n).at, n);
    }
    likelihoods_->evaluate(values_, wanted_, scores_);
    for (std::size_t n = 0; n < wanted_.size(); ++n) {
      if (wanted_[n] == 0) continue;
      optimise::Point& point = point_of(n);
      point.cost = squared_length(point.at) / 2 - scores_.logliks[n];
      point.slope.resize(size_);
      for (std::size_t j = 0; j < size_; ++j) point.slope[j] = point.at[j] - around_->sds[j] * scores_.slopes[j][n];
      if (!std::isfinite(point.cost + squared_length(point.slope))) point.cost = optimise::impossible;
    }
    return true;
  }

  /// Whether the point is in the bowl of a mode that was found, and no higher than it.
  [[nodiscard]] bool is_known(const optimise::Point& point, std::size_t unit) {
    put(point.at, unit);
    return std::ranges::any_of(found_[unit], [&](const Mode& mode) {
      return mode.distance(values_, unit) < 3 && -point.cost < mode.log_mass + mode.log_determinant + 0.5;
    });
  }

  /// Measures the curvature at the wanted points, and keeps them.
  void record(const std::vector<optimise::Point>& points) {
    constexpr double nudge = 1e-5;
    std::vector<optimise::Point> probes(points.size());
    std::vector<Matrix> curvatures(points.size());
    for (std::size_t j = 0; j < size_; ++j) {
      for (std::size_t n = 0; n < points.size(); ++n) {
        if (wanted_[n] == 0) continue;
        if (j == 0) curvatures[n] = Matrix(size_);
        probes[n].at = points[n].at;
        probes[n].at[j] += nudge;
      }
      evaluate([&](std::size_t n) -> optimise::Point& { return probes[n]; });
      for (std::size_t n = 0; n < points.size(); ++n) {
        for (std::size_t i = 0; wanted_[n] != 0 && probes[n].possible() && i < size_; ++i) {
          const double half = (probes[n].slope[i] - points[n].slope[i]) / nudge / 2;
          curvatures[n](i, j) += half;
          curvatures[n](j, i) += half;
        }
      }
    }
    for (std::size_t n = 0; n < points.size(); ++n) {
      if (wanted_[n] != 0) keep(points[n], curvatures[n], n);
    }
  }

  void keep(const optimise::Point& point, const Matrix& curvature, std::size_t unit) {
    Mode mode{.root = cholesky(clipped(curvature, 0.5)).value_or(Matrix(size_, 1))};
    put(point.at, unit);
    for (std::size_t i = 0; i < size_; ++i) {
      mode.at.push_back(values_[i][unit]);
      for (std::size_t j = 0; j <= i; ++j) mode.root(i, j) /= around_->sds[i];
      mode.log_determinant += std::log(mode.root(i, i));
    }
    mode.log_mass = -point.cost - mode.log_determinant;
    for (Mode& other : found_[unit]) {
      if (other.distance(values_, unit) >= 3) continue;
      if (mode.log_mass > other.log_mass) other = std::move(mode);
      return;
    }
    found_[unit].push_back(std::move(mode));
  }

  Likelihoods* likelihoods_;
  const Surroundings* around_;
  std::size_t size_;
  optimise::Box box_;
  Columns values_;
  Scores scores_;
  std::vector<char> wanted_;
  Modes found_;
};

}  // namespace

double Mode::distance(const Columns& values, std::size_t unit) const {
  double sum = 0;
  for (std::size_t j = 0; j < at.size(); ++j) {
    double along = 0;
    for (std::size_t i = j; i < at.size(); ++i) along += root(i, j) * (values[i][unit] - at[i]);
    sum += along * along;
  }
  return sum;
}

Modes find_modes(Likelihoods& likelihoods, const Surroundings& around, const Columns& values, const Modes& known,
                 int starts, Random& random) {
  if (around.sds.empty()) return Modes(values.units);
  Scout scout(likelihoods, around, values);
  scout.search([&](std::size_t n, Vector& at) {
    for (std::size_t j = 0; j < at.size(); ++j) at[j] = (values[j][n] - around.means[j][n]) / around.sds[j];
    return true;
  });
  for (std::size_t k = 0; k < most_modes && !known.empty(); ++k) {
    scout.search([&](std::size_t n, Vector& at) {
      for (std::size_t j = 0; k < known[n].size() && j < at.size(); ++j) {
        at[j] = (known[n][k].at[j] - around.means[j][n]) / around.sds[j];
      }
      return k < known[n].size();
    });
  }
  // Starts come in opposite pairs, near and far in turn.
  Columns scattered(values.units, around.sds.size());
  for (int start = 0; start < starts; ++start) {
    if (start % 2 == 0) random.fill_normal(scattered.cells);
    const double reach = (start % 2 == 0 ? 1 : -1) * (start % 4 < 2 ? 1.2 : 2.5);
    scout.search([&](std::size_t n, Vector& at) {
      for (std::size_t j = 0; j < at.size(); ++j) at[j] = reach * scattered[j][n];
      return true;
    });
  }
  return scout.finish();
}

int count_weighty(const std::vector<Mode>& modes) {
  const auto weighty = [&](const Mode& mode) { return mode.log_mass > modes[0].log_mass + std::log(0.01); };
  return std::max(1, static_cast<int>(std::ranges::count_if(modes, weighty)));
}

void jump(Likelihoods& likelihoods, const Surroundings& around, const Modes& modes, State& state, State& trial,
          Random& random) {
  const std::size_t size = around.sds.size();
  Columns& proposed = trial.values.back();
  proposed = state.values.back();
  Vector noise(size);
  for (std::size_t n = 0; n < proposed.units; ++n) {
    random.fill_normal(noise);
    double rest = random.uniform();
    const auto mode = std::ranges::find_if(modes[n], [&](const Mode& one) { return (rest -= one.share) < 0; });
    for (std::size_t j = size; j-- > 0;) {
      if (mode == modes[n].end()) {
        proposed[j][n] = around.means[j][n] + around.sds[j] * noise[j];
        continue;
      }
      for (std::size_t i = j + 1; i < size; ++i) noise[j] -= mode->root(i, j) * noise[i];
      noise[j] /= mode->root(j, j);
      proposed[j][n] = mode->at[j] + widening * noise[j];
    }
  }
  likelihoods.evaluate(proposed, {}, trial.scores);

  double log_volume = 0;
  for (const double sd : around.sds) log_volume += std::log(sd / widening);
  // The log of the target over the proposal.
  const auto log_weight = [&](const State& at, std::size_t n) {
    const double own = around.log_density(at.values.back(), n);
    std::array<double, most_modes> terms{};
    double top = 0;
    for (std::size_t k = 0; k < modes[n].size(); ++k) {
      const Mode& mode = modes[n][k];
      terms[k] = mode.log_determinant + log_volume - mode.distance(at.values.back(), n) / (2 * squared(widening)) - own;
      top = std::max(top, terms[k]);
    }
    double sum = (modes[n].empty() ? 1 : 1 - share_of_modes) * std::exp(-top);
    for (std::size_t k = 0; k < modes[n].size(); ++k) sum += modes[n][k].share * std::exp(terms[k] - top);
    return at.scores.logliks[n] - top - std::log(sum);
  };
  for (std::size_t n = 0; n < proposed.units; ++n) {
    if (random.uniform() < acceptance(log_weight(trial, n) - log_weight(state, n))) state.take_unit(trial, n);
  }
}

}  // namespace hunch::sample
