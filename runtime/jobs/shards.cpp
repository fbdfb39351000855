#include "runtime/jobs/shards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <utility>
#include <vector>

#include "runtime/model/error.hpp"

namespace hunch {
namespace {

/// Reads a row with its line end; a quoted cell may span lines.
bool read_part_row(std::istream& file, std::string& row) {
  row.clear();
  bool quoted = false;
  for (std::string line; std::getline(file, line);) {
    row += line + '\n';
    quoted = quoted != (std::ranges::count(line, '"') % 2 == 1);
    if (!quoted) break;
  }
  return !row.empty();
}

/// The first cells of a row, with the separator after them.
std::string leading_cells(const std::string& row, char separator, int cells) {
  bool quoted = false;
  std::size_t end = 0;
  for (; end < row.size() && cells > 0; ++end) {
    if (row[end] == '"') quoted = !quoted;
    if (row[end] == separator && !quoted) --cells;
  }
  return row.substr(0, end);
}

/// A part is open only while it is read, as there may be more parts than a process can have files.
class Part {
 public:
  explicit Part(const std::string& path) : path_(&path) {}

  /// Takes rows for as long as `take` accepts them.
  void read_while(const std::function<bool(const std::string&)>& take) {
    std::ifstream file(std::filesystem::path{*path_}, std::ios::binary);
    file.seekg(position_);
    if (!file) throw Error(fmt::format("cannot read {}", *path_));
    for (std::string row; read_part_row(file, row) && take(row);) position_ += std::ssize(row);
    if (file.bad()) throw Error(fmt::format("cannot read {}", *path_));
  }

  /// The next row, which is left to be read; empty at the end.
  std::string peek() {
    std::string next;
    read_while([&](const std::string& row) {
      next = row;
      return false;
    });
    return next;
  }

  std::string take_row() {
    std::string row = peek();
    position_ += std::ssize(row);
    return row;
  }

  [[noreturn]] void refuse(const Part& first) const {
    throw Error(fmt::format("{} does not have the columns and models of {}", *path_, *first.path_));
  }

 private:
  const std::string* path_;
  std::streamoff position_ = 0;
};

}  // namespace

std::optional<char> separator_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (extension == ".csv") return ',';
  if (extension == ".tsv") return '\t';
  return std::nullopt;
}

void join_parts(std::span<const std::string> paths, char separator, int key_cells,
                const std::function<void(std::string_view)>& write) {
  constexpr std::size_t block_bytes = std::size_t{1} << 20;
  std::vector<Part> parts(paths.begin(), paths.end());
  std::string block = parts.front().peek();
  for (Part& part : parts) {
    if (part.take_row() != block) part.refuse(parts.front());
  }
  for (std::string next; !(next = parts.front().peek()).empty();) {
    const std::string key = leading_cells(next, separator, key_cells);
    for (Part& part : parts) {
      part.read_while([&](const std::string& row) {
        if (!row.starts_with(key)) return false;
        block += row;
        if (block.size() >= block_bytes) write(std::exchange(block, {}));
        return true;
      });
    }
  }
  for (Part& part : parts) {
    if (!part.peek().empty()) part.refuse(parts.front());
  }
  write(block);
}

}  // namespace hunch
