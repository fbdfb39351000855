#include "runtime/sample/random.hpp"

#include <boost/random/normal_distribution.hpp>
#include <cmath>

namespace hunch::sample {

double Random::normal() { return boost::random::normal_distribution<double>()(*this); }

void Random::fill_normal(std::span<double> values) {
  for (double& value : values) value = normal();
}

double acceptance(double log_ratio) { return log_ratio >= 0 ? 1 : log_ratio > -700 ? std::exp(log_ratio) : 0; }

}  // namespace hunch::sample
