#include "runtime/data/table/input_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>

#include "runtime/data/formats/gzip.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/file.hpp"

namespace hunch {
namespace {

struct ForeignFormat {
  std::string_view signature, advice;
};

constexpr std::string_view r_workspace_advice =
    "one of R's data files; in R, load() it and then write.csv(FRAME, 'data.csv', row.names = FALSE)";
constexpr std::string_view r_object_advice =
    "one of R's data files; in R, write.csv(readRDS('FILE'), 'data.csv', row.names = FALSE)";
constexpr std::string_view packed_advice =
    "compressed with bzip2 or xz; unpack it or, if it is one of R's data files, load it in R and then "
    "write.csv(FRAME, 'data.csv', row.names = FALSE)";

constexpr std::array foreign_formats{
    ForeignFormat{"\xD0\xCF\x11\xE0",
                  "an .xls, E-DataAid or password-protected file; save it as .xlsx or CSV, as by "
                  "soffice --convert-to xlsx FILE"},
    ForeignFormat{"RDX2\nX\n", r_workspace_advice},
    ForeignFormat{"RDX3\nX\n", r_workspace_advice},
    ForeignFormat{"RDA2\nA\n", r_workspace_advice},
    ForeignFormat{"RDA3\nA\n", r_workspace_advice},
    ForeignFormat{{"X\n\0\0\0\2", 6}, r_object_advice},
    ForeignFormat{{"X\n\0\0\0\3", 6}, r_object_advice},
    ForeignFormat{"BZh91AY&SY", packed_advice},
    ForeignFormat{"\3757zXZ", packed_advice},
    ForeignFormat{"\x89HDF", "an HDF5 file; save the table as CSV"},
    ForeignFormat{"PAR1\x15", "a Parquet file; in Python, pandas.read_parquet('FILE').to_csv('data.csv', index=False)"},
    ForeignFormat{"$FL2", "an SPSS file; save the table as CSV"},
    ForeignFormat{"%PDF", "a PDF document; save the table as CSV"},
    ForeignFormat{"{\\rtf", "rich text; save it as plain text"},
    ForeignFormat{"<?xml", "XML; save the table as CSV"},
    ForeignFormat{"<!DOCTYPE", "a web page; download the table itself"},
    ForeignFormat{"<html", "a web page; download the table itself"},
    ForeignFormat{"# Created by Octave", "in Octave's text format; save it with save -v7"},
    ForeignFormat{"*** Header Start ***", "an E-Prime log; export it from E-DataAid as text"},
    ForeignFormat{"version https://git-lfs", "a Git LFS pointer; fetch the file itself with git lfs pull"},
};

const ForeignFormat* foreign_format_of(std::string_view bytes) {
  const auto found = std::find_if(foreign_formats.begin(), foreign_formats.end(),
                                  [&](const ForeignFormat& format) { return bytes.starts_with(format.signature); });
  return found == foreign_formats.end() ? nullptr : &*found;
}

bool starts_like_json(std::string_view head) {
  while (is_comment_line(head)) head.remove_prefix(std::min(head.find('\n'), head.size() - 1) + 1);
  const std::size_t first = head.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == std::string_view::npos || (head[first] != '{' && head[first] != '[')) return false;
  const std::size_t second = head.find_first_not_of(" \t\r\n", first + 1);
  return second == std::string_view::npos || std::string_view("\"{[]}").find(head[second]) != std::string_view::npos;
}

[[noreturn]] void refuse_reading(const std::string& name, std::string_view cause) {
  throw Error(fmt::format("cannot read {}: {}", name, cause));
}

}  // namespace

FileKind kind_of_file(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 1000);
  if (head.starts_with("PK\x03\x04")) return FileKind::zip;
  if (head.starts_with("\x1F\x8B")) return FileKind::gzip;
  if (head.starts_with("\x93NUMPY")) return FileKind::numpy;
  if (head.starts_with("MATLAB") && head.size() >= 128 &&
      (head.substr(126, 2) == "IM" || head.substr(126, 2) == "MI")) {
    return FileKind::matlab;
  }
  if (foreign_format_of(head) != nullptr) return FileKind::other;
  if (starts_like_json(head)) return FileKind::json;
  // Text may be padded with zeros, but has next to no other control characters.
  const auto is_control = [](char c) { return c > 0 && c < '\t'; };
  const bool binary = std::count_if(head.begin(), head.end(), is_control) > 3 || head.starts_with('\0');
  return binary && !is_wide_text(head) ? FileKind::other : FileKind::text;
}

bool is_foreign_file(std::string_view bytes) { return foreign_format_of(bytes) != nullptr; }

std::string describe_foreign_file(std::string_view bytes) {
  const ForeignFormat* format = foreign_format_of(bytes);
  return format != nullptr ? fmt::format("it is {}", format->advice)
                           : "it is not a text table, an .xlsx workbook, a .mat file (version 5 or later) or JSON";
}

std::string read_file_bytes(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : path;
  std::error_code unknown;
  if (path != "-" && std::filesystem::is_directory(path, unknown)) {
    refuse_reading(name, "it is a folder; name the files in it, as in folder/*.csv");
  }
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(path == "-" ? stdin : open_to_read(path), close);
  if (!file) refuse_reading(name, std::strerror(errno));
  const std::string_view too_large = "it is larger than the limit of 4 GB; divide it into several files";
  const std::uintmax_t stored = std::filesystem::file_size(path == "-" ? "/dev/stdin" : path, unknown);
  const std::size_t size = unknown ? 0 : stored;
  if (size > data_limit::file_bytes) refuse_reading(name, too_large);

  std::string bytes;
  bytes.reserve(size + 1);
  std::array<char, 65536> chunk{};
  std::size_t line_start = 0;
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    const std::string_view fresh(chunk.data(), count);
    if (fresh.find('\n') != std::string_view::npos || fresh.find('\r') != std::string_view::npos) {
      line_start = bytes.size() + count;
    }
    bytes += fresh;
    if (bytes.starts_with("\x1F\x8B") && std::max(size, bytes.size()) > data_limit::gzip_bytes) refuse_large_gzip(name);
    if (bytes.size() > data_limit::file_bytes) refuse_reading(name, too_large);
    if (bytes.size() - line_start <= 2 * data_limit::line_bytes) continue;
    const FileKind kind = kind_of_file(bytes);
    if (kind == FileKind::text) refuse_reading(name, "it has a line longer than the limit of 16 MB");
    if (kind == FileKind::other) refuse_reading(name, describe_foreign_file(bytes));
    line_start = bytes.size();
  }
  if (std::ferror(file.get()) != 0) refuse_reading(name, std::strerror(errno));
  return bytes;
}

std::string file_stem(const std::string& path) {
  const std::filesystem::path name(path);
  return (name.extension() == ".gz" ? name.stem() : name).stem().string();
}

std::string hash_of_file(const std::string& path) {
  std::ifstream file(std::filesystem::path{path}, std::ios::binary);
  std::string hash = hash_of_stream(file);
  if (!file.eof()) refuse_reading(path, std::strerror(errno));
  return hash;
}

}  // namespace hunch
