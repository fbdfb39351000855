#include "runtime/platform/file.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "runtime/platform/failure.hpp"

namespace hunch {

OpenFile& OpenFile::operator=(OpenFile&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

OpenFile::~OpenFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OpenFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw_errno();
}

std::string OpenFile::read_rest() const {
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  while (const auto count = ::read(descriptor_, block.data(), block.size())) {
    if (count < 0 && errno != EINTR) throw_errno();
    if (count > 0) bytes.append(block.data(), count);
  }
  return bytes;
}

void OpenFile::write(std::string_view bytes) const {
  constexpr std::size_t most_at_once = std::size_t{1} << 30U;  // Windows and macOS count them in an int.
  while (!bytes.empty()) {
    const auto count = ::write(descriptor_, bytes.data(), std::min(bytes.size(), most_at_once));
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno != EINTR) {
      wait_for_room();
    }
  }
}

}  // namespace hunch
