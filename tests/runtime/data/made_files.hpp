// Makes MATLAB and gzip files in memory, from their specifications.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace hunch::test {

inline std::string little_endian(std::uint64_t value, int width = 4) {
  std::string bytes;
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

/// One member, of stored blocks (RFC 1951 and 1952).
inline std::string make_gzip(const std::string& text) {
  std::string bytes = "\x1F\x8B\x08" + std::string(7, '\0');
  std::size_t at = 0;
  do {
    const std::size_t count = std::min<std::size_t>(text.size() - at, 0xFFFF);
    bytes += little_endian(at + count == text.size() ? 1 : 0, 1) + little_endian(count, 2) + little_endian(~count, 2) +
             text.substr(at, count);
    at += count;
  } while (at < text.size());
  std::uint32_t check = ~0U;
  for (const char c : text) {
    check ^= static_cast<unsigned char>(c);
    for (int bit = 0; bit < 8; ++bit) check = check >> 1 ^ ((check & 1) != 0 ? 0xEDB88320 : 0);
  }
  return bytes + little_endian(~check) + little_endian(text.size());
}

/// An array of a version 5 MAT-file.
struct MatArray {
  enum Class : std::uint8_t { cell = 1, structure = 2, character = 4, real = 6, opaque = 17 };
  Class kind = real;
  std::size_t rows = 0, columns = 0;
  std::string body;

  static std::string element(int type, const std::string& data) {
    return little_endian(type) + little_endian(data.size()) + data + std::string((8 - data.size() % 8) % 8, '\0');
  }

  [[nodiscard]] std::string named(const std::string& name = "") const {
    const std::string shape = kind == opaque ? "" : element(5, little_endian(rows) + little_endian(columns));
    return element(14, element(6, little_endian(kind, 8)) + shape + element(1, name) + body);
  }
};

inline MatArray mat_numbers(const std::vector<double>& values) {
  const std::string bytes =
      values.empty() ? "" : std::string(reinterpret_cast<const char*>(values.data()), 8 * values.size());
  return {MatArray::real, values.size(), 1, MatArray::element(9, bytes)};
}

/// As Octave saves it: the elements are bytes of UTF-8, column after column.
inline MatArray mat_text(const std::vector<std::string>& rows) {
  std::string bytes;
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    for (const std::string& row : rows) bytes += row[column];
  }
  return {MatArray::character, rows.size(), rows[0].size(), MatArray::element(16, bytes)};
}

inline MatArray mat_string_object() {
  return {MatArray::opaque, 0, 0,
          MatArray::element(1, "MCOS") + MatArray::element(1, "string") + mat_numbers({1}).named()};
}

inline MatArray mat_cells(const std::vector<MatArray>& cells) {
  MatArray array{MatArray::cell, cells.size(), 1};
  for (const MatArray& cell : cells) array.body += cell.named();
  return array;
}

/// `values` holds the fields of one element after another.
inline MatArray mat_structs(const std::vector<std::string>& fields, const std::vector<MatArray>& values) {
  constexpr std::size_t name_bytes = 32;
  std::string names;
  for (const std::string& field : fields) names += field + std::string(name_bytes - field.size(), '\0');
  return {MatArray::structure, 1, values.size() / fields.size(),
          little_endian(0x00040005) + little_endian(name_bytes) + MatArray::element(1, names) + mat_cells(values).body};
}

/// `variables` are what `named` gives, one after another.
inline std::string make_mat(const std::string& variables) {
  std::string header = "MATLAB 5.0 MAT-file";
  header.resize(124, ' ');
  return header + little_endian(0x0100, 2) + "IM" + variables;
}

}  // namespace hunch::test
