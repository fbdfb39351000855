#include "compiler/toolchain/toolchain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/auxv.h>

#include <algorithm>
#include <csignal>
#include <semaphore>
#include <set>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "compiler/toolchain/files.hpp"
#include "compiler/toolchain/installation.hpp"
#include "compiler/toolchain/process.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/hash.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch::build {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view how_to_get_a_compiler =
    "install g++ 11 or later ('sudo apt install g++', 'conda install -c conda-forge cxx-compiler' or your cluster's "
    "'module load gcc'), or set HUNCH_CXX to one";

fs::path find_compiler() {
  if (const std::string chosen = environment_variable("HUNCH_CXX"); !chosen.empty()) {
    if (const auto found = find_program(chosen)) return *found;
    throw Error(fmt::format("HUNCH_CXX is '{}', which is not a program: {}", chosen, how_to_get_a_compiler));
  }
  for (const char* name : {"g++", "c++", "clang++"}) {
    if (const auto found = find_program(name)) return *found;
  }
  throw Error(fmt::format("there is no C++ compiler on the PATH: {}", how_to_get_a_compiler));
}

/// All that -march=native can learn about this processor.
std::string processor_identity() {
#if defined(__x86_64__)
  std::string identity;
  for (const auto& [leaf, part] : {std::pair{0U, 0U}, {1, 0}, {7, 0}, {7, 1}, {0xd, 0}, {0xd, 1}, {0x80000001, 0}}) {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    __get_cpuid_count(leaf, part, &eax, &ebx, &ecx, &edx);
    // Leaf 1's EBX numbers the core. Leaf 13's is the size of the registers that the operating system saves.
    identity += fmt::format("{:x} {:x} {:x} {:x} ", eax, leaf == 1 ? 0 : ebx, ecx, edx);
  }
  return identity;
#else
  return fmt::format("{:x} {:x} {}", getauxval(AT_HWCAP), getauxval(AT_HWCAP2),
                     read_bytes("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1").value_or(""));
#endif
}

std::string kernel_digest() {
  std::set<fs::path> files;
  for (const auto& file : fs::recursive_directory_iterator(installation().headers / "runtime/kernel")) {
    files.insert(file.path());
  }
  std::string digests;
  for (const fs::path& file : files) digests += hash_of_bytes(read_bytes(file).value_or(""));
  return hash_of_bytes(digests);
}

/// Runs no more compilers at once than there are cores to use.
Finished run_compiler(const Words& words, const fs::path& folder) {
  static std::counting_semaphore<> free_cores(std::min(available_threads(), 16));
  struct Turn {
    Turn() { free_cores.acquire(); }
    ~Turn() { free_cores.release(); }
  } const turn;
  return run_process(words, {{"LC_ALL", "C"}, {"TMPDIR", folder.string()}});
}

std::string first_lines(const std::string& text, int count) {
  std::size_t end = 0;
  for (; count > 0 && end < text.size(); --count) end = std::min(text.find('\n', end + 1), text.size());
  return text.substr(0, std::min<std::size_t>(end, 4000));
}

/// g++ alone knows these. They turn off work that takes long over the kernels' many small functions, and gains nothing.
Words for_quicker_builds([[maybe_unused]] bool is_library) {
  Words words{"--param=ggc-min-heapsize=500000", "-fno-ipa-cp", "-fno-ipa-icf",      "-fno-ipa-modref", "-fno-ipa-sra",
              "-fno-partial-inlining",           "-fno-gcse",   "-fno-thread-jumps", "-fno-tree-vrp"};
#ifndef HUNCH_SANITIZE
  // A model needs nothing of the C++ library, which the linker is slow to read.
  if (is_library) words.insert(words.end(), {"-nodefaultlibs", "-lm", "-lc", "-lgcc"});
#endif
  return words;
}

