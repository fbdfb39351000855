// The random numbers of one search, which are the same on every platform.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/kernel/random.hpp"

namespace hunch::optimise {

class Draws : public kernel::Stream {
 public:
  /// The extra word keeps these apart from the draws that simulate a subject of the same name.
  explicit Draws(std::uint64_t seed, std::string_view name = {})
      : Stream(kernel::stream_key(seed, name, "search"), 0, 0) {}

  std::uint64_t below(std::uint64_t count) { return bits() % count; }
};

}  // namespace hunch::optimise
