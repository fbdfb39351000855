#include "runtime/data/output/output_file.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <utility>

#include "runtime/model/error.hpp"
#include "runtime/platform/console.hpp"
#include "runtime/platform/system.hpp"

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
  return fmt::format("{}/.hunch-{}-{}.partial", folder_of(target), process_number(), ++drafts);
}

/// A file beside the output, which is there only while it is locked. Some clusters' file systems have no locks, which
/// is no reason to stop.
class OutputLock {
 public:
  explicit OutputLock(const std::string& target)
      : path_(fmt::format("{}/.hunch-{}.lock", folder_of(target), std::filesystem::path(target).filename().string())) {
    try {
      // The last holder may have taken its file away with it.
      do {
        file_.emplace(path_, OpenFile::Mode::lock);
      } while (file_->lock(true) == OpenFile::Lock::held && !file_->is_at(path_));
    } catch (const std::system_error&) {
      file_.reset();
    }
  }
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;
  ~OutputLock() {
    if (file_) file_->remove_and_close(path_);
  }

 private:
  std::string path_;
  std::optional<OpenFile> file_;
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

template <class Work>
void OutputFile::attempt(Work work) const {
  try {
    work();
  } catch (const std::system_error& failure) {
    const std::error_code cause = failure.code();
    if (cause == std::errc::broken_pipe && is_standard_) end_at_closed_pipe();
    std::string why = cause.message();
    if (cause == std::errc::no_space_on_device) why = fmt::format("the disk is full ({})", why);
    if (cause == std::errc::broken_pipe) why = "the pipe was closed by the program that was reading it";
    if (cause == std::errc::no_such_file_or_directory) why = fmt::format("there is no folder {}", folder_of(path_));
    std::error_code unknown;
    const bool kept = !target_.empty() && std::filesystem::exists(target_, unknown);
    if (kept && this_system == System::windows) why += " (is it open in another program?)";
    throw Error(fmt::format("cannot write {}: {}{}", path_, why, kept ? "; the file is left as it was" : ""));
  }
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)), is_standard_(is_standard_output(path_)) {
  survive_failed_writes();
  attempt([&] {
    if (is_standard_) {
      path_ = "standard output";
      std::fflush(stdout);
      file_ = OpenFile::standard_output();
    } else if (is_ordinary_output(path_)) {
      open_draft();
    } else {
      file_.emplace(path_, OpenFile::Mode::append);
    }
  });
}

OutputFile::~OutputFile() {
  file_.reset();
  std::error_code ignored;
  if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

/// Where it can, the draft has no name until it is whole, so that not even a kill leaves anything behind.
void OutputFile::open_draft() {
  target_ = past_links(path_).string();
  std::error_code problem;
  const std::filesystem::file_status old = std::filesystem::status(target_, problem);
  if (problem && problem != std::errc::no_such_file_or_directory) throw std::system_error(problem);
  if (exists(old) && !may_write(target_)) throw std::system_error(errno, std::generic_category());
  file_ = OpenFile::unnamed_in(folder_of(target_));
  while (!file_) {
    std::string name = fresh_draft_name(target_);
    try {
      file_.emplace(name, OpenFile::Mode::create);
      draft_ = std::move(name);
    } catch (const std::system_error& failure) {
      if (failure.code() != std::errc::file_exists) throw;
    }
  }
  if (exists(old)) file_->permit(old.permissions());
}

void OutputFile::write(std::string_view bytes) {
  attempt([&] { file_->write(bytes); });
}

void OutputFile::commit() {
  attempt([&] {
    if (target_.empty()) return file_->close();
    file_->sync();
    while (draft_.empty()) {
      if (std::string name = fresh_draft_name(target_); file_->give_name(name)) draft_ = std::move(name);
    }
    file_->close();
    if (path_ == output_claim().path) output_claim().lock.emplace(target_);
    std::filesystem::rename(draft_, target_);
    draft_.clear();
  });
}

void claim_output(const std::string& path) { output_claim().path = path; }

void release_output() { output_claim().lock.reset(); }

bool is_ordinary_output(const std::string& path) {
  if (is_standard_output(path) || path == "/dev/stderr" || path.starts_with("/dev/fd/")) return false;
  if (this_system == System::windows && (path == "NUL" || path == "nul")) return false;
  std::error_code unknown;
  const std::filesystem::file_status status = std::filesystem::status(path, unknown);
  return !exists(status) || is_regular_file(status);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace hunch