void blame_the_machine(const Finished& failed) {
  const auto says = [&](std::string_view words) { return failed.output.find(words) != std::string::npos; };
  for (const char* cause : {"No space left on device", "Disk quota exceeded", "File too large", "File size limit"}) {
    if (says(cause)) throw FolderFailure(cause);
  }
  if (failed.status == 128 + SIGKILL || says("Killed") || says("out of memory") || says("memory exhausted")) {
    throw Error("the C++ compiler was killed or ran out of memory while it built a model");
  }
  if (failed.status == 128 + SIGINT) throw Error("the C++ compiler was interrupted");
}

}  // namespace

Toolchain::Toolchain(const std::string& cpu)
    : compiler_(find_compiler()), cpu_(cpu.empty() ? environment_variable("HUNCH_CPU") : cpu) {
  if (cpu_.empty()) cpu_ = "native";
}

std::string Toolchain::version() const { return first_lines(run_process({compiler_, "--version"}).output, 1); }

bool Toolchain::has_library(const std::string& file) const {
  return run_process({compiler_, "-print-file-name=" + file}).output.starts_with('/');
}

Words Toolchain::command() const {
  Words words{compiler_,
              "-std=c++20",
              "-O2",
              "-march=" + cpu_,
              "-ffp-contract=off",
              "-fno-math-errno",
              "-fno-exceptions",
              "-fno-rtti",
              "-fPIC",
              "-fvisibility=hidden",
              "-pipe"};
#ifdef HUNCH_SANITIZE
  words.insert(words.end(), {"-O1", "-fsanitize=" HUNCH_SANITIZE, "-fno-sanitize-recover=all"});
#endif
  return words;
}

std::string Toolchain::fingerprint() const {
  static const std::string kernel = kernel_digest();
  static const std::string processor = processor_identity();
  // Asking the compiler for its version would take longer than all the rest of a cached start.
  return fmt::format("{}\n{} {} {}\n{}\n{}\n", fmt::join(command(), "\n"), fs::canonical(compiler_).string(),
                     fs::file_size(compiler_), fs::last_write_time(compiler_).time_since_epoch().count(), kernel,
                     cpu_ == "native" ? processor : "");
}

void Toolchain::check_compiler(const fs::path& folder) const {
  const fs::path source = folder / "probe.cpp";
  const fs::path output = folder / "probe.so";
  append_bytes(source, "template <class T> concept Any = true;\nint probe(Any auto x) { return x; }\n");
  Words words = command();
  words.insert(words.end(), {"-shared", source, "-o", output});
  const Finished probe = run_compiler(words, folder);
  if (probe.status == 0 && fs::exists(output)) return;
  blame_the_machine(probe);
  const bool cpu_is_named = cpu_ != "native" && probe.output.find(cpu_) != std::string::npos;
  throw Error(fmt::format(
      "'{}' cannot compile C++20 for the CPU target '{}'\n{}\n  hint: {}", compiler_.string(), cpu_,
      first_lines(probe.output, 3),
      cpu_is_named ? "name a value of -march, such as x86-64, x86-64-v3 or armv8-a" : how_to_get_a_compiler));
}

void Toolchain::compile(const std::string& code, const Words& arguments, const fs::path& output) const {
  const fs::path source = output.string() + ".cpp";
  append_bytes(source, code);
  Words words = command();
  words.insert(words.end(), {"-I", installation().headers, source, "-o", output});
  words.insert(words.end(), arguments.begin(), arguments.end());
  // Its identity is in the fingerprint, so these need not be.
  if (run_process({compiler_, "--version"}).output.find("Free Software Foundation") != std::string::npos) {
    const Words quicker = for_quicker_builds(std::ranges::count(arguments, "-shared") > 0);
    words.insert(words.end(), quicker.begin(), quicker.end());
  }
  const Finished finished = run_compiler(words, output.parent_path());
  if (finished.status == 0 && fs::exists(output)) return;
  blame_the_machine(finished);
  check_compiler(output.parent_path());
  throw std::runtime_error(fmt::format("'{}' refused the code that hunch generated:\n{}", compiler_.string(),
                                       first_lines(finished.output, 30)));
}

}  // namespace hunch::build
