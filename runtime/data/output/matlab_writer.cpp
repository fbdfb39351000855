#include "runtime/data/output/matlab_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>

#include "runtime/data/output/matlab_arrays.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

constexpr char number_tag = 'n';
constexpr char text_tag = 't';

bool is_matlab_keyword(std::string_view name) {
  constexpr std::array keywords{"break",      "case",   "catch",    "classdef", "continue", "else",      "elseif",
                                "end",        "for",    "function", "global",   "if",       "otherwise", "parfor",
                                "persistent", "return", "spmd",     "switch",   "try",      "while"};
  return std::ranges::count(keywords, name) > 0;
}

/// beta.se becomes beta_se, offer.-1 becomes offer_m1, and τ becomes u03c4.
std::string matlab_name(const std::string& header) {
  constexpr std::size_t longest = 63;
  const auto is_letter = [](char16_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::string name;
  char16_t previous = 0;
  for (const char16_t c : to_utf16(header)) {
    if (c >= 0x80) {
      name += fmt::format("u{:04x}", static_cast<unsigned>(c));
    } else if (is_letter(c) || (c >= '0' && c <= '9')) {
      name += static_cast<char>(c);
    } else {
      name += c == '-' && previous == '.' ? 'm' : '_';
    }
    previous = c;
  }
  return (name.empty() || !is_letter(name[0]) ? "x" + name : name).substr(0, longest);
}

template <class Value>
std::string tagged(char tag, Value value) {
  std::string cell(1 + sizeof value, tag);
  std::memcpy(cell.data() + 1, &value, sizeof value);
  return cell;
}

template <class Value>
Value take_value(std::string_view& bytes) {
  Value value{};
  std::memcpy(&value, bytes.data() + 1, sizeof value);
  bytes.remove_prefix(1 + sizeof value);
  return value;
}

std::string number_as_text(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

}  // namespace

MatlabWriter::MatlabWriter(std::vector<std::string> headers, std::size_t most_bytes) : most_bytes_(most_bytes) {
  std::map<std::string, std::string> taken;
  for (std::string& header : headers) {
    std::string name = matlab_name(header);
    if (is_matlab_keyword(name)) {
      name += '_';
      std::fputs(
          fmt::format("note: '{}' is a keyword in MATLAB, so that column is saved as {}\n", header, name).c_str(),
          stderr);
    }
    const auto [entry, fresh] = taken.emplace(name, header);
    if (!fresh) {
      throw Error(fmt::format("the columns {} and {} would both be {} in MATLAB\n  hint: rename one, or write CSV",
                              show_cell(entry->second), show_cell(header), entry->first));
    }
    columns_.push_back({.name = entry->first});
  }
}

void MatlabWriter::check_library() { static_cast<void>(matlab::api()); }

std::string MatlabWriter::number_cell(double value) { return tagged(number_tag, value); }

std::string MatlabWriter::text_cell(std::string_view text) { return tagged(text_tag, text.size()).append(text); }

void MatlabWriter::Column::add_text(std::string_view text) {
  constexpr std::size_t cell_header = 56;
  constexpr std::size_t padding = 8;
  texts.emplace_back(text);
  text_bytes += cell_header + (2 * text.size() + padding - 1) / padding * padding;
}

void MatlabWriter::append(std::string_view rows) {
  for (std::size_t next = 0; !rows.empty(); ++next) {
    Column& column = columns_[next % columns_.size()];
    if (rows[0] == number_tag) {
      const auto value = take_value<double>(rows);
      if (column.texts.empty()) column.numbers.push_back(value);
      if (!column.texts.empty()) column.add_text(number_as_text(value));
      continue;
    }
    for (const double value : column.numbers) column.add_text(number_as_text(value));
    column.numbers.clear();
    const auto length = take_value<std::size_t>(rows);
    column.add_text(rows.substr(0, length));
    rows.remove_prefix(length);
  }
  constexpr std::size_t variable_header = 128;
  for (const Column& column : columns_) {
    if (variable_header + column.text_bytes + column.numbers.size() * sizeof(double) < most_bytes_) continue;
    throw Error(
        fmt::format("the column {} would pass MATLAB's limit of 2 GB for a variable, in which text takes 64 "
                    "bytes a row or more\n  hint: write CSV",
                    column.name));
  }
}

void MatlabWriter::write(OutputFile& output) const {
  output.write(matlab::file_of(columns_.size(), [&](std::size_t index) {
    const Column& column = columns_[index];
    const char* const name = column.name.c_str();
    if (column.texts.empty()) return matlab::make_numbers(name, {column.numbers.size(), 1}, column.numbers.data());
    return matlab::make_cells(name, {column.texts.size(), 1},
                              [&](std::size_t row) { return matlab::make_text(column.texts[row]); });
  }));
}

}  // namespace hunch
