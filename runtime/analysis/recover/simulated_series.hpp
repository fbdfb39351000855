// Hands what one model drew to another that is fitted to it, as a file between them would.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/simulate/simulate.hpp"

namespace hunch {

class SimulatedSeries {
 public:
  /// Both must outlive it. Throws Error if `fitted` reads an input that neither the data nor `generator` supplies, or
  /// one that the generator's new choices have made stale.
  SimulatedSeries(const Simulator& generator, const Simulator& fitted, const std::vector<std::string>& replay);

  /// A member's lines, as the fitted model reads them. Throws Error at a value that is none of its levels.
  [[nodiscard]] OwnedSeries series(const Member& member, std::span<const double> lines) const;

 private:
  /// A column of the fitted model that comes from the generator's lines.
  struct Link {
    const InputInfo* to;
    const InputInfo* from;
    long column;
    long cell;
  };

  [[nodiscard]] std::vector<Need> link_inputs(const std::vector<std::string>& replay);
  [[nodiscard]] std::optional<Link> drawn_under(const std::string& header) const;
  void check_undrawn(std::size_t input, const std::vector<std::string>& replay) const;
  void check_dividers() const;
  [[nodiscard]] bool supply(std::size_t input, const std::vector<std::string>& replay, std::vector<Need>& needs,
                            std::map<std::size_t, bool>& supplied);
  [[nodiscard]] double translate(const Link& link, double value) const;
  [[noreturn]] void refuse(const std::string& reason) const;

  const Simulator* generator_;
  const Simulator* fitted_;
  std::vector<Link> links_;
  Binding binding_;
};

}  // namespace hunch
