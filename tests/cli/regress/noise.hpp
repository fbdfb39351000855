// Seeded noise that is the same with every standard library.
#pragma once

#include <cmath>
#include <numbers>
#include <random>

namespace hunch::test {

class Noise {
 public:
  double uniform() { return (static_cast<double>(engine_()) + 0.5) / 4294967296.0; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::mt19937 engine_{7};
};

}  // namespace hunch::test
