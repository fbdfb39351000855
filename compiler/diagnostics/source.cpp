#include "compiler/diagnostics/source.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hunch {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
/// A longer line is cut to the part around the span.
constexpr std::size_t widest_excerpt = 160;
constexpr std::size_t lead_in = 40;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::size_t start_of_line(std::string_view text, std::size_t at) {
  const std::size_t line_break = text.substr(0, at).find_last_of("\r\n");
  if (line_break != std::string_view::npos) return line_break + 1;
  return text.starts_with(byte_order_mark) ? std::min(at, byte_order_mark.size()) : 0;
}

std::size_t start_of_character(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && continues_character(text[at])) --at;
  return at;
}

}  // namespace

Source::Source(std::string file, std::string content) : path(std::move(file)), text(std::move(content)) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) line_ends.push_back(i);
  }
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](char byte) { return static_cast<unsigned char>(byte) < 0x20U || byte == '\x7F'; }, ' ');
  return result;
}

std::string_view Span::text() const {
  if (!source) return {};
  const std::string_view whole = source->text;
  return whole.substr(begin, end - begin);
}

int Span::line() const {
  if (!source) return 1;
  return static_cast<int>(std::ranges::lower_bound(source->line_ends, begin) - source->line_ends.begin()) + 1;
}

int Span::column() const {
  if (!source) return 1;
  const std::string_view all = source->text;
  const std::size_t start = start_of_line(all, begin);
  return static_cast<int>(count_characters(all.substr(start, begin - start))) + 1;
}

std::string Span::location() const { return source ? fmt::format("{}:{}:{}", source->path, line(), column()) : ""; }

std::string Span::excerpt() const {
  if (!source) return "";
  const std::string_view all = source->text;
  const std::size_t line_start = start_of_line(all, begin);
  const std::size_t line_end = std::min(all.find_first_of("\r\n", begin), all.size());
  std::size_t first = line_start;
  std::size_t last = line_end;
  if (last - first > widest_excerpt) {
    if (begin - first > lead_in) first = std::max(first, start_of_character(all, begin - lead_in));
    if (last - first > widest_excerpt) last = std::max(begin, start_of_character(all, first + widest_excerpt));
  }
  const std::string_view opening = first > line_start ? "..." : "";
  const std::size_t indent = opening.size() + count_characters(all.substr(first, begin - first));
  const std::size_t marks = std::max<std::size_t>(1, count_characters(all.substr(begin, std::min(end, last) - begin)));
  const std::string number = fmt::format("{:5}", line());
  return fmt::format("{} | {}{}{}\n{} | {}{}\n", number, opening, printable(all.substr(first, last - first)),
                     last < line_end ? "..." : "", std::string(number.size(), ' '), std::string(indent, ' '),
                     std::string(marks, '^'));
}

}  // namespace hunch
