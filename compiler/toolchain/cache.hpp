// Built files, kept under a digest of what they were built from. No state of the cache can stop a build or spoil it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace hunch::build {

using FileAction = std::function<void(const std::filesystem::path&)>;

class Cache {
 public:
  /// In HUNCH_CACHE, or else in the user's own cache folder, and of HUNCH_CACHE_MB megabytes.
  Cache();
  Cache(const std::filesystem::path& root, std::uintmax_t limit);

  /// Calls `use` with the file that `make` writes for this recipe, now or at some earlier time. The file may be gone
  /// after that. If either throws FolderFailure, both are tried in a temporary folder.
  void with_file(const std::string& recipe, const FileAction& make, const FileAction& use) const;

  /// Calls `work` with an empty private folder, and with another elsewhere if it throws FolderFailure.
  void with_scratch(const FileAction& work) const;

  struct Contents {
    long files = 0;
    std::uintmax_t bytes = 0;
  };

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::uintmax_t limit() const { return limit_; }
  [[nodiscard]] Contents contents() const;
  /// Why nothing can be kept here; empty if all is well.
  [[nodiscard]] std::string problem() const;
  /// Removes the files that were used longest ago until the rest fit, and what killed builds left behind.
  void trim(std::uintmax_t bytes) const;

 private:
  /// Creates the folder if need be. Throws FolderFailure unless only this user can have written in it.
  void secure() const;
  [[nodiscard]] bool reuse(const std::string& key, const FileAction& use) const;

  std::filesystem::path folder_;
  std::uintmax_t limit_;
};

}  // namespace hunch::build
