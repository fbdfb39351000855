#include "runtime/platform/console.hpp"

#include "runtime/platform/windows/win32.hpp"
// After <windows.h>.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <shlwapi.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <span>

namespace hunch {
namespace {

std::atomic<const char* (*)()> last_words = nullptr;

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

/// In order, and without the names that start with a dot, unless the pattern's does.
std::vector<std::filesystem::path> matches_of(const std::filesystem::path& pattern) {
  std::vector<std::filesystem::path> found{pattern.root_path()};
  std::error_code unreadable;
  for (const std::filesystem::path& part : pattern.relative_path()) {
    std::vector<std::filesystem::path> deeper;
    for (const std::filesystem::path& folder : found) {
      if (part.native().find_first_of(L"*?") == std::wstring::npos) {
        if (std::filesystem::exists(folder / part, unreadable)) deeper.push_back(folder / part);
        continue;
      }
      for (const auto& item : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
        const std::filesystem::path name = item.path().filename();
        const bool hidden = name.native().starts_with(L'.') && !part.native().starts_with(L'.');
        if (!hidden && PathMatchSpecW(name.c_str(), part.c_str()) != 0) deeper.push_back(folder / name);
      }
    }
    found = std::move(deeper);
  }
  std::sort(found.begin(), found.end());
  return found;
}

/// A lone * or ? may be a cell's text, as in --missing ?.
bool is_pattern(std::wstring_view word) {
  const auto has = [&](const wchar_t* letters) { return word.find_first_of(letters) != std::wstring_view::npos; };
  return !word.starts_with(L'-') && has(L"*?") && has(L"./\\");
}

void ready_streams() {
  for (std::FILE* const stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  for (std::FILE* const stream : {stdout, stderr}) {
    if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode) != 0) {
      SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }
  // Into a pipe or a file, messages would otherwise wait until the end.
  if (!is_terminal(stderr)) std::setvbuf(stderr, nullptr, _IONBF, 0);
  // The console outlives the program.
  static const UINT before = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit([] { SetConsoleOutputCP(before); });
}

}  // namespace

std::vector<std::string> start_program(int /*argc*/, const char* const* /*argv*/) {
  ready_streams();
  int count = 0;
  const Local<wchar_t*> typed(CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  std::vector<std::string> words;
  for (const wchar_t* const word : std::span(typed.get(), count)) {
    const auto files = is_pattern(word) ? matches_of(word) : std::vector<std::filesystem::path>();
    for (const std::filesystem::path& file : files) words.push_back(file.generic_string());
    if (files.empty()) words.push_back(narrowed(word));
  }
  return words;
}

void survive_failed_writes() {}

void end_at_closed_pipe() { std::_Exit(1); }

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0;
}

void say_when_interrupted(const char* (*text)()) {
  if (last_words.exchange(text) != nullptr) return;
  const auto handler = [](DWORD /*event*/) -> BOOL {
    std::fputs(last_words.load()(), stderr);
    return FALSE;
  };
  SetConsoleCtrlHandler(handler, TRUE);
}

}  // namespace hunch
