// The events of one run of a scan, as the tools of imaging read them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hunch {

enum class EventFormat : std::uint8_t { bids, fsl, spm };

struct Events {
  struct Modulator {
    std::string name;
    std::string description;
    std::vector<double> values;
  };

  std::string condition;
  bool with_unmodulated =
      false;  ///< Whether the condition is a regressor too, with a value of 1. For SPM it always is.
  std::vector<double> onsets, durations;
  std::vector<Modulator> modulators;
};

/// The files that `write_events` writes. Their paths start with `stem`. Only the names in `events` matter.
[[nodiscard]] std::vector<std::string> event_paths(const Events& events, EventFormat format, const std::string& stem);
void write_events(const Events& events, EventFormat format, const std::string& stem);

}  // namespace hunch
