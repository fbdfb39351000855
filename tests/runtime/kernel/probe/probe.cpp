#include "tests/runtime/kernel/probe/probe.hpp"

#include "runtime/kernel/numbers.hpp"

namespace hunch::testing {
namespace {

using namespace kernel;

template <class A, class B>
Common<A, B> compute(Function function, const A& a, const B& b) {
  switch (function) {
    case Function::exp: return exp(a);
    case Function::log: return log(a);
    case Function::log1p: return log1p(a);
    case Function::sqrt: return sqrt(a);
    case Function::square: return square(a);
    case Function::abs: return abs(a);
    case Function::floor: return floor(a);
    case Function::round: return round(a);
    case Function::sigmoid: return sigmoid(a);
    case Function::log_sigmoid: return log_sigmoid(a);
    case Function::logit: return logit(a);
    case Function::lgamma: return lgamma(a);
    case Function::digamma: return digamma(a);
    case Function::joint_lgamma: return gamma_terms(a).lgamma;
    case Function::joint_digamma: return gamma_terms(a).digamma;
    case Function::binary_scale: return binary_scale(a);
    case Function::binary_exponent: return binary_exponent(a);
    case Function::cap: return cap(a);
    case Function::pow: return pow(a, b);
    case Function::xlogy: return xlogy(a, b);
    case Function::min: return min(a, b);
    case Function::max: return max(a, b);
    case Function::lgamma_divergence: return lgamma_divergence(a, b);
    case Function::arithmetic: return mul_add(a * b, b, 2 + a) / (a + b) - -a;
  }
  return not_a_number;
}

template <class T>
void apply(Function function, Sample* samples) {
  Dual<T, 0b1> a = 0.0;
  Dual<T, Bits{1} << 63> b = 0.0;
  set_tangent<0>(a, 1);
  set_tangent<63>(b, 1);
  for (int i = 0; i < width_of<T>; ++i) {
    set_lane(a.primal, i, samples[i].a);
    set_lane(b.primal, i, samples[i].b);
  }
  const T plain = compute(function, value(a), value(b));
  const auto dual = compute(function, a, b);
  for (int i = 0; i < width_of<T>; ++i) {
    samples[i].value = lane(plain, i);
    samples[i].dual_value = lane(value(dual), i);
    samples[i].by_a = lane(tangent<0>(dual), i);
    samples[i].by_b = lane(tangent<63>(dual), i);
  }
}

template <class T>
constexpr Probe probe_of = {width_of<T>, apply<T>};

}  // namespace

const Probes HUNCH_PROBES = {probe_of<double>,
                             probe_of<Wide>,
                             {probe_of<Pack<2>>, probe_of<Pack<native_width>>, probe_of<Pack<2 * native_width>>}};

}  // namespace hunch::testing
