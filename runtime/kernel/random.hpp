// Counter-based random numbers: a draw depends on its key, row and site alone, not on what else was drawn before it.
#pragma once

#include "runtime/kernel/numbers.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// 128 bits, the low word first.
struct RandomBlock {
  unsigned words[4];

  static constexpr RandomBlock of(Bits low, Bits high) {
    return {{static_cast<unsigned>(low), static_cast<unsigned>(low >> 32), static_cast<unsigned>(high),
             static_cast<unsigned>(high >> 32)}};
  }
  constexpr Bits low() const { return Bits{words[1]} << 32 | words[0]; }
};

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011).
constexpr RandomBlock philox(RandomBlock counter, Bits key) {
  auto key_low = static_cast<unsigned>(key), key_high = static_cast<unsigned>(key >> 32);
  for (int pass = 0; pass < 10; ++pass) {
    const Bits first = Bits{0xD2511F53} * counter.words[0], second = Bits{0xCD9E8D57} * counter.words[2];
    counter = {{static_cast<unsigned>(second >> 32) ^ counter.words[1] ^ key_low, static_cast<unsigned>(second),
                static_cast<unsigned>(first >> 32) ^ counter.words[3] ^ key_high, static_cast<unsigned>(first)}};
    key_low += 0x9E3779B9;
    key_high += 0xBB67AE85;
  }
  return counter;
}

/// A key for a seed and some texts, such as a subject's name. A text is a C string or a range of characters.
constexpr Bits stream_key(Bits seed) { return seed; }

template <class Text, class... Texts>
constexpr Bits stream_key(Bits seed, const Text& text, const Texts&... texts) {
  const auto absorb = [&seed](Bits symbol) { seed = philox(RandomBlock::of(symbol, ~Bits{0}), seed).low(); };
  if constexpr (__is_class(Text)) {
    for (const char letter : text) absorb(static_cast<unsigned char>(letter));
  } else {
    for (const char* letter = text; *letter != 0; ++letter) absorb(static_cast<unsigned char>(*letter));
  }
  constexpr Bits end_of_text = 256;
  absorb(end_of_text);
  return stream_key(seed, texts...);
}

/// The draws of one site of a model on one row.
class Stream {
 public:
  Stream() = default;
  constexpr Stream(Bits key, Bits row, unsigned site) : key_(key), counter_(RandomBlock::of(row, site)) {}

  constexpr Bits bits() {
    const Bits result = philox(counter_, key_).low();
    ++counter_.words[3];
    return result;
  }

  /// Strictly between 0 and 1.
  constexpr double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

  /// By the polar method (Marsaglia and Bray 1964).
  double normal() {
    while (true) {
      const double x = 2 * uniform() - 1, y = 2 * uniform() - 1, radius = x * x + y * y;
      if (radius < 1) return x * sqrt(-2 * log(radius) / radius);
    }
  }

  /// With rate 1. NaN unless the shape is positive and finite.
  double gamma(double shape) { return shape >= 1 ? gamma_from_one(shape) : exp(log_of_gamma(shape)); }

  /// Through logarithms, since both gamma draws may underflow at small shapes.
  double beta(double a, double b) {
    const double first = log_of_gamma(a);
    return sigmoid(first - log_of_gamma(b));
  }

 private:
  /// Marsaglia and Tsang (2000).
  double gamma_from_one(double shape) {
    if (!is_finite(shape)) return not_a_number;
    const double d = shape - 1.0 / 3, c = 1 / (3 * sqrt(d));
    while (true) {
      const double x = normal(), step = c * x;
      if (step <= -1) continue;
      const double growth = step * (3 + step * (3 + step));
      if (log(uniform()) < x * x / 2 + d * (log1p(growth) - growth)) return d * (1 + step) * square(1 + step);
    }
  }

  double log_of_gamma(double shape) {
    if (shape >= 1) return log(gamma_from_one(shape));
    if (!(shape > 0)) return not_a_number;
    const double boosted = log(gamma_from_one(shape + 1));
    return boosted + log(uniform()) / shape;
  }

  Bits key_;
  RandomBlock counter_;
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
