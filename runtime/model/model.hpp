// A model as the analyses use it, whether it is compiled on demand or linked in.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "runtime/kernel/interface.hpp"
#include "runtime/model/info.hpp"

namespace hunch {

using kernel::Lanes;
using kernel::Purpose;

/// The enumerators' names, in order.
inline constexpr std::array<const char*, 6> purpose_names{"loglik",   "gradient",    "summaries",
                                                          "readouts", "predictions", "simulate"};
inline constexpr std::array<const char*, 4> lanes_names{"one", "points", "subjects", "wide"};

/// Gives a model's entry points. It is called from several threads, at most once for each pair, and may take seconds.
using EntrySource = std::function<kernel::Entry(Purpose, Lanes)>;

/// Copies share their entry points. Safe to use from several threads.
class Model {
 public:
  Model(ModelInfo info, EntrySource source);

  [[nodiscard]] const ModelInfo& info() const;
  /// Starts getting an entry point in the background, so that several are built at once.
  void prefetch(Purpose purpose, Lanes lanes) const;
  [[nodiscard]] const kernel::Entry& entry(Purpose purpose, Lanes lanes) const;
  /// The whole message for a failed run: the problem, the place in the model, the parameters and a hint. `where` says
  /// which row of which data it was.
  [[nodiscard]] std::string explain(const kernel::Run& run, const std::string& where) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

/// Whether a model has an entry point for this pair. Model and Evaluator take Lanes::one in place of any that it lacks.
[[nodiscard]] bool has_entry(const ModelInfo& info, Purpose purpose, Lanes lanes);

/// The lanes that suit `points` sets of parameters on each of `subjects` subjects.
[[nodiscard]] Lanes lanes_for(const ModelInfo& info, long subjects, long points);

/// Equal for subjects that can share a pack of lanes. It may point into the marks.
[[nodiscard]] std::string_view packing_key(const kernel::Series& series, kernel::Episodes episodes);

/// Does runs of one model for one purpose, on one thread.
class Evaluator {
 public:
  Evaluator(Model model, Purpose purpose, Lanes lanes);
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  ~Evaluator();

  /// How many runs cost no more than one, if they fit the lanes.
  [[nodiscard]] int width() const;
  /// Tells it which derivatives will be read, if not all. A NaN in another is no reason to repeat a run.
  void want_slopes(std::vector<int> params);
  /// Takes any runs, packs those that fit the lanes together, and repeats in wide numbers those that underflow,
  /// unless they have a Checkpoint.
  /// Throws std::bad_alloc if memory runs out.
  void evaluate(std::span<kernel::Run> runs);

 private:
  struct Workspaces;
  std::unique_ptr<Workspaces> workspaces_;
};

}  // namespace hunch
