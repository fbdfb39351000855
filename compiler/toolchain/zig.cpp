#include "compiler/toolchain/zig.hpp"

#include "compiler/toolchain/files.hpp"

namespace hunch::build {
namespace {

#ifdef __aarch64__
constexpr const char* linux_target = "aarch64-linux-gnu";
#else
constexpr const char* linux_target = "x86_64-linux-gnu";
#endif

struct Imports {
  const char* name;
  const char* definition;
};

/// What a kernel, or clang on its behalf, may call.
constexpr Imports windows_imports[] = {
    {"crt",
     "LIBRARY ucrtbase.dll\nEXPORTS\ncalloc\nfree\nmemcmp\nmemcpy\nmemmove\nmemset\n"
     "ceil\ncos\nfloor\nfma\nfrexp\nldexp\nnearbyint\nrint\nround\nsin\nsqrt\ntrunc\n"},
    {"nt", "LIBRARY ntdll.dll\nEXPORTS\n___chkstk_ms == __chkstk\n"},
};

/// clang makes one call of this from a sine and a cosine, though Windows's C library lacks it.
constexpr const char* windows_sincos = R"(namespace hunch::windows {
extern "C" double sin(double), cos(double);
extern "C" void sincos(double x, double* sine, double* cosine) {
  double (*volatile const apart[])(double) = {sin, cos};
  *sine = apart[0](x);
  *cosine = apart[1](x);
}
}
)";

}  // namespace

std::vector<Words> zig_commands(const std::filesystem::path& zig, const Words& arguments,
                                const std::filesystem::path& output, System system) {
  const std::string program = zig.string(), library = output.string(), object = library + ".o";
  Words compile{program, "clang", "-nostdinc", "-fno-stack-protector", "-fno-threadsafe-statics", "-c", "-o", object};
  compile.insert(compile.end(), arguments.begin(), arguments.end());
  std::erase(compile, "-shared");
  if (system == System::gnu_linux) {
    compile.insert(compile.end(), {"-target", linux_target});
    return {compile, {program, "ld.lld", "-shared", "-s", object, "-o", library}};
  }
  if (system == System::macos) {
    // The first of Apple's processors has all that the kernels use.
    std::erase(compile, "-march=native");
    compile.insert(compile.end(), {"-target", "arm64-apple-macos13.0", "-mcpu=apple-m1"});
    return {compile,
            {program, "cc", "-target", "aarch64-macos.13.0", "-nostdlib", "-shared", "-s", object, "-o", library}};
  }
  std::erase(compile, "-fPIC");
  append_bytes(library + ".hpp", windows_sincos);
  compile.insert(compile.end(), {"-target", "x86_64-windows-gnu", "-include", library + ".hpp"});
  std::vector<Words> commands{compile};
  Words link{program,         "lld-link",  "-lldmingw",           "-dll", "-noentry",
             "-nodefaultlib", "-noimplib", "-export-all-symbols", object, "-out:" + library};
  for (const auto& [name, definition] : windows_imports) {
    const std::string stem = library + "." + name;
    append_bytes(stem + ".def", definition);
    commands.push_back({program, "dlltool", "-m", "i386:x86-64", "-d", stem + ".def", "-l", stem + ".lib"});
    link.push_back(stem + ".lib");
  }
  commands.push_back(link);
  return commands;
}

}  // namespace hunch::build
