#include "runtime/platform/loader.hpp"

#include "runtime/platform/windows/win32.hpp"

namespace hunch {

void* load_library(const std::filesystem::path& file, std::string& problem) {
  // Windows would add .dll to a name that has no dot.
  const std::wstring name = std::filesystem::path(file).make_preferred().native() + (file.has_extension() ? L"" : L".");
  // The current folder has the user's data, which may be anybody's, so it is not searched.
  SetDllDirectoryW(L"");
  const HMODULE library = LoadLibraryW(name.c_str());
  if (library == nullptr) problem = last_error().message();
  return library;
}

void* symbol_in(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

}  // namespace hunch
