// Windows's own interfaces. hunch's text is UTF-8, and theirs UTF-16; MinGW's std::filesystem::path converts the same
// way.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace hunch {

inline std::wstring widened(std::string_view text) {
  const auto size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

inline std::string narrowed(std::wstring_view wide) {
  const auto size = static_cast<int>(wide.size());
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), 3 * size, nullptr, nullptr));
  return text;
}

inline std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

struct Closer {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Closer>;
template <class Value>
using Local = std::unique_ptr<Value, HLOCAL (*)(HLOCAL)>;

/// The security identifier of this process's user.
[[nodiscard]] std::wstring user_identifier();
[[nodiscard]] std::wstring identifier_as_text(PSID identifier);

}  // namespace hunch
