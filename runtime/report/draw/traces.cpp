#include "runtime/report/draw/traces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"

namespace hunch::report {
namespace {

constexpr long subjects_by_default = 3;
constexpr std::size_t most_tracks = 24;
constexpr long rows_of_close_up = 200;

}  // namespace

std::vector<long> subjects_to_show(const std::vector<std::string>& subjects, const TraceChoice& choice) {
  const std::vector<std::string>& wanted = choice.subjects;
  std::vector<long> shown;
  for (long s = 0; wanted.empty() && s < std::min<long>(subjects_by_default, std::ssize(subjects)); ++s) {
    shown.push_back(s);
  }
  for (const std::string& name : wanted) {
    const long index = std::ranges::find(subjects, name) - subjects.begin();
    if (index == std::ssize(subjects)) {
      throw UsageError(
          fmt::format("--show: there is no subject {}; there are {}", show_cell(name), show_list(subjects)));
    }
    if (std::ranges::count(shown, index) == 0) shown.push_back(index);
  }
  return shown;
}

Traces::Traces(std::vector<Source> sources, const std::vector<std::string>& subjects, const TraceChoice& choice)
    : sources_(std::move(sources)) {
  const std::vector<long> shown = subjects_to_show(subjects, choice);
  for (Source& source : sources_) {
    std::erase_if(source.tracks, [&](const Track& track) {
      return !choice.tracks.empty() && std::ranges::count(choice.tracks, track.name) == 0;
    });
    if (source.tracks.size() <= most_tracks) continue;
    notes_.push_back(
        fmt::format("Of the {} inputs and readouts of {}, the first {} are drawn; --plot NAME,... chooses.",
                    source.tracks.size(), source.title, most_tracks));
    source.tracks.resize(most_tracks);
  }
  const std::vector<OwnedSeries>& series = sources_.front().series;
  for (const long subject : shown) {
    const std::string name = "subject-" + subjects[subject];
    const std::string title = "Subject " + subjects[subject];
    add_view({name, title, series[subject].rows()}, subject);
    if (series[subject].rows() > bins_for(sources_.size())) {
      add_view({name + "-start", fmt::format("{}, the first {} rows", title, rows_of_close_up), rows_of_close_up},
               subject);
    }
    if (subject == shown.front() && subjects.size() > 1) {
      const long rows = std::ranges::max(series, {}, &OwnedSeries::rows).rows();
      add_view({"mean", fmt::format("The mean of {} subjects", subjects.size()), rows, true}, std::nullopt);
    }
  }
  if (shown.size() < subjects.size()) {
    notes_.push_back(fmt::format("Of {} subjects, {} {} drawn one by one; --show NAME,... chooses which.",
                                 subjects.size(), shown.size(), shown.size() == 1 ? "is" : "are"));
  }
}

void Traces::add_view(TraceView view, std::optional<long> subject) {
  for (const Source& source : sources_) {
    TraceColumn& column = view.columns.emplace_back(TraceColumn{source.title});
    for (const Track& track : source.tracks) column.tracks.emplace_back(track, view.rows, bins_for(sources_.size()));
    const std::vector<unsigned char>& marks = source.series[subject.value_or(0)].marks();
    if (subject || std::ranges::count(source.series, marks, &OwnedSeries::marks) == std::ssize(source.series)) {
      column.marks = marks;
    }
  }
  views_.push_back(std::move(view));
  subject_of_.push_back(subject);
}

void Traces::add(std::size_t source, long subject, const Lines& lines) {
  const std::lock_guard lock(mutex_);
  for (std::size_t view = 0; view < views_.size(); ++view) {
    if (subject_of_[view].value_or(subject) != subject) continue;
    for (BinnedTrack& binned : views_[view].columns[source].tracks) {
      if ((binned.track().role == Track::Role::readout) != lines.of_readouts) continue;
      for (long i = 0; i < lines.count; ++i) binned.add(lines.first + i, lines.cells + i * lines.width);
    }
  }
}

void Traces::draw(Page& page) const {
  page.section("Row by row");
  if (std::ranges::all_of(sources_, [](const Source& source) { return source.tracks.empty(); })) {
    return page.paragraph("There is no input or readout to draw.");
  }
  for (const std::string& note : notes_) page.paragraph(note);
  for (const TraceView& view : views_) add_trace_figures(page, view);
}

}  // namespace hunch::report
