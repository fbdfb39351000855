#include "runtime/report/draw/track.hpp"

#include <algorithm>
#include <cmath>

namespace hunch::report {
namespace {

constexpr long most_slots = 48;
constexpr std::size_t most_levels_by_name = 12;

Track scalar_track(const std::string& name, Track::Role role, long column, const Levels& levels) {
  const std::size_t count = levels.names.size();
  const bool by_name = count <= (levels.labelled ? most_levels_by_name : 2) || levels.numbers.empty();
  if (count > 0 && by_name) return {name, role, Track::Shape::level, column, levels.names};
  return {name, role, Track::Shape::number, column, {}, levels.numbers};
}

/// "low", of "belief.low".
std::string entry_label(const std::string& header, const std::string& stem) {
  return header.starts_with(stem + ".") ? header.substr(stem.size() + 1) : header.substr(header.find('.') + 1);
}

}  // namespace

void Moments::add(double value) {
  if (!std::isfinite(value)) return;
  const double step = value - mean;
  mean += step / ++count;
  squares += step * (value - mean);
  range.add(value);
}

double Moments::mean_or_nan() const { return count > 0 ? mean : NAN; }

double Moments::deviation() const { return count > 1 ? std::sqrt(squares / (count - 1)) : 0; }

std::vector<Track> tracks_of(const ModelInfo& model, const std::vector<bool>& present, bool with_states) {
  std::vector<Track> tracks;
  long column = 0;
  for (int i = 0; i < std::ssize(model.inputs); column += std::ssize(model.inputs[i++].columns)) {
    const InputInfo& input = model.inputs[i];
    if (!present[i]) continue;
    const bool responds = std::ranges::count(model.responses, i, &ResponseInfo::input) > 0;
    Track& track = tracks.emplace_back(
        scalar_track(input.name, responds ? Track::Role::response : Track::Role::input, column, input.levels));
    if (input.columns.size() == 1) continue;
    track.shape = Track::Shape::vector;
    for (const std::string& header : input.columns) track.labels.push_back(entry_label(header, input.name));
  }
  for (std::size_t i = 0; with_states && i < model.states.size(); ++i) {
    tracks.push_back(scalar_track(model.states[i].name, Track::Role::state, column++, model.states[i].levels));
  }
  for (long i = 0; i < std::ssize(model.readouts); ++i) {
    const ColumnInfo& readout = model.readouts[i];
    if (readout.name == readout.declared) {
      tracks.push_back(scalar_track(readout.name, Track::Role::readout, i, readout.levels));
      continue;
    }
    if (i == 0 || model.readouts[i - 1].declared != readout.declared) {
      tracks.push_back({readout.declared, Track::Role::readout, Track::Shape::vector, i});
    }
    tracks.back().labels.push_back(entry_label(readout.name, readout.declared));
  }
  return tracks;
}

BinnedTrack::BinnedTrack(const Track& track, long rows, long most_bins)
    : track_(&track),
      rows_(std::max(1L, rows)),
      bins_(std::min(rows_, most_bins)),
      slots_(std::clamp<long>(std::ssize(track.labels), 1, most_slots)),
      cells_(slots_ * bins_) {}

void BinnedTrack::add(long row, const double* line) {
  const double* const cell = line + track_->column;
  if (row >= rows_ || std::isnan(*cell)) return;
  const long bin = bin_of(row);
  const long labels = std::ssize(track_->labels);
  has_infinite_ = has_infinite_ || std::any_of(cell, cell + (track_->shape == Track::Shape::vector ? labels : 1),
                                               [](double value) { return std::isinf(value); });
  switch (track_->shape) {
    case Track::Shape::number:
      cells_[bin].add(track_->numbers.empty() ? *cell : track_->numbers[static_cast<std::size_t>(*cell)]);
      break;
    case Track::Shape::level:
      for (long slot = 0; slot < slots_; ++slot) {
        cells_[slot * bins_ + bin].add(slot == static_cast<long>(*cell) * slots_ / labels ? 1 : 0);
      }
      break;
    case Track::Shape::vector:
      for (long entry = 0; entry < labels; ++entry) cells_[entry * slots_ / labels * bins_ + bin].add(cell[entry]);
      break;
  }
}

double BinnedTrack::middle(long bin) const {
  return 0.5 + (static_cast<double>(bin) + 0.5) * static_cast<double>(rows_) / static_cast<double>(bins_);
}

Heat BinnedTrack::heat() const {
  Heat heat{slots_, bins_};
  for (long slot = slots_; slot-- > 0;) {
    for (long bin = 0; bin < bins_; ++bin) heat.values.push_back(cells_[slot * bins_ + bin].mean_or_nan());
  }
  return heat;
}

}  // namespace hunch::report
