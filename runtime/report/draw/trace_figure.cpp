#include "runtime/report/draw/trace_figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/kernel/interface.hpp"
#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

constexpr std::size_t most_across = 3;
constexpr double trace_left = 78, trace_right = 56, trace_gap = 16, strip_heading = 24;

const BinnedTrack* find_like(const TraceColumn& column, const Track& track) {
  const auto found =
      std::ranges::find_if(column.tracks, [&](const BinnedTrack& one) { return one.track().looks_like(track); });
  return found == column.tracks.end() ? nullptr : &*found;
}

/// What the band around a line covers.
Range spread_of(const Moments& moments, bool pooled) {
  if (!pooled || moments.count == 0) return moments.range;
  return {std::max(moments.range.low, moments.mean - moments.deviation()),
          std::min(moments.range.high, moments.mean + moments.deviation())};
}

/// One row of panels: a track, and the scale that all the columns share for it.
struct Strip {
  const Track* track;
  Range range;

  Strip(const Track& like, const TraceView& view) : track(&like) {
    for (const TraceColumn& column : view.columns) {
      const BinnedTrack* const binned = find_like(column, like);
      if (binned == nullptr) continue;
      if (like.shape != Track::Shape::number) range.add(binned->heat().values);
      for (long bin = 0; like.shape == Track::Shape::number && bin < binned->bins(); ++bin) {
        const Range spread = spread_of(binned->at(bin), view.pooled);
        range.add(std::array{spread.low, spread.high});
      }
    }
    const bool within_unit = range.low >= 0 && range.high <= 1 + 1e-9;
    if (like.shape == Track::Shape::level || (within_unit && range.high - range.low > 0.8)) range = {0, 1};
    if (like.shape == Track::Shape::vector && within_unit) range.low = 0;
    range = range.opened();
  }

  [[nodiscard]] double height() const {
    if (track->shape == Track::Shape::number) return 62;
    return std::clamp(14.0 * static_cast<double>(track->labels.size()), 28.0, 98.0);
  }
};

class TraceDrawing {
 public:
  TraceDrawing(const TraceView& view, std::span<const TraceColumn> columns) : view_(view), columns_(columns) {
    const auto count = static_cast<double>(columns.size());
    width_ = (figure_width - trace_left - trace_right - trace_gap * (count - 1)) / count;
    for (const TraceColumn& column : columns) {
      for (const BinnedTrack& binned : column.tracks) {
        const auto same = [&](const Strip& strip) { return strip.track->looks_like(binned.track()); };
        if (std::ranges::none_of(strips_, same)) strips_.emplace_back(binned.track(), view);
      }
    }
    std::ranges::stable_sort(strips_, {}, [](const Strip& strip) { return strip.track->role; });

    for (std::size_t c = 0; c < columns.size(); ++c) {
      svg.text({left_of(c) + width_ / 2, 12}, columns[c].title,
               {.align = Align::centre, .size = 14, .bold = true, .room = width_});
    }
    svg.height = 20;
    for (const Strip& strip : strips_) draw_strip(strip);
    svg.height += 40;
  }

  [[nodiscard]] std::string caption() const {
    std::string text;
    if (view_.pooled && has_lines_) text += "Lines are means over subjects, in a band of one standard deviation. ";
    if (const long bins = bins_for(view_.columns.size()); view_.rows > bins) {
      text += fmt::format("Rows are averaged, about {} at a time{}. ",
                          rounded(static_cast<double>(view_.rows) / static_cast<double>(bins), 2),
                          view_.pooled || !has_lines_ ? "" : ", and a band spans the lowest to the highest");
    }
    if (has_levels_)
      text += is_averaged() ? "A level is darker the more often it was taken. "
                            : "Dark cells mark the level that was taken. ";
    if (has_missing_) text += "Beige cells are missing. ";
    if (has_sequences_) text += "Orange lines start a sequence. ";
    if (has_episodes_) text += "Ticks along the top start an episode. ";
    if (has_infinite_) text += "Infinite values are left out. ";
    if (view_.columns.size() > 1) text += "Panels of one name share their scale.";
    return text;
  }

  Svg svg;

 private:
  [[nodiscard]] bool is_averaged() const { return view_.pooled || view_.rows > bins_for(view_.columns.size()); }

  [[nodiscard]] double left_of(std::size_t column) const {
    return trace_left + (width_ + trace_gap) * static_cast<double>(column);
  }

  [[nodiscard]] bool is_lowest(const Strip& strip, const TraceColumn& column) const {
    return std::none_of(&strip + 1, strips_.data() + strips_.size(),
                        [&](const Strip& below) { return find_like(column, *below.track) != nullptr; });
  }

