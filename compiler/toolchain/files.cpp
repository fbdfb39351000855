#include "compiler/toolchain/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

namespace hunch::build {

Scratch::Scratch(const std::filesystem::path& parent) {
  std::string name = (parent / name_start).string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw FolderFailure(std::generic_category().message(errno));
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::optional<std::string> read_bytes(const std::filesystem::path& file) {
  // Without O_NONBLOCK, a pipe in the file's place would hang.
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return std::nullopt;
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  ssize_t count = 0;
  while ((count = read(descriptor, block.data(), block.size())) > 0) bytes.append(block.data(), count);
  close(descriptor);
  if (count < 0) return std::nullopt;
  return bytes;
}

void append_bytes(const std::filesystem::path& file, std::string_view bytes) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  int cause = descriptor < 0 ? errno : 0;
  while (cause == 0 && !bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno != EINTR) {
      cause = errno;
    }
  }
  if (descriptor >= 0 && close(descriptor) != 0 && cause == 0) cause = errno;
  if (cause != 0) throw FolderFailure(std::generic_category().message(cause));
}

}  // namespace hunch::build
