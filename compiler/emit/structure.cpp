#include "compiler/emit/structure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "compiler/emit/spelling.hpp"
#include "compiler/emit/stage.hpp"

namespace hunch::emit {
namespace {

using ir::NodeId;
using ir::Stage;
using ir::Storage;

struct StageFunction {
  const char* description;
  const char* name;
  const char* parameters;
  const char* arguments;
};

constexpr std::array<StageFunction, ir::stage_count> stage_functions{{
    {"Once.", "set_constants", "auto& io", "io"},
    {"Once for each set of parameters.", "prepare", "auto& io", "io"},
    {"On each row, from the data alone.", "digest_row", "auto& io, Digest& digest", "io, digest"},
    {"Before each episode.", "begin_episode", "auto& io", "io"},
    {"On each row.", "row", "auto& io, const Digest& digest, Tape& tape", "io, digest, tape"},
    {"On each row, from the episode's last to its first.", "backward", "auto& io, const Digest& digest, Tape& tape",
     "io, digest, tape"},
    {"On each row, once its episode has been swept.", "late", "auto& io, const Digest& digest, const Tape& tape",
     "io, digest, tape"},
    {"After the last row.", "summarise", "auto& io", "io"},
}};

class StructWriter {
 public:
  StructWriter(Text& text, const ir::Program& program)
      : text_(text), program_(program), graph_(program.graph), spelling_(program) {}

  void write_body() {
    ir::Tangents scored = 0;
    for (const NodeId root : graph_.roots) {
      if (graph_[root].text.starts_with("io.score")) scored |= graph_[root].tangents;
    }
    text_.line("HUNCH_NUMBERS(Setup);");
    if (scored != 0) text_.line(fmt::format("using Score = {};", spell_tracked(scored)));
    if (const ir::Purposes users = program_.users_of(Stage::backward); users != 0)
      text_.line(fmt::format("static constexpr bool sweeps = wants({});", spell_purposes(users)));
    if (const ir::Purposes users = program_.users_of(Stage::late); users != 0)
      text_.line(fmt::format("static constexpr bool waits = wants({});", spell_purposes(users)));
    const std::vector<NodeId> blocks = nodes_in(Storage::block, [](NodeId) { return true; });
    if (!blocks.empty()) text_.line("static constexpr int block_rows = Setup::block_rows;");

    declare(nodes_in(Storage::member, [&](NodeId id) { return graph_[id].op == ir::Op::literal; }));
    write_members("Carried from row to row.", [&](NodeId id) { return graph_[id].op == ir::Op::carried; });
    write_members("Kept between stages, or too large for the stack.",
                  [&](NodeId id) { return graph_[id].op != ir::Op::carried && graph_[id].op != ir::Op::literal; });
    if (!blocks.empty()) text_.comment("Computed for several rows at once.");
    declare(blocks);
    write_record("What each row's data comes to.", "Digest", Storage::digest);
    write_record("What each row leaves for the sweep.", "Tape", Storage::tape);
    for (int stage = 0; stage < ir::stage_count; ++stage) {
      if (!program_.schedule.at(stage).empty()) write_function(stage_functions.at(stage), program_.schedule.at(stage));
    }
  }

 private:
  void write_function(const StageFunction& function, std::span<const NodeId> statements) {
    std::string parameters = function.parameters;
    // Unless the row itself sweeps back, nothing else touches its tape meanwhile.
    if (const std::size_t tape = parameters.find(", Tape& tape");
        tape != std::string::npos && graph_.sweep < 0 && program_.users_of(Stage::backward) != 0)
      parameters.replace(tape, std::string::npos, ", Tape& __restrict tape");
    const auto piece_of = [&](NodeId id) { return program_.placements[id].piece; };
    // The capital keeps it apart from every name of the model's.
    const auto name_of = [&](int piece) { return fmt::format("{}_Piece_{}", function.name, piece); };
    const int pieces = piece_of(statements.back());
    text_.blank();
    text_.comment(function.description);
    text_.open(fmt::format("void {}({})", function.name, parameters));
    if (pieces == 0) write_stage(text_, program_, spelling_, statements);
    for (int piece = 1; piece <= pieces; ++piece)
      text_.line(fmt::format("{}({});", name_of(piece), function.arguments));
    text_.close();
    for (int piece = 1; piece <= pieces; ++piece) {
      const auto end = std::ranges::upper_bound(statements, piece, {}, piece_of);
      text_.blank();
      text_.open(fmt::format("[[gnu::noinline]] void {}({})", name_of(piece), parameters));
      write_stage(text_, program_, spelling_, {statements.begin(), end});
      text_.close();
      statements = {end, statements.end()};
    }
  }

  void declare(NodeId id) {
    const ir::Purposes purposes = program_.placements[id].purposes;
    const bool is_small_member = graph_[id].axes.empty() && program_.placements[id].storage == Storage::member &&
                                 program_.placements[id].copy == Storage::none;
    std::string type = spelling_.type(id);
    if (graph_[id].op == ir::Op::literal) {
      std::vector<std::string> numbers;
      for (const double number : graph_.literals[graph_[id].ref]) numbers.push_back(spell_number(number));
      text_.blank();
      return text_.line(
          fmt::format("static constexpr {} {}{{{{{}}}}};", type, spelling_.field(id), fmt::join(numbers, ", ")));
    }
    if (purposes != program_.purposes && !is_small_member)
      type = fmt::format("Only<wants({}), {}>", spell_purposes(purposes), type);
    text_.line(fmt::format("{} {};", type, spelling_.field(id)));
  }

  void declare(const std::vector<NodeId>& nodes) {
    std::map<std::string, std::vector<NodeId>> parts;
    for (const NodeId id : nodes) parts[spelling_.part(id)].push_back(id);
    for (const auto& [part, fields] : parts) {
      if (!part.empty()) text_.open("struct Type_of_" + part);
      for (const NodeId id : fields) declare(id);
      if (!part.empty()) text_.close("} " + part + ";");
    }
  }

  template <class Wanted>
  [[nodiscard]] std::vector<NodeId> nodes_in(Storage storage, Wanted wanted) const {
    std::vector<NodeId> found;
    for (NodeId id = 0; id < program_.size(); ++id) {
      const ir::Placement& placement = program_.placements[id];
      if ((placement.storage == storage || placement.copy == storage) && wanted(id)) found.push_back(id);
    }
    return found;
  }

  template <class Wanted>
  void write_members(const char* description, Wanted wanted) {
    const std::vector<NodeId> members = nodes_in(Storage::member, wanted);
    if (members.empty()) return;
    text_.blank();
    text_.comment(description);
    declare(members);
  }

  void write_record(const char* description, const std::string& name, Storage storage) {
    const std::vector<NodeId> fields = nodes_in(storage, [](NodeId) { return true; });
    text_.blank();
    if (fields.empty()) return text_.line("struct " + name + " {};");
    text_.comment(description);
    text_.open("struct " + name);
    declare(fields);
    text_.close("};");
  }

  Text& text_;
  const ir::Program& program_;
  const ir::Graph& graph_;
  Spelling spelling_;
};

}  // namespace

void write_struct(Text& text, const ir::Program& program, const std::string& name, const std::string& description) {
  text.blank();
  text.comment(description);
  text.line("template <class Setup>");
  text.open("struct " + name + " : Program<Setup>");
  StructWriter(text, program).write_body();
  text.close("};");
}

}  // namespace hunch::emit
