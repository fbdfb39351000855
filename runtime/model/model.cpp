#include "runtime/model/model.hpp"

#include <fmt/format.h>

#include <atomic>
#include <exception>
#include <future>
#include <mutex>
#include <optional>
#include <utility>

namespace hunch {

struct Model::Shared {
  struct Slot {
    std::mutex mutex;
    std::optional<kernel::Entry> entry;
    std::exception_ptr failure;
    std::atomic<bool> wanted = false;
    std::future<void> background;  ///< Last, so that it is awaited before the rest is destroyed.
  };

  ModelInfo info;
  EntrySource source;
  std::array<std::array<Slot, lanes_names.size()>, purpose_names.size()> slots;

  [[nodiscard]] Lanes existing(Purpose purpose, Lanes lanes) const {
    return has_entry(info, purpose, lanes) ? lanes : Lanes::one;
  }

  Slot& slot(Purpose purpose, Lanes lanes) {
    return slots.at(static_cast<std::size_t>(purpose)).at(static_cast<std::size_t>(existing(purpose, lanes)));
  }

  const Slot& filled(Purpose purpose, Lanes lanes) {
    Slot& found = slot(purpose, lanes);
    found.wanted = true;
    const std::lock_guard lock(found.mutex);
    if (found.entry || found.failure) return found;
    try {
      found.entry = source(purpose, existing(purpose, lanes));
    } catch (...) {
      found.failure = std::current_exception();
    }
    return found;
  }
};

Model::Model(ModelInfo info, EntrySource source) : shared_(std::make_shared<Shared>()) {
  shared_->info = std::move(info);
  shared_->source = std::move(source);
}

const ModelInfo& Model::info() const { return shared_->info; }

void Model::prefetch(Purpose purpose, Lanes lanes) const {
  Shared::Slot& slot = shared_->slot(purpose, lanes);
  if (slot.wanted.exchange(true)) return;
  // With both policies, a machine that has no thread to spare leaves the work to entry().
  slot.background = std::async(std::launch::async | std::launch::deferred,
                               [shared = shared_.get(), purpose, lanes] { shared->filled(purpose, lanes); });
}

const kernel::Entry& Model::entry(Purpose purpose, Lanes lanes) const {
  const Shared::Slot& slot = shared_->filled(purpose, lanes);
  if (!slot.entry) std::rethrow_exception(slot.failure);
  return *slot.entry;
}

std::string Model::explain(const kernel::Run& run, const std::string& where) const {
  const Site& site = info().sites.at(run.fault.site);
  std::string problem = site.problem;
  if (const auto gap = problem.find("{}"); gap != std::string::npos) {
    problem.replace(gap, 2, fmt::format("{:.12g}", run.fault.value));
  }
  std::string text = fmt::format("{}: error: {}\n{}", site.location, problem, site.excerpt);
  if (!where.empty()) text += fmt::format("  where: {}\n", where);
  text += fmt::format("  model: {}", info().name);
  for (std::size_t i = 0; run.params != nullptr && i < info().params.size(); ++i) {
    text += fmt::format("{} {} = {}", i == 0 ? ", with" : ",", info().params[i].name, run.params[i]);
  }
  if (!site.hint.empty()) text += fmt::format("\n  hint: {}", site.hint);
  return text;
}

bool has_entry(const ModelInfo& info, Purpose purpose, Lanes lanes) {
  if (lanes == Lanes::one || lanes == Lanes::wide) return true;
  // Baum-Welch fills the lanes from within one run, and draws are made one run at a time.
  return !info.has_estimate && purpose != Purpose::simulate;
}

Lanes lanes_for(const ModelInfo& info, long subjects, long points) {
  // With fewer runs than these, a pack costs more than its runs would alone.
  constexpr long enough_points = 4;
  constexpr long enough_subjects = 8;
  if (info.has_estimate) return Lanes::one;
  if (points >= enough_points) return Lanes::points;
  return subjects >= enough_subjects ? Lanes::subjects : Lanes::one;
}

}  // namespace hunch
