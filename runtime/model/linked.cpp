#include "runtime/model/linked.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/model/cpu.hpp"
#include "runtime/model/error.hpp"
#include "runtime/model/model.hpp"
#include "runtime/model/serialise.hpp"

namespace hunch {
namespace {

std::vector<const LinkedModel*>& offered_models() {
  static std::vector<const LinkedModel*> models;
  return models;
}

}  // namespace

Model load_linked(const LinkedModel& linked) {
  return {deserialise({linked.info, linked.info_size}), [linked](Purpose purpose, Lanes lanes) {
            require_cpu_features(linked.cpu_features, "compile it again for an older one, as with --cpu x86-64");
            for (const LinkedEntry& entry : std::span(linked.entries, linked.entry_count)) {
              if (entry.purpose == purpose && entry.lanes == lanes) return entry.get();
            }
            throw std::logic_error("the linked model lacks an entry point");
          }};
}

bool offer_linked(const LinkedModel& linked) {
  offered_models().push_back(&linked);
  return true;
}

Model linked_model(const char* name) {
  std::vector<std::string> names;
  for (const LinkedModel* linked : offered_models()) names.push_back(load_linked(*linked).info().name);
  const auto count = std::ranges::count(names, name);
  if (count == 1) return load_linked(*offered_models()[std::ranges::find(names, name) - names.begin()]);
  throw Error(fmt::format("{} model called '{}' is linked into this program, which has {{{}}}",
                          count == 0 ? "no" : "more than one", name, fmt::join(names, ", ")));
}

}  // namespace hunch
