#include "runtime/report/draw/axis.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

std::vector<Tick> multiples_within(double low, double high, double step) {
  const double size = std::max(std::abs(low), std::abs(high));
  const int digits = 2 + static_cast<int>(std::max(0.0, std::ceil(std::log10(size / step))));
  std::vector<Tick> ticks;
  for (auto k = std::llround(std::ceil(low / step)); static_cast<double>(k) * step <= high; ++k) {
    ticks.push_back({static_cast<double>(k) * step, rounded(static_cast<double>(k) * step, digits)});
  }
  return ticks;
}

}  // namespace

void Range::add(double value) {
  if (!std::isfinite(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

void Range::add(std::span<const double> values) {
  for (const double value : values) add(value);
}

Range Range::opened() const {
  constexpr double vast = 1e307;
  if (empty()) return {0, 1};
  const Range range{std::clamp(low, -vast, vast), std::clamp(high, -vast, vast)};
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  if (size < 1e-290) return {0, 1};
  return range.high - range.low > 1e-9 * size ? range : Range{range.low - size / 10, range.high + size / 10};
}

PlotAxis PlotAxis::unlabelled() const {
  PlotAxis axis{low, high, ticks};
  for (Tick& tick : axis.ticks) tick.label.clear();
  return axis;
}

PlotAxis PlotAxis::trimmed(double length) const {
  PlotAxis axis = *this;
  for (Tick& tick : axis.ticks) {
    if (ticks.size() > 2 && (1 - share(tick.value)) * length < text_width(tick.label, 11) / 2) tick.label.clear();
  }
  return axis;
}

PlotAxis number_axis(Range range, int ticks, std::string title) {
  range = range.opened();
  const double length = range.high - range.low;
  PlotAxis axis{range.low - length / 20, range.high + length / 20, {}, std::move(title)};
  for (double parts = std::max(1, ticks - 1); axis.ticks.size() < 2; parts *= 1.3) {
    axis.ticks = multiples_within(axis.low, axis.high, round_step(length / parts));
  }
  return axis;
}

PlotAxis count_axis(long count, int ticks, std::string title) {
  const auto last = static_cast<double>(std::max(1L, count));
  const double step = std::max(1.0, round_step(last / ticks));
  PlotAxis axis{0.5, last + 0.5, multiples_within(1, last, step), std::move(title)};
  if (step > 1) axis.ticks.insert(axis.ticks.begin(), {1, "1"});
  return axis;
}

PlotAxis name_axis(std::span<const std::string> names, int ticks, std::string title) {
  const long count = std::max<long>(1, std::ssize(names));
  PlotAxis axis{0.5, static_cast<double>(count) + 0.5, {}, std::move(title)};
  const long step = (count + std::max(1, ticks) - 1) / std::max(1, ticks);
  for (long k = 0; k < std::ssize(names); k += step) axis.ticks.push_back({static_cast<double>(k + 1), names[k]});
  return axis;
}

PlotAxis level_name_axis(std::span<const std::string> names, double length, std::string title) {
  double widest = 0;
  for (const std::string& name : names) widest = std::max(widest, text_width(name, 11));
  return name_axis(names, static_cast<int>(length / (std::min(widest, 110.0) + 14)), std::move(title));
}

PlotAxis group_axis(std::span<const std::string> names, std::span<const long> counts, double length,
                    std::string title) {
  constexpr double least_room = 44;
  PlotAxis axis = name_axis(names, static_cast<int>(length / least_room), std::move(title));
  for (Tick& tick : axis.ticks) tick.note = "n = " + std::to_string(counts[static_cast<std::size_t>(tick.value) - 1]);
  return axis;
}

double quantile(std::vector<double> values, double share) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

}  // namespace hunch::report
