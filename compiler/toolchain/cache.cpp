#include "compiler/toolchain/cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <thread>
#include <vector>

#include "compiler/toolchain/files.hpp"
#include "compiler/toolchain/installation.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/hash.hpp"

namespace hunch::build {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::size_t digest_size = 32;

fs::path cache_root() {
  if (const fs::path chosen = environment_variable("HUNCH_CACHE"); !chosen.empty()) return fs::absolute(chosen);
  if (const fs::path all = environment_variable("XDG_CACHE_HOME"); all.is_absolute()) return all / "hunch";
  if (const fs::path home = environment_variable("HOME"); home.is_absolute()) return home / ".cache/hunch";
  return fmt::format("/tmp/hunch-cache-{}", geteuid());
}

std::uintmax_t cache_limit() {
  const std::string text = environment_variable("HUNCH_CACHE_MB");
  std::uint32_t megabytes = 256;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), megabytes);
  if (!text.empty() && (problem != std::errc{} || *end != '\0')) {
    throw UsageError(fmt::format("HUNCH_CACHE_MB is a whole number of megabytes, not '{}'", text));
  }
  return std::uintmax_t{megabytes} * 1'000'000;
}

/// Saves processes that want the same file from each building it. Nothing else depends on it: where locks do not
/// work, or the holder has been stopped, each builds its own.
class BuildLock {
 public:
  explicit BuildLock(fs::path file)
      : file_(std::move(file)), descriptor_(open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      if (std::chrono::steady_clock::now() > deadline) break;
      std::this_thread::sleep_for(10ms);
    }
  }
  BuildLock(const BuildLock&) = delete;
  BuildLock& operator=(const BuildLock&) = delete;
  ~BuildLock() {
    if (descriptor_ < 0) return;
    unlink(file_.c_str());
    close(descriptor_);
  }

 private:
  fs::path file_;
  int descriptor_;
};

/// Ends every kept file. Loaders and linkers ignore it.
std::string seal(const std::string& key, std::string_view bytes) { return hash_of_bytes(key + hash_of_bytes(bytes)); }

bool is_sealed(const std::string& key, std::string_view bytes) {
  return bytes.size() > digest_size && bytes.ends_with(seal(key, bytes.substr(0, bytes.size() - digest_size)));
}

/// Never replaces a sealed file: a process on another machine may have it loaded, and NFS would not keep it for them.
void keep(const fs::path& draft, const std::string& key, const fs::path& file) {
  std::error_code problem;
  fs::permissions(draft, fs::perms::owner_all, problem);
  fs::create_hard_link(draft, file, problem);
  if (!problem || is_sealed(key, read_bytes(file).value_or(""))) return;
  if (fs::is_directory(file, problem)) fs::remove_all(file, problem);
  fs::rename(draft, file, problem);
}

struct CachedFile {
  fs::path path;
  fs::file_time_type used;
  std::uintmax_t bytes = 0;
  bool finished = false;  ///< And not a lock or a build's folder.
};

/// Newest first. Other processes may be adding and removing files all the while.
std::vector<CachedFile> list_cache(const fs::path& folder) {
  std::vector<CachedFile> files;
  std::error_code problem;
  for (fs::directory_iterator item(folder, problem), end; item != end; item.increment(problem)) {
    CachedFile file{item->path(), item->last_write_time(problem)};
    if (problem) continue;
    file.finished = file.path.filename().string().size() == digest_size;
    file.bytes = item->file_size(problem);
    if (problem) file.bytes = 0;
    files.push_back(std::move(file));
  }
  std::ranges::sort(files, std::greater{}, &CachedFile::used);
  return files;
}

void warn_of_cache(const fs::path& folder, const std::string& problem) {
  static std::atomic<bool> warned = false;
  if (warned.exchange(true)) return;
  std::fputs(fmt::format("warning: compiled models cannot be kept in '{}' ({}); set HUNCH_CACHE to another folder\n",
                         folder.string(), problem)
                 .c_str(),
             stderr);
}

}  // namespace

