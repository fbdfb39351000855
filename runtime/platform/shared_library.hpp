// Libraries that are loaded only when a file needs them. Linked, they would tie every stand-alone fitter to them, and
// none can go into the runtime's archive: matio brings in some thirty others, libzip is packaged only as a shared
// library, and Debian's static zlib cannot be part of a shared object.
#pragma once

#include <string>

namespace hunch {

/// Stays loaded until the program ends.
class SharedLibrary {
 public:
  /// `path` is where it was at build time; it is also looked for by name. A bare name is that of one which the
  /// installation carries in lib/. Throws Error, which says what to install.
  SharedLibrary(const std::string& path, const std::string& format);

  template <class Function>
  [[nodiscard]] Function* function(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  [[nodiscard]] void* symbol(const char* name) const;

  void* handle_ = nullptr;
};

/// A member `member` that holds the C function `name` of the SharedLibrary `library`, with its declared type.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HUNCH_LOADED(member, name) decltype(&::name) member = library.function<decltype(::name)>(#name)

/// The same for a library that wheels have linked in: HUNCH_READER declares `library`, and HUNCH_READS a member.
#ifdef HUNCH_WHEEL
#define HUNCH_READER(path, format) static_assert(true)
#define HUNCH_READS(member, name) decltype(&::name) member = ::name
#else
#define HUNCH_READER(path, format) SharedLibrary library = SharedLibrary(path, format)
#define HUNCH_READS HUNCH_LOADED
#endif

}  // namespace hunch
