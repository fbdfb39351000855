// Uniform draws that are the same on every platform (SplitMix64; Steele, Lea and Flood 2014).
#pragma once

#include <cstdint>
#include <string_view>

namespace hunch::optimise {

class Draws {
 public:
  explicit Draws(std::uint64_t seed, std::string_view name = {}) : state_(seed) {
    state_ = next();
    for (const unsigned char letter : name) state_ = next() + letter;
  }

  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(next() >> 12U) + 0.5) * 0x1p-52; }
  std::uint64_t below(std::uint64_t count) { return next() % count; }

 private:
  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace hunch::optimise
