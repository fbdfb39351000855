// How a gradient is computed. Only its last digits depend on it.
#pragma once

#include <cstdint>

namespace hunch {

/// A model that has no reverse mode, such as one with `estimate`, takes forward mode in its place.
/// `forward` also compresses tangents where that saves nothing.
enum class Derivatives : std::uint8_t { cheapest, forward, reverse };

}  // namespace hunch
