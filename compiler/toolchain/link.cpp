#include "compiler/toolchain/link.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>

#include "compiler/toolchain/build.hpp"
#include "compiler/toolchain/cache.hpp"
#include "compiler/toolchain/files.hpp"
#include "compiler/toolchain/installation.hpp"
#include "runtime/model/serialise.hpp"
#include "runtime/platform/hash.hpp"

namespace hunch::build {
namespace {

namespace fs = std::filesystem;

std::string built_bytes(const fs::path& file) {
  if (auto bytes = read_bytes(file)) return std::move(*bytes);
  throw FolderFailure("a file that was just built cannot be read");
}

/// Gathers models' compiled entry points, and the C++ that lists them as `model_0`, `model_1` and so on.
class Linker {
 public:
  explicit Linker(const Toolchain& toolchain) : toolchain_(toolchain) {}

  /// Returns the name of its LinkedModel.
  std::string add(const Generated& model) {
    std::string name = fmt::format("model_{}", count_++);
    const std::string info = serialise(model.info);
    const std::string identity = hash_of_bytes(model.code + model.info.name);
    std::string entries;
    for (std::size_t p = 0; p < purpose_names.size(); ++p) {
      for (std::size_t l = 0; l < lanes_names.size(); ++l) {
        const auto purpose = static_cast<Purpose>(p);
        const auto lanes = static_cast<Lanes>(l);
        if (!has_entry(model.info, purpose, lanes)) continue;
        if (purpose == Purpose::simulate && !model.info.can_simulate) continue;
        const std::string function = fmt::format("hunch_{}_{}_{}", identity, purpose_names.at(p), lanes_names.at(l));
        start_compiling(model.code_for(purpose), entry_arguments(model, purpose, lanes, function));
        code_ += fmt::format("extern \"C\" Entry {}();\n", function);
        entries += fmt::format("{{Purpose::{}, Lanes::{}, {}}},\n", purpose_names.at(p), lanes_names.at(l), function);
      }
    }
    // Every byte is escaped, since the user's text is among them.
    std::string literal;
    for (const char byte : info) literal += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    code_ += fmt::format(
        "constexpr hunch::LinkedEntry {0}_entries[] = {{\n{1}}};\n"
        "constexpr hunch::LinkedModel {0}{{\"{2}\", {3}, {0}_entries, sizeof {0}_entries / sizeof *{0}_entries, "
        "HUNCH_CPU_FEATURES}};\n",
        name, entries, literal, info.size());
    return name;
  }

  /// Compiles the list, followed by `ending`, and links it with the entry points.
  std::string link(const std::string& ending, const Words& options) {
    std::vector<std::string> objects;
    objects.reserve(objects_.size());
    for (auto& object : objects_) objects.push_back(object.get());
    std::string bytes;
    cache_.with_scratch([&](const fs::path& folder) {
      Words arguments;
      for (const std::string& object : objects) {
        arguments.push_back((folder / fmt::format("entry{}.o", arguments.size())).string());
        append_bytes(arguments.back(), object);
      }
      arguments.insert(arguments.end(), options.begin(), options.end());
      toolchain_.compile(code_ + ending, arguments, folder / "linked");
      bytes = built_bytes(folder / "linked");
    });
    return bytes;
  }

 private:
  void start_compiling(const std::string& code, Words arguments) {
    arguments.emplace_back("-c");
    objects_.push_back(std::async(std::launch::async | std::launch::deferred, [this, &code, arguments] {
      std::string bytes;
      cache_.with_file(
          fmt::format("{}{}\n{}", toolchain_.fingerprint(), fmt::join(arguments, " "), code),
          [&](const fs::path& file) { toolchain_.compile(code, arguments, file); },
          [&](const fs::path& file) { bytes = built_bytes(file); });
      return bytes;
    }));
  }

  const Toolchain& toolchain_;
  Cache cache_;
  int count_ = 0;
  std::string code_ =
      "#include \"runtime/kernel/cpu_features.hpp\"\n#include \"runtime/model/linked.hpp\"\n"
      "using namespace hunch::kernel;\n";
  std::vector<std::future<std::string>> objects_;  ///< Last, so that they are awaited before the rest is destroyed.
};

}  // namespace

std::string why_not_linkable(const Toolchain& toolchain) {
  if (!toolchain.is_zig() && fs::exists(installation().runtime)) return "";
  return "stand-alone fitters and object files need Linux, g++ or clang++, and a hunch that was built from source";
}

std::string link_fitter(const Generated& model, const Toolchain& toolchain) {
  Linker linker(toolchain);
  const std::string main = fmt::format(
      "int main(int argc, char** argv) {{ return hunch::fitter_main(argc, argv, {}); }}\n", linker.add(model));
  Words options{installation().runtime.string(), "-Wl,--as-needed", HUNCH_RUNTIME_LIBRARIES, "-s"};
  // With its own C++ library, a fitter starts on a machine whose library is older.
  if (toolchain.has_library("libstdc++.a")) options.insert(options.end(), {"-static-libstdc++", "-static-libgcc"});
  return linker.link(main, options);
}

std::string link_object(std::span<const Generated> models, const Toolchain& toolchain) {
  Linker linker(toolchain);
  std::string ending;
  for (const Generated& model : models) {
    ending += fmt::format("static const bool {0}_offered = hunch::offer_linked({0});\n", linker.add(model));
  }
  return linker.link(ending, {"-r", "-nostdlib"});
}

}  // namespace hunch::build
