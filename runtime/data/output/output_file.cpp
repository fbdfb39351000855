#include "runtime/data/output/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <optional>
#include <utility>

#include "runtime/model/error.hpp"

namespace hunch {
namespace {

bool is_standard_output(const std::string& path) { return path.empty() || path == "-" || path == "/dev/stdout"; }

/// The file that a chain of links ends in, which need not exist yet.
std::filesystem::path past_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code unreadable;
  for (int i = 0; i < most_links && std::filesystem::is_symlink(path, unreadable); ++i) {
    path = path.parent_path() / std::filesystem::read_symlink(path, unreadable);
  }
  return path;
}

std::string folder_of(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  return folder.empty() ? "." : folder.string();
}

std::string fresh_draft_name(const std::string& target) {
  static std::atomic<int> drafts = 0;
  return fmt::format("{}/.hunch-{}-{}.partial", folder_of(target), getpid(), ++drafts);
}

/// A file beside the output, which is there only while it is locked. Some clusters' file systems have no locks, which
/// is no reason to stop.
class OutputLock {
 public:
  explicit OutputLock(const std::string& target)
      : path_(fmt::format("{}/.hunch-{}.lock", folder_of(target), std::filesystem::path(target).filename().string())) {
    while ((descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666)) >= 0) {
      struct stat held {};
      struct stat named {};
      if (flock(descriptor_, LOCK_EX) != 0 || fstat(descriptor_, &held) != 0) return;
      // The last holder took its file away with it.
      if (stat(path_.c_str(), &named) == 0 && named.st_ino == held.st_ino) return;
      close(descriptor_);
    }
  }
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;
  ~OutputLock() {
    if (descriptor_ < 0) return;
    unlink(path_.c_str());
    close(descriptor_);
  }

 private:
  std::string path_;
  int descriptor_ = -1;
};

struct OutputClaim {
  std::string path;
  std::optional<OutputLock> lock;
};

OutputClaim& output_claim() {
  static OutputClaim claim;
  return claim;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), is_standard_(is_standard_output(path_)) {
  // Left alone, these end the program with no word of the cause.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (is_standard_) {
    path_ = "standard output";
    std::fflush(stdout);
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (is_ordinary_output(path_)) {
    open_draft();
  } else {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  }
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

/// Where it can, the draft has no name until it is whole, so that not even a kill leaves anything behind.
void OutputFile::open_draft() {
  target_ = past_links(path_).string();
  struct stat old {};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  if (replaces ? access(target_.c_str(), W_OK) != 0 : errno != ENOENT) fail(errno);
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
#endif
  while (descriptor_ < 0) {
    std::string name = fresh_draft_name(target_);
    descriptor_ = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) draft_ = std::move(name);
    if (descriptor_ < 0 && errno != EEXIST) fail(errno);
  }
  if (replaces) fchmod(descriptor_, old.st_mode & 0777);
}

void OutputFile::name_draft() {
  const std::string handle = fmt::format("/proc/self/fd/{}", descriptor_);
  while (draft_.empty()) {
    std::string name = fresh_draft_name(target_);
    if (linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) {
      draft_ = std::move(name);
    } else if (errno != EEXIST) {
      fail(errno);
    }
  }
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd ready{.fd = descriptor_, .events = POLLOUT, .revents = 0};
      poll(&ready, 1, -1);
    } else if (errno == EPIPE && is_standard_) {
      // The reader has all that it wants, as `head` does, so this ends as other filters do.
      std::signal(SIGPIPE, SIG_DFL);
      std::raise(SIGPIPE);
      fail(EPIPE);
    } else if (errno != EINTR) {
      fail(errno);
    }
  }
}

void OutputFile::commit() {
  if (!target_.empty()) {
    if (fsync(descriptor_) != 0 && errno != EINVAL && errno != ENOTSUP) fail(errno);
    name_draft();
  }
  if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (!target_.empty() && path_ == output_claim().path) output_claim().lock.emplace(target_);
  if (!target_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail(errno);
  draft_.clear();
}

void OutputFile::fail(int cause) const {
  std::string why = std::strerror(cause);
  if (cause == ENOSPC) why = fmt::format("the disk is full ({})", why);
  if (cause == EPIPE) why = "the pipe was closed by the program that was reading it";
  if (cause == ENOENT) why = fmt::format("there is no folder {}", folder_of(path_));
  const bool kept = !target_.empty() && access(target_.c_str(), F_OK) == 0;
  throw Error(fmt::format("cannot write {}: {}{}", path_, why, kept ? "; the file is left as it was" : ""));
}

void claim_output(const std::string& path) { output_claim().path = path; }

void release_output() { output_claim().lock.reset(); }

bool is_ordinary_output(const std::string& path) {
  if (is_standard_output(path) || path == "/dev/stderr" || path.starts_with("/dev/fd/")) return false;
  struct stat status {};
  return stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace hunch
