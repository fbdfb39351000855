#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <new>
#include <numeric>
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
  [[nodiscard]] kernel::Episodes episodes() const { return entry_.episodes; }

  void evaluate(std::span<kernel::Run* const> pack) {
    if (!entry_.evaluate(memory_.get(), pack.data(), static_cast<int>(pack.size()))) throw std::bad_alloc();
  }

  void evaluate_alone(kernel::Run& run) { evaluate(std::array{&run}); }

  /// Packs runs of equal key.
  template <class KeyOf>
  void evaluate_packed(std::span<kernel::Run> runs, KeyOf key_of) {
    const auto is_same = [](const kernel::Run& run, unsigned long long identity) {
      return run.series->identity == identity && identity != 0;
    };
    if (!std::ranges::equal(runs, identities_, is_same)) plan_packs(runs, key_of);
    pack_.resize(width());
    auto next = order_.begin();
    for (const std::size_t size : sizes_) {
      for (std::size_t i = 0; i < size; ++i) pack_[i] = &runs[*next++];
      evaluate(std::span(pack_).first(size));
    }
  }

 private:
  /// In the order of the keys' first appearance. A key's runs stay together, since the workspace keeps what it has
  /// computed from the last Series.
  template <class KeyOf>
  void plan_packs(std::span<const kernel::Run> runs, KeyOf key_of) {
    identities_.clear();
    order_.clear();
    sizes_.clear();
    std::unordered_map<decltype(key_of(*runs[0].series)), std::size_t> group_of;
    std::vector<std::vector<std::size_t>> groups;
    std::size_t group = 0;
    decltype(key_of(*runs[0].series)) last_key{};
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const auto key = key_of(*runs[run].series);
      if (groups.empty() || key != last_key) group = group_of.try_emplace(key, groups.size()).first->second;
      last_key = key;
      if (group == groups.size()) groups.emplace_back();
      groups[group].push_back(run);
    }
    for (std::vector<std::size_t>& alike : groups) {
      // A pack takes as long as its longest run.
      const auto rows = [&](std::size_t run) { return runs[run].series->rows; };
      if (!std::ranges::is_sorted(alike, std::greater{}, rows)) std::ranges::stable_sort(alike, std::greater{}, rows);
      order_.insert(order_.end(), alike.begin(), alike.end());
      for (std::size_t rest = alike.size(); rest > 0; rest -= sizes_.back()) {
        sizes_.push_back(std::min<std::size_t>(rest, width()));
      }
    }
    identities_.reserve(runs.size());
    for (const kernel::Run& run : runs) identities_.push_back(run.series->identity);
  }

  kernel::Entry entry_;
  std::unique_ptr<void, void (*)(void*)> memory_;
  /// The last plan, since a sampler brings the same subjects again and again: the runs' series, their order, and the
  /// size of each pack.
  std::vector<unsigned long long> identities_;
  std::vector<std::size_t> order_, sizes_;
  std::vector<kernel::Run*> pack_;
};

namespace {

const kernel::Series* address_of_series(const kernel::Series& series) { return &series; }

bool holds_rows_out(std::string_view marks) {
  std::uint64_t all = 0;
  for (std::uint64_t word = 0; marks.size() >= sizeof word; marks.remove_prefix(sizeof word)) {
    std::memcpy(&word, marks.data(), sizeof word);
    all |= word;
  }
  for (const char mark : marks) all |= static_cast<unsigned char>(mark);
  return (all & 0x0101010101010101U * kernel::mark::held_out) != 0;
}

/// The length that all episodes have; 0 if they differ.
std::size_t common_episode_length(std::string_view marks) {
  const auto starts = [](char mark) {
    return (mark & (kernel::mark::starts_episode | kernel::mark::starts_sequence)) != 0;
  };
  const std::size_t length = std::find_if(marks.begin() + 1, marks.end(), starts) - marks.begin();
  if (marks.size() % length != 0) return 0;
  for (std::size_t row = 0, within = 0; row < marks.size(); ++row, within = within + 1 < length ? within + 1 : 0) {
    if (starts(marks[row]) != (within == 0)) return 0;
  }
  return length;
}

long line_width(const ModelInfo& info, Purpose purpose) {
  if (purpose == Purpose::readouts) return std::ssize(info.readouts);
  if (purpose == Purpose::predictions) return 2 * std::ssize(info.responses);
  if (purpose != Purpose::simulate) return -1;
  return static_cast<long>(info.first_column(info.inputs.size()) + info.states.size());
}

/// Gives a run, in the data's order, the lines that it made in the order of its separated rows.
void hand_over_lines(const kernel::Run& run, const std::vector<double>& made, long width) {
  const kernel::Series& separated = *run.series->separated;
  const kernel::Lines& lines = run.lines;
  std::vector<long> made_as(separated.rows);
  for (long row = 0; row < separated.rows; ++row) made_as[separated.places[row]] = row;
  for (long first = 0; first < separated.rows; first += lines.capacity) {
    const long count = std::min(lines.capacity, separated.rows - first);
    for (long i = 0; i < count; ++i)
      std::copy_n(made.data() + made_as[first + i] * width, width, lines.cells + i * width);
    if (lines.flush != nullptr) lines.flush(lines.context, first, count);
  }
}

}  // namespace

