// How a gradient is computed. Only its last digits depend on it.
#pragma once

#include <cstdint>

namespace hunch {

/// A model that learns by episodes or by `estimate` has no reverse mode, and takes forward mode in its place.
enum class Derivatives : std::uint8_t { cheapest, forward, reverse };

}  // namespace hunch
