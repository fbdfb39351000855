#include "runtime/model/linked.hpp"

#include "runtime/model/model.hpp"
#include "runtime/model/serialise.hpp"

namespace hunch {

Model load_linked(const LinkedModel& linked) {
  const std::span entries(linked.entries, linked.entry_count);
  return {deserialise({linked.info, linked.info_size}), [entries](Purpose purpose, Lanes lanes) {
            for (const LinkedEntry& entry : entries) {
              if (entry.purpose == purpose && entry.lanes == lanes) return entry.get();
            }
            throw std::logic_error("the linked model lacks an entry point");
          }};
}

}  // namespace hunch