std::string_view packing_key(const kernel::Series& series, kernel::Episodes episodes) {
  if (series.separated != nullptr) return packing_key(*series.separated, episodes);
  const std::string_view marks(reinterpret_cast<const char*>(series.marks), series.rows);
  if (marks.empty() || holds_rows_out(marks)) return marks;
  if (episodes == kernel::Episodes::ignored) return "any";
  // The first episode's marks stand for all. A subject that has no other belongs with them.
  const std::size_t length = common_episode_length(marks);
  return length > 0 ? marks.substr(0, length) : marks;
}

struct Evaluator::Workspaces {
  Model model;
  Purpose purpose;
  Lanes lanes;
  Workspace usual;
  std::optional<Workspace> wide;
  std::vector<int> wanted_slopes;

  /// A derivative can leave a double's range while its value does not.
  [[nodiscard]] bool lost_gradient(const kernel::Run& run) const {
    return std::isfinite(run.loglik) &&
           std::ranges::any_of(wanted_slopes, [&](int param) { return std::isnan(run.gradient[param]); });
  }

  void repeat_if_underflowed(kernel::Run& run) {
    // Its checkpoint holds doubles, so whoever keeps that has to start again.
    if (run.checkpoint != nullptr) return;
    if (run.fault.site < 0 ? !lost_gradient(run) : !model.info().sites.at(run.fault.site).underflow) return;
    if (!wide) wide.emplace(model.entry(purpose, Lanes::wide));
    wide->evaluate_alone(run);
  }

  void evaluate(std::span<kernel::Run> runs) {
    if (lanes == Lanes::points) {
      usual.evaluate_packed(runs, address_of_series);
    } else if (lanes == Lanes::subjects) {
      usual.evaluate_packed(runs, [&](const kernel::Series& series) { return packing_key(series, usual.episodes()); });
    } else {
      for (kernel::Run& run : runs) usual.evaluate_alone(run);
    }
    if (lanes == Lanes::wide) return;
    for (kernel::Run& run : runs) repeat_if_underflowed(run);
  }

  /// The model takes one sequence after another, and the caller sees only the data's order.
  void evaluate_separated(std::span<kernel::Run> runs) {
    const long width = line_width(model.info(), purpose);
    std::vector<kernel::Run> own(runs.begin(), runs.end());
    std::vector<std::vector<double>> lines(runs.size());
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (runs[i].series->separated == nullptr) continue;
      own[i].series = runs[i].series->separated;
      if (width < 0) continue;
      lines[i].resize(own[i].series->rows * width);
      own[i].lines = {lines[i].data(), own[i].series->rows};
    }
    evaluate(own);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      kernel::Run& run = runs[i];
      run.fault = own[i].fault;
      run.loglik = own[i].loglik;
      run.out_of_iterations = own[i].out_of_iterations;
      if (run.series->separated == nullptr) continue;
      if (run.fault.row >= 0) run.fault.row = own[i].series->places[run.fault.row];
      if (run.fault.site < 0 && width >= 0) hand_over_lines(run, lines[i], width);
    }
  }
};

Evaluator::Evaluator(Model model, Purpose purpose, Lanes lanes) {
  if (!has_entry(model.info(), purpose, lanes)) lanes = Lanes::one;
  Workspace usual(model.entry(purpose, lanes));
  std::vector<int> slopes(purpose == Purpose::gradient ? model.info().params.size() : 0);
  std::iota(slopes.begin(), slopes.end(), 0);
  workspaces_ = std::make_unique<Workspaces>(
      Workspaces{std::move(model), purpose, lanes, std::move(usual), {}, std::move(slopes)});
}

Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

int Evaluator::width() const { return workspaces_->usual.width(); }

void Evaluator::want_slopes(std::vector<int> params) { workspaces_->wanted_slopes = std::move(params); }

void Evaluator::evaluate(std::span<kernel::Run> runs) {
  if (workspaces_->model.info().separate_by.empty()) return workspaces_->evaluate(runs);
  workspaces_->evaluate_separated(runs);
}

}  // namespace hunch
