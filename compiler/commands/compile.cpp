#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>

#include "compiler/commands/arguments.hpp"
#include "compiler/commands/commands.hpp"
#include "compiler/passes/plan.hpp"
#include "compiler/toolchain/link.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

namespace fs = std::filesystem;

/// Whoever may read it may run it.
void make_runnable(const fs::path& file) {
  constexpr fs::perms read = fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read;
  const auto readers = static_cast<unsigned>(fs::status(file).permissions() & read);
  fs::permissions(file, static_cast<fs::perms>(readers >> 2U), fs::perm_options::add);
}

void refuse_clashes(const std::vector<Generated>& models, const fs::path& folder, bool with_fitters) {
  std::set<std::string> names;
  for (const Generated& model : models) {
    const std::string& name = model.info.name;
    if (!names.insert(name).second) {
      throw UsageError(fmt::format("two models are called '{}'; name each only once, or rename one", name));
    }
    std::error_code ignored;
    for (const SourceInfo& source : model.info.sources) {
      if (with_fitters && fs::equivalent(source.path, folder / name, ignored)) {
        throw UsageError(fmt::format("the fitter would replace '{}'; name another folder with -o", source.path));
      }
    }
  }
}

std::string make_escaped(const std::string& path) {
  std::string word;
  for (const char letter : fs::absolute(path).string()) {
    if (letter == ' ' || letter == '#') word += '\\';
    if (letter == '$') word += '$';
    word += letter;
  }
  return word;
}

std::string make_rule(const std::string& object, const std::vector<Generated>& models) {
  std::set<std::string> sources;
  for (const Generated& model : models) {
    for (const SourceInfo& source : model.info.sources) sources.insert(make_escaped(source.path));
  }
  return fmt::format("{}: {}\n", make_escaped(object), fmt::join(sources, " "));
}

int compile_models(const Call& call) {
  const bool exe = call.has("--exe");
  const auto object = call.text("--object");
  if (call.has("--cpu") && !exe && !object) {
    throw UsageError("--cpu goes with --exe or --object: the C++ is the same for every CPU");
  }
  if (call.has("--depfile") && !object) throw UsageError("--depfile goes with --object");
  if (call.has("--ir")) {
    if (exe || object || call.has("-o")) throw UsageError("--ir prints to standard output, and builds nothing");
    if (call.operands.empty()) throw UsageError("name a model: file.hunch, or file.hunch:name");
    for (const std::string& argument : call.operands) {
      for (const typed::Model& model : load_argument(argument)) print(hunch::print(make_plan(model)));
    }
    return 0;
  }
  const fs::path folder = call.text("-o").value_or(".");
  const std::vector<Generated> models = generate_models(call.operands);
  refuse_clashes(models, folder, exe);
  make_folder(folder.string());
  const auto write = [](const fs::path& file, const std::string& bytes) {
    write_file(file.string(), bytes);
    say("wrote " + file.string());
  };
  for (const Generated& model : models) {
    write(folder / (model.info.name + ".cpp"), model.code);
    if (!model.simulator.empty()) write(folder / (model.info.name + ".simulator.cpp"), model.simulator);
  }
  if (!exe && !object) return 0;

  const build::Toolchain toolchain(call.text("--cpu").value_or(""));
  if (const std::string lack = build::why_not_linkable(toolchain); !lack.empty()) throw Error(lack);
  if (object) write(*object, build::link_object(models, toolchain));
  if (const auto depfile = call.text("--depfile")) write_file(*depfile, make_rule(*object, models));
  if (!exe) return 0;
  for (const Generated& model : models) {
    write(folder / model.info.name, build::link_fitter(model, toolchain));
    make_runnable(folder / model.info.name);
  }
  return 0;
}

}  // namespace

Command compile_command() {
  using enum Option::Takes;
  return {.name = "compile",
          .summary = "Writes each model's C++, and builds programs that need no compiler.",
          .operands = "MODEL...",
          .options = {{"-o,--output", one, "DIR",
                       "Where NAME.cpp and NAME.simulator.cpp go. The default is the current folder."},
                      {"--ir", nothing, "", "Prints what the compiler has planned, in place of writing C++."},
                      {"--exe", nothing, "", "Also builds DIR/NAME, a stand-alone fitter with run, simulate and fit."},
                      {"--object", one, "FILE", "Also builds all the models into one object file, for C++ programs."},
                      {"--depfile", one, "FILE", "Lists the files that the object depends on, as a rule for make."},
                      {"--cpu", one, "TARGET",
                       "The oldest CPU that they must run on, as -march names it: x86-64 for any PC, x86-64-v3 for one "
                       "with AVX2. The default is this machine's."}},
          .examples = {"tracking.hunch -o cpp", "tracking.hunch --exe --cpu x86-64-v3 -o fitters"},
          .action = compile_models};
}

}  // namespace hunch::cli
