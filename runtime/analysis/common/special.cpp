#include "runtime/analysis/common/special.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

namespace hunch::special {
namespace {

namespace policies = boost::math::policies;
constexpr policies::policy<policies::promote_double<false>, policies::overflow_error<policies::ignore_error>>
    in_doubles;

/// The mass below x is less than (x e / shape)^shape. Boost overflows on its way to that zero.
bool far_below(double shape, double x) { return x <= 0 || (x < shape && shape * (std::log(x / shape) + 1) < -750); }

}  // namespace

double log_gamma(double x) { return boost::math::lgamma(x, in_doubles); }

double digamma(double x) { return boost::math::digamma(x, in_doubles); }

double gamma_below(double shape, double x) {
  if (far_below(shape, x)) return 0;
  return x > 1e150 ? 1 : boost::math::gamma_p(shape, x, in_doubles);
}

double gamma_above(double shape, double x) {
  if (far_below(shape, x)) return 1;
  return x > 1e150 ? 0 : boost::math::gamma_q(shape, x, in_doubles);
}

double beta_below(double a, double b, double x) {
  return boost::math::ibeta(a, b, std::clamp(x, 0.0, 1.0), in_doubles);
}

double beta_above(double a, double b, double x) {
  return boost::math::ibetac(a, b, std::clamp(x, 0.0, 1.0), in_doubles);
}

}  // namespace hunch::special
