#include "compiler/toolchain/files.hpp"

#include <fmt/format.h>

#include "runtime/platform/file.hpp"

namespace hunch::build {

Scratch::Scratch(const std::filesystem::path& parent) {
  blaming_the_folder([&] { path_ = make_scratch_folder(parent / name_start); });
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::optional<std::string> read_bytes(const std::filesystem::path& file) {
  try {
    return OpenFile(file, OpenFile::Mode::read).read_rest();
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

void append_bytes(const std::filesystem::path& file, std::string_view bytes) {
  blaming_the_folder([&] {
    OpenFile opened(file, OpenFile::Mode::update);
    opened.write(bytes);
    opened.close();
  });
}

}  // namespace hunch::build
