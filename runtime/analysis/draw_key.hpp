// Keys for random draws, which depend on a seed and on names, never on the order of the work.
#pragma once

#include <cstdint>
#include <string_view>

namespace hunch {

/// A key that is unrelated to `key`, and to the key of any other name. Each byte goes through SplitMix64's mixer.
[[nodiscard]] constexpr std::uint64_t draw_key(std::uint64_t key, std::string_view name) {
  const auto mix = [](std::uint64_t bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  };
  key = mix(key);
  for (const char letter : name) key = mix(key ^ static_cast<unsigned char>(letter));
  return key;
}

/// A key as a uniform draw, strictly between 0 and 1.
[[nodiscard]] constexpr double unit_draw(std::uint64_t key) { return (static_cast<double>(key >> 12) + 0.5) * 0x1p-52; }

}  // namespace hunch
