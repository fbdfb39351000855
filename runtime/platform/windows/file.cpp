#include "runtime/platform/file.hpp"

#include "runtime/platform/failure.hpp"
#include "runtime/platform/windows/win32.hpp"
// After <windows.h>.
#include <aclapi.h>
#include <fcntl.h>
#include <io.h>
#include <sddl.h>
#include <sys/stat.h>

#include <array>
#include <random>

namespace hunch {
namespace {

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

/// False if the name is taken.
bool make_private_folder(const std::filesystem::path& folder) {
  const std::wstring only_this_user = L"D:P(A;OICI;FA;;;" + user_identifier() + L")";
  SECURITY_ATTRIBUTES attributes{.nLength = sizeof attributes};
  ConvertStringSecurityDescriptorToSecurityDescriptorW(only_this_user.c_str(), SDDL_REVISION_1,
                                                       &attributes.lpSecurityDescriptor, nullptr);
  const Local<void> description(attributes.lpSecurityDescriptor, LocalFree);
  if (description && CreateDirectoryW(folder.c_str(), &attributes) != 0) return true;
  if (GetLastError() != ERROR_ALREADY_EXISTS) throw std::system_error(last_error());
  return false;
}

}  // namespace

OpenFile::OpenFile(const std::filesystem::path& path, Mode mode) {
  constexpr std::array flags{_O_RDONLY, _O_WRONLY | _O_APPEND, _O_RDWR | _O_CREAT | _O_APPEND, _O_RDWR | _O_CREAT,
                             _O_WRONLY | _O_CREAT | _O_EXCL};
  descriptor_ =
      _wopen(path.c_str(), flags.at(static_cast<std::size_t>(mode)) | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
  if (descriptor_ < 0) throw_errno();
}

OpenFile OpenFile::standard_output() {
  const int descriptor = _dup(_fileno(stdout));
  if (descriptor < 0) throw_errno();
  return OpenFile(descriptor);
}

std::optional<OpenFile> OpenFile::unnamed_in(const std::filesystem::path& /*folder*/) { return std::nullopt; }

bool OpenFile::give_name(const std::filesystem::path& /*path*/) const {
  throw std::system_error(std::make_error_code(std::errc::not_supported));
}

void OpenFile::wait_for_room() const {
  // This is how a pipe says that its reader has gone.
  if (_doserrno == ERROR_NO_DATA) errno = EPIPE;
  throw_errno();
}

void OpenFile::resize(std::uint64_t bytes) const {
  if (_chsize_s(descriptor_, static_cast<std::int64_t>(bytes)) != 0) throw_errno();
}

void OpenFile::sync() const {
  if (_commit(descriptor_) != 0) throw_errno();
}

void OpenFile::permit(std::filesystem::perms /*permissions*/) const {}

OpenFile::Lock OpenFile::lock(bool wait) const {
  // Nobody else could read a byte that is locked, so it is one far past the end.
  OVERLAPPED place{};
  place.OffsetHigh = 1U << 30U;
  const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
  if (LockFileEx(handle_of(descriptor_), flags, 0, 1, 0, &place) != 0) return Lock::held;
  return GetLastError() == ERROR_LOCK_VIOLATION ? Lock::busy : Lock::unsupported;
}

// Here a file cannot be removed while anybody has it open.
bool OpenFile::is_at(const std::filesystem::path& /*path*/) const { return true; }

void OpenFile::remove_and_close(const std::filesystem::path& path) {
  _close(std::exchange(descriptor_, -1));
  DeleteFileW(path.c_str());
}

std::FILE* open_to_read(const std::string& path) { return _wfopen(widened(path).c_str(), L"rbN"); }

bool may_write(const std::filesystem::path& file) { return _waccess(file.c_str(), W_OK) == 0; }

std::filesystem::path make_scratch_folder(const std::filesystem::path& start) {
  for (std::random_device random;;) {
    std::filesystem::path folder = start.native() + std::to_wstring(random());
    if (make_private_folder(folder)) return folder;
  }
}

std::string secure_folder(const std::filesystem::path& folder) {
  if (make_private_folder(folder)) return "";
  const DWORD kind = GetFileAttributesW(folder.c_str()) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT);
  if (kind != FILE_ATTRIBUTE_DIRECTORY) return "it is not a folder";
  PSID owner = nullptr;
  void* found = nullptr;
  const DWORD problem = GetNamedSecurityInfoW(folder.c_str(), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner,
                                              nullptr, nullptr, nullptr, &found);
  if (problem != ERROR_SUCCESS) throw std::system_error(static_cast<int>(problem), std::system_category());
  const Local<void> description(found, LocalFree);
  // What a user makes "as administrator" belongs to the administrators.
  const bool is_ours = owner != nullptr && (identifier_as_text(owner) == user_identifier() ||
                                            IsWellKnownSid(owner, WinBuiltinAdministratorsSid) != 0);
  return is_ours ? "" : "it belongs to another user";
}

void attach_ending(const std::filesystem::path& file, std::string_view ending) {
  OpenFile opened(file, OpenFile::Mode::append);
  opened.write(ending);
  opened.close();
}

std::string read_with_ending(const std::filesystem::path& file) {
  return OpenFile(file, OpenFile::Mode::read).read_rest();
}

}  // namespace hunch
