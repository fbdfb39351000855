#include <algorithm>
#include <cmath>
#include <new>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/model/model.hpp"

namespace hunch {

/// An entry point, with the memory that it works in.
class Workspace {
 public:
  explicit Workspace(const kernel::Entry& entry) : entry_(entry), memory_(entry.open(), entry.close) {
    if (!memory_) throw std::bad_alloc();
  }

  [[nodiscard]] int width() const { return entry_.width; }

  void evaluate(std::span<kernel::Run* const> pack) {
    if (!entry_.evaluate(memory_.get(), pack.data(), static_cast<int>(pack.size()))) throw std::bad_alloc();
  }

  void evaluate_alone(kernel::Run& run) { evaluate(std::array{&run}); }

  /// Packs runs of equal key, in the order of the keys' first appearance. A key's runs stay together, since the
  /// workspace keeps what it has computed from the last Series.
  template <class KeyOf>
  void evaluate_packed(std::span<kernel::Run> runs, KeyOf key_of) {
    std::unordered_map<decltype(key_of(*runs[0].series)), std::size_t> group_of;
    std::vector<std::vector<kernel::Run*>> groups;
    std::size_t group = 0;
    for (kernel::Run& run : runs) {
      const bool as_the_last = !groups.empty() && key_of(*run.series) == key_of(*groups[group].back()->series);
      if (!as_the_last) group = group_of.try_emplace(key_of(*run.series), groups.size()).first->second;
      if (group == groups.size()) groups.emplace_back();
      groups[group].push_back(&run);
    }
    for (std::span<kernel::Run* const> rest : groups) {
      while (!rest.empty()) {
        const std::size_t count = std::min<std::size_t>(rest.size(), width());
        evaluate(rest.first(count));
        rest = rest.subspan(count);
      }
    }
  }

 private:
  kernel::Entry entry_;
  std::unique_ptr<void, void (*)(void*)> memory_;
};

namespace {

const kernel::Series* address_of_series(const kernel::Series& series) { return &series; }

std::string_view marks_of_series(const kernel::Series& series) {
  return {reinterpret_cast<const char*>(series.marks), static_cast<std::size_t>(series.rows)};
}

}  // namespace

struct Evaluator::Workspaces {
  Model model;
  Purpose purpose;
  Lanes lanes;
  Workspace usual;
  std::optional<Workspace> wide;

  /// A derivative can leave a double's range while its value does not.
  [[nodiscard]] bool lost_gradient(const kernel::Run& run) const {
    if (purpose != Purpose::gradient || !std::isfinite(run.loglik)) return false;
    return std::ranges::any_of(std::span(run.gradient, model.info().params.size()),
                               [](double slope) { return std::isnan(slope); });
  }

  void repeat_if_underflowed(kernel::Run& run) {
    if (run.fault.site < 0 ? !lost_gradient(run) : !model.info().sites.at(run.fault.site).underflow) return;
    if (!wide) wide.emplace(model.entry(purpose, Lanes::wide));
    wide->evaluate_alone(run);
  }
};

Evaluator::Evaluator(Model model, Purpose purpose, Lanes lanes) {
  if (!has_entry(model.info(), purpose, lanes)) lanes = Lanes::one;
  Workspace usual(model.entry(purpose, lanes));
  workspaces_ = std::make_unique<Workspaces>(Workspaces{std::move(model), purpose, lanes, std::move(usual), {}});
}

Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

int Evaluator::width() const { return workspaces_->usual.width(); }

void Evaluator::evaluate(std::span<kernel::Run> runs) {
  Workspace& usual = workspaces_->usual;
  const Lanes lanes = workspaces_->lanes;
  if (lanes == Lanes::points) {
    usual.evaluate_packed(runs, address_of_series);
  } else if (lanes == Lanes::subjects) {
    usual.evaluate_packed(runs, marks_of_series);
  } else {
    for (kernel::Run& run : runs) usual.evaluate_alone(run);
  }
  if (lanes == Lanes::wide) return;
  for (kernel::Run& run : runs) workspaces_->repeat_if_underflowed(run);
}

}  // namespace hunch