Cache::Cache() : Cache(cache_root(), cache_limit()) {}

// The files have a folder to themselves, so that clearing it never touches what else is in HUNCH_CACHE. Its name has
// the version of their format, and the user, since people share HUNCH_CACHE and sudo keeps HOME.
Cache::Cache(const fs::path& root, std::uintmax_t limit)
    : folder_(root / fmt::format("builds-v1-{}", geteuid())), limit_(limit) {}

void Cache::secure() const {
  std::error_code problem;
  fs::create_directories(folder_.parent_path(), problem);
  struct stat status {};
  if ((mkdir(folder_.c_str(), S_IRWXU) != 0 && errno != EEXIST) || lstat(folder_.c_str(), &status) != 0) {
    throw FolderFailure(problem ? problem.message() : std::generic_category().message(errno));
  }
  if (!S_ISDIR(status.st_mode)) throw FolderFailure("it is not a folder");
  if (status.st_uid != geteuid()) throw FolderFailure("it belongs to another user");
  if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) throw FolderFailure("other users can write to it");
}

std::string Cache::problem() const {
  try {
    secure();
    append_bytes(Scratch(folder_).path() / "probe", std::string(1U << 16U, ' '));
    return "";
  } catch (const FolderFailure& failure) {
    return failure.what();
  }
}

bool Cache::reuse(const std::string& key, const FileAction& use) const {
  try {
    secure();
    const fs::path file = folder_ / key;
    if (!is_sealed(key, read_bytes(file).value_or(""))) return false;
    utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
    use(file);
    return true;
  } catch (const FolderFailure&) {
    return false;
  }
}

void Cache::with_scratch(const FileAction& work) const {
  std::string failures;
  try {
    secure();
    return work(Scratch(folder_).path());
  } catch (const FolderFailure& failure) {
    warn_of_cache(folder_, failure.what());
    failures = fmt::format("\n  {}: {}", folder_.string(), failure.what());
  }
  for (const fs::path parent : {environment_variable("TMPDIR"), std::string("/tmp"), std::string("/var/tmp")}) {
    try {
      if (parent.is_absolute()) return work(Scratch(parent).path());
    } catch (const FolderFailure& failure) {
      failures += fmt::format("\n  {}: {}", parent.string(), failure.what());
    }
  }
  throw Error(fmt::format("there is no folder in which to build a model{}\n  hint: set HUNCH_CACHE to one", failures));
}

void Cache::with_file(const std::string& recipe, const FileAction& make, const FileAction& use) const {
  const std::string key = hash_of_bytes(recipe);
  if (reuse(key, use)) return;
  with_scratch([&](const fs::path& scratch) {
    const fs::path draft = scratch / "built";
    if (scratch.parent_path() != folder_) {
      make(draft);
      return use(draft);
    }
    const BuildLock lock(folder_ / (key + ".lock"));
    if (reuse(key, use)) return;
    make(draft);
    append_bytes(draft, seal(key, read_bytes(draft).value_or("")));
    use(draft);
    keep(draft, key, folder_ / key);
    trim(limit_);
  });
}

Cache::Contents Cache::contents() const {
  Contents contents;
  for (const CachedFile& file : list_cache(folder_)) {
    contents.files += file.finished ? 1 : 0;
    contents.bytes += file.bytes;
  }
  return contents;
}

void Cache::trim(std::uintmax_t bytes) const {
  std::error_code ignored;
  if (fs::is_symlink(folder_, ignored)) return;
  const auto abandoned = fs::file_time_type::clock::now() - 6h;
  std::uintmax_t total = 0;
  for (const CachedFile& file : list_cache(folder_)) {
    total += file.bytes;
    if (file.finished ? total >= bytes : file.used < abandoned) fs::remove_all(file.path, ignored);
  }
}

}  // namespace hunch::build
