#include "runtime/platform/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "runtime/platform/failure.hpp"

#ifdef __APPLE__
// Of <sys/xattr.h>, which the cross-compiler lacks.
extern "C" {
int setxattr(const char* path, const char* name, const void* value, size_t size, std::uint32_t position, int options);
ssize_t getxattr(const char* path, const char* name, void* value, size_t size, std::uint32_t position, int options);
}
#endif

namespace hunch {

OpenFile::OpenFile(const std::filesystem::path& path, Mode mode) {
  constexpr std::array flags{O_RDONLY | O_NONBLOCK, O_WRONLY | O_APPEND, O_RDWR | O_CREAT | O_APPEND,
                             O_RDWR | O_CREAT | O_NOFOLLOW, O_WRONLY | O_CREAT | O_EXCL};
  descriptor_ = open(path.c_str(), flags.at(static_cast<std::size_t>(mode)) | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw_errno();
}

OpenFile OpenFile::standard_output() {
  const int descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) throw_errno();
  return OpenFile(descriptor);
}

std::optional<OpenFile> OpenFile::unnamed_in([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) != 0) return std::nullopt;
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor >= 0) return OpenFile(descriptor);
#endif
  return std::nullopt;
}

bool OpenFile::give_name(const std::filesystem::path& path) const {
  const std::string handle = "/proc/self/fd/" + std::to_string(descriptor_);
  if (linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
  if (errno != EEXIST) throw_errno();
  return false;
}

void OpenFile::wait_for_room() const {
  if (errno != EAGAIN) throw_errno();
  pollfd ready{.fd = descriptor_, .events = POLLOUT, .revents = 0};
  poll(&ready, 1, -1);
}

void OpenFile::resize(std::uint64_t bytes) const {
  if (ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) throw_errno();
}

void OpenFile::sync() const {
  if (fsync(descriptor_) != 0 && errno != EINVAL && errno != ENOTSUP) throw_errno();
}

void OpenFile::permit(std::filesystem::perms permissions) const {
  fchmod(descriptor_, static_cast<mode_t>(permissions & std::filesystem::perms::all));
}

OpenFile::Lock OpenFile::lock(bool wait) const {
  if (flock(descriptor_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0) return Lock::held;
  return errno == EWOULDBLOCK ? Lock::busy : Lock::unsupported;
}

bool OpenFile::is_at(const std::filesystem::path& path) const {
  struct stat held {};
  struct stat named {};
  if (fstat(descriptor_, &held) != 0) throw_errno();
  return stat(path.c_str(), &named) == 0 && named.st_ino == held.st_ino;
}

void OpenFile::remove_and_close(const std::filesystem::path& path) {
  unlink(path.c_str());
  ::close(std::exchange(descriptor_, -1));
}

std::FILE* open_to_read(const std::string& path) { return std::fopen(path.c_str(), "rb"); }

bool may_write(const std::filesystem::path& file) { return access(file.c_str(), W_OK) == 0; }

std::filesystem::path make_scratch_folder(const std::filesystem::path& start) {
  std::string name = start.string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw_errno();
  return name;
}

std::string secure_folder(const std::filesystem::path& folder) {
  struct stat status {};
  if ((mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) || lstat(folder.c_str(), &status) != 0) throw_errno();
  if (!S_ISDIR(status.st_mode)) return "it is not a folder";
  if (status.st_uid != geteuid()) return "it belongs to another user";
  return (status.st_mode & (S_IWGRP | S_IWOTH)) != 0 ? "other users can write to it" : "";
}

void attach_ending(const std::filesystem::path& file, std::string_view ending) {
#ifdef __APPLE__
  if (setxattr(file.c_str(), "hunch.ending", ending.data(), ending.size(), 0, 0) != 0) throw_errno();
#else
  OpenFile opened(file, OpenFile::Mode::append);
  opened.write(ending);
  opened.close();
#endif
}

std::string read_with_ending(const std::filesystem::path& file) {
  std::string bytes = OpenFile(file, OpenFile::Mode::read).read_rest();
#ifdef __APPLE__
  std::array<char, 256> ending{};
  bytes.append(ending.data(),
               std::max<ssize_t>(0, getxattr(file.c_str(), "hunch.ending", ending.data(), ending.size(), 0, 0)));
#endif
  return bytes;
}

}  // namespace hunch
