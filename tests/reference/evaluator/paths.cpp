#include "tests/reference/evaluator/paths.hpp"

#include <algorithm>
#include <cmath>

namespace hunch::reference {
namespace {

using Path = std::vector<int>;

int origin_on(const Path& path, std::size_t row) { return row == 0 ? 0 : path[row - 1]; }

/// With the first row varying fastest.
std::vector<Path> all_paths(const Chain& chain) {
  std::vector<Path> paths{{}};
  for (const Moves& moves : chain) {
    std::vector<Path> longer;
    for (int state = 0; state < moves.states; ++state) {
      for (const Path& path : paths) longer.emplace_back(path).push_back(state);
    }
    paths = longer;
  }
  return paths;
}

Vector weights_of(const std::vector<Path>& paths, const Chain& chain) {
  Vector weights;
  for (const Path& path : paths) {
    Real& weight = weights.emplace_back(1);
    for (std::size_t row = 0; row < chain.size(); ++row) weight *= chain[row].at(origin_on(path, row), path[row]);
  }
  return weights;
}

Posterior posterior_by_enumeration(const Chain& chain) {
  const std::vector<Path> paths = all_paths(chain);
  const Vector weights = weights_of(paths, chain), probabilities = normalised(weights);
  Posterior posterior{chain, std::log(sum_of(weights))};
  for (std::size_t row = 0; row < chain.size(); ++row) {
    Moves& moves = posterior.moves[row];
    moves.weights.assign(moves.weights.size(), 0);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      moves.weights[origin_on(paths[i], row) * moves.states + paths[i][row]] += probabilities[i];
    }
  }
  return posterior;
}

Posterior posterior_by_recursion(const Chain& chain) {
  Posterior posterior{chain};
  Vector past{1};
  for (Moves& moves : posterior.moves) {
    for (std::size_t i = 0; i < moves.weights.size(); ++i) moves.weights[i] *= past[i / moves.states];
    posterior.log_evidence += std::log(sum_of(moves.weights));
    past = normalised(moves.arrivals());
  }
  Vector future(past.size(), 1);
  for (std::size_t row = chain.size(); row-- > 0;) {
    Moves& moves = posterior.moves[row];
    Vector earlier(moves.origins);
    for (std::size_t i = 0; i < moves.weights.size(); ++i) {
      moves.weights[i] *= future[i % moves.states];
      earlier[i / moves.states] += chain[row].weights[i] * future[i % moves.states];
    }
    moves.weights = normalised(moves.weights);
    future = normalised(earlier);
  }
  return posterior;
}

Path best_by_recursion(const Chain& chain) {
  std::vector<Vector> best{{1}};
  const auto ways_into = [&](std::size_t row, int state) {
    Vector ways = best[row];
    for (int origin = 0; origin < chain[row].origins; ++origin) ways[origin] *= chain[row].at(origin, state);
    return ways;
  };
  for (std::size_t row = 0; row < chain.size(); ++row) {
    Vector next;
    for (int state = 0; state < chain[row].states; ++state) next.push_back(std::ranges::max(ways_into(row, state)));
    best.push_back(normalised(next));
  }
  Path path(chain.size(), first_largest(best.back()));
  for (std::size_t row = chain.size() - 1; row > 0; --row) path[row - 1] = first_largest(ways_into(row, path[row]));
  return path;
}

}  // namespace

Vector Moves::arrivals() const {
  Vector sums(states);
  for (std::size_t i = 0; i < weights.size(); ++i) sums[i % states] += weights[i];
  return sums;
}

Method method_for(const Chain& chain) {
  return std::pow(chain.front().states, chain.size()) <= 2000 ? Method::enumerate : Method::recurse;
}

Posterior posterior_of(const Chain& chain, Method method) {
  return method == Method::enumerate ? posterior_by_enumeration(chain) : posterior_by_recursion(chain);
}

std::vector<int> best_path(const Chain& chain, Method method) {
  if (method == Method::recurse) return best_by_recursion(chain);
  const std::vector<Path> paths = all_paths(chain);
  return paths[first_largest(weights_of(paths, chain))];
}

}  // namespace hunch::reference
