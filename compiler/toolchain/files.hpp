// The small files and folders that a build works with.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace hunch::build {

/// A folder is full, read-only or will not run code, so that another may do better. The text says which.
struct FolderFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class Work>
void blaming_the_folder(Work work) {
  try {
    work();
  } catch (const std::system_error& failure) {
    throw FolderFailure(failure.code().message());
  }
}

/// A new private folder, which goes with all that is in it.
class Scratch {
 public:
  /// Throws FolderFailure.
  explicit Scratch(const std::filesystem::path& parent);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  static constexpr std::string_view name_start = "hunch-build-";

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::optional<std::string> read_bytes(const std::filesystem::path& file);

/// Creates the file if need be. Throws FolderFailure.
void append_bytes(const std::filesystem::path& file, std::string_view bytes);

}  // namespace hunch::build
