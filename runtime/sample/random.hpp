// A chain's random numbers (SplitMix64; Steele, Lea and Flood 2014).
#pragma once

#include <cstdint>
#include <span>

namespace hunch::sample {

class Random {
 public:
  using result_type = std::uint64_t;

  /// Each `stream` of a seed is unrelated to the others.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = (*this)() + stream;
    state_ = (*this)();
  }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(static_cast<std::int64_t>((*this)() >> 12U)) + 0.5) * 0x1p-52; }
  double normal();
  void fill_normal(std::span<double> values);

 private:
  std::uint64_t state_;
};

/// min(1, exp(log_ratio)), and 0 for NaN.
[[nodiscard]] double acceptance(double log_ratio);

}  // namespace hunch::sample
