// Draws a subject's rows from a model.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/common/stream_lines.hpp"
#include "runtime/analysis/simulate/cohort.hpp"
#include "runtime/analysis/simulate/input_sources.hpp"
#include "runtime/data/dataset/binding.hpp"

namespace hunch {

/// One model on the designs of one data set, which must outlive it. Safe to use from several threads.
class Simulator {
 public:
  /// Throws what `choose_input_sources` and Binding throw.
  Simulator(Model model, const Dataset& data, const std::vector<std::string>& replay, std::uint64_t seed);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Dataset& data() const { return *data_; }
  [[nodiscard]] const InputSources& origins() const { return origins_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  /// The rows on which a member is drawn.
  [[nodiscard]] const OwnedSeries& design(const Member& member) const { return binding_.owned(member.design); }
  /// For standard error.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Where an input's first column is in a line; for the number of inputs, where the states begin.
  [[nodiscard]] long offset(std::size_t input) const { return offsets_[input]; }
  [[nodiscard]] long line_width() const { return offsets_.back() + std::ssize(model_.info().states); }

  /// For one thread's calls of `draw`.
  [[nodiscard]] Evaluator evaluator() const { return {model_, Purpose::simulate, Lanes::one}; }
  /// Gives `take` the member's lines, which depend on the seed, its name, its design and `params` alone. If the run
  /// fails, gives none and returns the message.
  [[nodiscard]] std::optional<std::string> draw(Evaluator& evaluator, const Member& member,
                                                std::span<const double> params, const TakeLines& take) const;

 private:
  Model model_;
  const Dataset* data_;
  InputSources origins_;
  Binding binding_;
  std::uint64_t seed_;
  std::vector<long> offsets_{0};
};

}  // namespace hunch