  void draw_strip(const Strip& strip) {
    constexpr std::array roles{"input", "response", "hidden state", "readout"};
    const Track& track = *strip.track;
    const bool is_line = track.shape == Track::Shape::number;
    const PlotAxis rows =
        columns_.size() == 1 ? count_axis(view_.rows, 10, "row") : count_axis(view_.rows, 5, "row").trimmed(width_);
    const PlotAxis values =
        is_line ? number_axis(strip.range, 3) : name_axis(track.labels, static_cast<int>(strip.height() / 13));
    const double top = svg.height + strip_heading;
    svg.height = top + strip.height();
    bool labelled = false, ends_a_column = false;
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const BinnedTrack* const binned = find_like(columns_[c], track);
      if (binned == nullptr) continue;
      const bool lowest = is_lowest(strip, columns_[c]);
      const Panel panel(svg, {left_of(c), top, width_, strip.height()}, lowest ? rows : rows.unlabelled(),
                        labelled ? values.unlabelled() : values, trace_left - 4);
      if (is_line) {
        draw_line(panel, *binned, columns_[c].marks);
      } else {
        draw_cells(panel, *binned, strip.range);
      }
      draw_bounds(panel, columns_[c].marks);
      panel.frame();
      panel.heading(track.name, roles.at(static_cast<std::size_t>(binned->track().role)));
      labelled = true;
      ends_a_column = ends_a_column || lowest;
      has_infinite_ = has_infinite_ || binned->has_infinite();
    }
    const bool graded = track.shape == Track::Shape::vector || is_averaged();
    has_lines_ = has_lines_ || is_line;
    if (!is_line && graded) draw_heat_key(svg, {figure_width - trace_right + 8, top}, strip.height(), {strip.range});
    if (ends_a_column && &strip != &strips_.back()) svg.height += 30;
  }

  void draw_cells(const Panel& panel, const BinnedTrack& binned, const Range& range) {
    const Heat heat = binned.heat();
    draw_heat(svg, panel.box(), heat, range);
    has_levels_ = has_levels_ || binned.track().shape == Track::Shape::level;
    has_missing_ = has_missing_ || std::ranges::any_of(heat.values, [](double value) { return std::isnan(value); });
  }

  void draw_line(const Panel& panel, const BinnedTrack& binned, std::span<const unsigned char> marks) {
    const bool row_by_row = binned.bins() == view_.rows;
    std::vector<Point> means, lower, upper;
    for (long bin = 0; bin < binned.bins(); ++bin) {
      const Moments& moments = binned.at(bin);
      const bool restarts = row_by_row && !marks.empty() && (marks[bin] & kernel::mark::starts_sequence) != 0;
      if (restarts || moments.count == 0) {
        for (auto* points : {&means, &lower, &upper}) points->push_back({0, NAN});
      }
      if (moments.count == 0) continue;
      means.push_back({binned.middle(bin), moments.mean});
      lower.push_back({binned.middle(bin), spread_of(moments, view_.pooled).low});
      upper.push_back({binned.middle(bin), spread_of(moments, view_.pooled).high});
    }
    const char* const ink = binned.track().role == Track::Role::readout ? colour::blue : colour::ink;
    if (std::ranges::all_of(means, [](Point point) { return std::isnan(point.y); })) {
      return svg.text(panel.box().centre(), "no finite value", {.align = Align::centre, .colour = colour::grey});
    }
    panel.grid();
    if (view_.pooled || !row_by_row) panel.band(lower, upper, ink);
    panel.line(means, {ink, static_cast<double>(binned.bins()) > width_ / 2 ? 1 : 1.5});
  }

  /// Leaves out bounds that are too dense to tell apart.
  void draw_bounds(const Panel& panel, std::span<const unsigned char> marks) {
    std::string sequences, episodes;
    double sequence_count = 0, episode_count = 0;
    for (long row = 1; row < std::min<long>(view_.rows, std::ssize(marks)); ++row) {
      const auto move = [&] {
        return "M" + spelt({panel.place({static_cast<double>(row) + 0.5, 0}).x, panel.box().y});
      };
      if ((marks[row] & kernel::mark::starts_sequence) != 0) {
        if (++sequence_count <= width_) sequences += move() + fmt::format("v{}", panel.box().height);
      } else if ((marks[row] & kernel::mark::starts_episode) != 0 && ++episode_count <= width_) {
        episodes += move() + "v-3";
      }
    }
    if (sequence_count > 0 && sequence_count <= width_ / 8)
      svg.path(sequences, {colour::vermilion}), has_sequences_ = true;
    if (episode_count > 0 && episode_count <= width_ / 4) svg.path(episodes, {colour::rule}), has_episodes_ = true;
  }

  const TraceView& view_;
  std::span<const TraceColumn> columns_;
  std::vector<Strip> strips_;
  double width_ = 0;
  bool has_lines_ = false, has_levels_ = false;
  bool has_missing_ = false, has_sequences_ = false, has_episodes_ = false, has_infinite_ = false;
};

}  // namespace

long bins_for(std::size_t columns) { return columns == 1 ? 750 : 400; }

void add_trace_figures(Page& page, const TraceView& view) {
  const std::size_t count = view.columns.size();
  const std::size_t figures = (count + most_across - 1) / most_across;
  for (std::size_t figure = 0; figure < figures; ++figure) {
    const std::size_t first = (figure * count + figures - 1) / figures;
    const std::size_t end = ((figure + 1) * count + figures - 1) / figures;
    const TraceDrawing drawing(view, std::span(view.columns).subspan(first, end - first));
    page.figure(view.name, drawing.svg,
                figures == 1 ? view.title : fmt::format("{} ({} of {})", view.title, figure + 1, figures),
                drawing.caption());
  }
}

}  // namespace hunch::report
