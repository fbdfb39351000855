// Open files, unbuffered and binary. Every failure is a std::system_error.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace hunch {

/// No program that this one starts inherits it.
class OpenFile {
 public:
  enum class Mode : std::uint8_t {
    read,    ///< A pipe is not waited for.
    append,  ///< To a file, a device or a pipe that exists.
    update,  ///< Reads from the start and writes at the end, and makes the file if need be.
    lock,    ///< The same, but never through a link.
    create,  ///< Fails if it exists.
  };
  enum class Lock : std::uint8_t { held, busy, unsupported };

  OpenFile(const std::filesystem::path& path, Mode mode);
  OpenFile(OpenFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  OpenFile& operator=(OpenFile&& other) noexcept;
  ~OpenFile();

  [[nodiscard]] static OpenFile standard_output();
  /// A file that vanishes unless it is given a name, where the system has such files.
  [[nodiscard]] static std::optional<OpenFile> unnamed_in(const std::filesystem::path& folder);
  /// False if the name is taken.
  [[nodiscard]] bool give_name(const std::filesystem::path& path) const;

  [[nodiscard]] std::string read_rest() const;
  void write(std::string_view bytes) const;
  void resize(std::uint64_t bytes) const;
  /// Waits until it is on the disk.
  void sync() const;
  /// As far as the file system allows.
  void permit(std::filesystem::perms permissions) const;
  void close();

  /// Keeps other processes and threads from locking it, until it is closed.
  [[nodiscard]] Lock lock(bool wait) const;
  /// False if it has been removed since it was opened.
  [[nodiscard]] bool is_at(const std::filesystem::path& path) const;
  /// Never fails, and never takes the file from under another who has come to hold its lock.
  void remove_and_close(const std::filesystem::path& path);

 private:
  explicit OpenFile(int descriptor) : descriptor_(descriptor) {}
  void wait_for_room() const;

  int descriptor_ = -1;
};

/// As fopen(path, "rb"), for a name in UTF-8.
[[nodiscard]] std::FILE* open_to_read(const std::string& path);
[[nodiscard]] bool may_write(const std::filesystem::path& file);

/// A new folder that only this user can enter, whose name starts with `start`.
[[nodiscard]] std::filesystem::path make_scratch_folder(const std::filesystem::path& start);
/// Makes the folder if need be. Says why not only this user can have written in it; empty if all is well.
[[nodiscard]] std::string secure_folder(const std::filesystem::path& folder);

/// Attaches a text to a library or an object file so that it still loads: at its end or, on macOS, where a signature
/// has to end it, as an attribute.
void attach_ending(const std::filesystem::path& file, std::string_view ending);
/// The file's bytes, and then what was attached.
[[nodiscard]] std::string read_with_ending(const std::filesystem::path& file);

}  // namespace hunch
