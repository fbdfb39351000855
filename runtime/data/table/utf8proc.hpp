// utf8proc's functions: linked where there is a static library, and otherwise loaded. ASCII needs none of them.
#pragma once

#include <utf8proc.h>

#include "runtime/platform/shared_library.hpp"

namespace hunch {

struct Utf8proc {
#ifdef HUNCH_UTF8PROC_LIBRARY
  SharedLibrary library{HUNCH_UTF8PROC_LIBRARY, "non-ASCII"};
#define HUNCH_UTF8PROC(name) HUNCH_LOADED(name, utf8proc_##name)
#else
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HUNCH_UTF8PROC(name) decltype(&::utf8proc_##name) name = ::utf8proc_##name
#endif
  HUNCH_UTF8PROC(iterate);
  HUNCH_UTF8PROC(decompose_char);
  HUNCH_UTF8PROC(decompose_custom);
  HUNCH_UTF8PROC(reencode);
  HUNCH_UTF8PROC(tolower);
};

[[nodiscard]] inline const Utf8proc& utf8proc() {
  static const Utf8proc functions;
  return functions;
}

}  // namespace hunch
