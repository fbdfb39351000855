#include "compiler/toolchain/cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <thread>
#include <vector>

#include "compiler/toolchain/files.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/file.hpp"
#include "runtime/platform/hash.hpp"
#include "runtime/platform/system.hpp"

namespace hunch::build {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::size_t digest_size = 32;

fs::path cache_root() {
  if (const fs::path chosen = environment_variable("HUNCH_CACHE"); !chosen.empty()) return fs::absolute(chosen);
  if (const fs::path all = folder_for_caches(); !all.empty()) return all / "hunch";
  return temporary_folders().front() / fmt::format("hunch-cache-{}", user_number());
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
  explicit BuildLock(fs::path path) : path_(std::move(path)) {
    try {
      file_.emplace(path_, OpenFile::Mode::lock);
    } catch (const std::system_error&) {
      return;
    }
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (file_->lock(false) == OpenFile::Lock::busy && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(10ms);
    }
  }
  BuildLock(const BuildLock&) = delete;
  BuildLock& operator=(const BuildLock&) = delete;
  ~BuildLock() {
    if (file_) file_->remove_and_close(path_);
  }

 private:
  fs::path path_;
  std::optional<OpenFile> file_;
};

/// Is attached to every kept file.
std::string seal(const std::string& key, std::string_view bytes) { return hash_of_bytes(key + hash_of_bytes(bytes)); }

bool is_sealed(const std::string& key, const fs::path& file) {
  std::string whole;
  try {
    whole = read_with_ending(file);
  } catch (const std::system_error&) {
    return false;
  }
  const std::string_view bytes = whole;
  return bytes.size() > digest_size && bytes.ends_with(seal(key, bytes.substr(0, bytes.size() - digest_size)));
}

/// Never replaces a sealed file: a process on another machine may have it loaded, and NFS would not keep it for them.
void keep(const fs::path& draft, const std::string& key, const fs::path& file) {
  std::error_code problem;
  fs::permissions(draft, fs::perms::owner_all, problem);
  // On Windows, no name of a library can be removed once it is loaded, and so the draft's folder would stay.
  if (this_system != System::windows) {
    fs::create_hard_link(draft, file, problem);
    if (!problem) return;
  }
  if (is_sealed(key, file)) return;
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
    : folder_(root / fmt::format("builds-v1-{}", user_number())), limit_(limit) {}

void Cache::secure() const {
  std::error_code problem;
  fs::create_directories(folder_.parent_path(), problem);
  std::string doubt;
  try {
    doubt = secure_folder(folder_);
  } catch (const std::system_error& failure) {
    doubt = (problem ? problem : failure.code()).message();
  }
  if (!doubt.empty()) throw FolderFailure(doubt);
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
    if (!is_sealed(key, file)) return false;
    std::error_code ignored;
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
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
  for (const fs::path& parent : temporary_folders()) {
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
    blaming_the_folder([&] { attach_ending(draft, seal(key, read_bytes(draft).value_or(""))); });
    keep(draft, key, folder_ / key);
    // Windows cannot remove a library that is loaded, so the draft is used only if it could not be kept.
    if (!reuse(key, use)) use(fs::exists(draft) ? draft : folder_ / key);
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
