#include "runtime/platform/system.hpp"

#include "runtime/platform/windows/win32.hpp"
// After <windows.h>.
#include <sddl.h>

#include <array>

namespace hunch {
namespace {

/// Of a path, and of a variable.
constexpr DWORD longest_text = 32768;

}  // namespace

std::wstring identifier_as_text(PSID identifier) {
  wchar_t* text = nullptr;
  if (ConvertSidToStringSidW(identifier, &text) == 0) throw std::system_error(last_error());
  return Local<wchar_t>(text, LocalFree).get();
}

std::wstring user_identifier() {
  HANDLE token = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) == 0) throw std::system_error(last_error());
  const Handle owned(token);
  struct {
    TOKEN_USER head;
    std::array<char, SECURITY_MAX_SID_SIZE> room;
  } user{};
  DWORD size = 0;
  if (GetTokenInformation(token, TokenUser, &user, sizeof user, &size) == 0) throw std::system_error(last_error());
  return identifier_as_text(user.head.User.Sid);
}

std::string environment_variable(const char* name) {
  std::wstring value(longest_text, L'\0');
  value.resize(GetEnvironmentVariableW(widened(name).c_str(), value.data(), longest_text));
  return narrowed(value);
}

std::uint32_t process_number() { return GetCurrentProcessId(); }

std::uint32_t user_number() {
  const std::wstring identifier = user_identifier();
  return std::stoul(identifier.substr(identifier.rfind(L'-') + 1));
}

std::filesystem::path folder_for_caches() { return environment_variable("LOCALAPPDATA"); }

std::vector<std::filesystem::path> temporary_folders() {
  std::wstring folder(longest_text, L'\0');
  folder.resize(GetTempPathW(longest_text, folder.data()));
  return {std::filesystem::path(folder).parent_path()};
}

std::filesystem::path own_binary() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<const wchar_t*>(&own_binary), &module);
  std::wstring name(longest_text, L'\0');
  name.resize(GetModuleFileNameW(module, name.data(), longest_text));
  return name;
}

}  // namespace hunch
