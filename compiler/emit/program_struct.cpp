#include "compiler/emit/program_struct.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "compiler/emit/spelling.hpp"
#include "compiler/emit/stage.hpp"

namespace hunch::emit {
namespace {

using ir::Stage;

struct StageFunction {
  const char* name;
  const char* parameters;
  const char* arguments;
  const char* lent_type = nullptr;  ///< In an estimator, of one more parameter.
  const char* lent = nullptr;
};

constexpr std::array<StageFunction, ir::stage_count> stage_functions{{
    {"set_constants", "auto& io", "io"},
    {"prepare", "auto& io", "io"},
    {"read_row", "auto& io, RowData& data", "io, data", "Carried", "past"},
    {"begin_episode", "auto& io", "io"},
    {"row", "auto& io, const RowData& data, Tape& tape", "io, data, tape", "Carried", "past"},
    {"backward", "auto& io, const RowData& data, Tape& tape", "io, data, tape", "Later", "later"},
    {"after_sweep", "auto& io, const RowData& data, const Tape& tape", "io, data, tape"},
    {"reverse_end", "auto& io, const RowData& data, Tape& tape", "io, data, tape"},
    {"reverse_sweep", "auto& io, const RowData& data, Tape& tape", "io, data, tape"},
    {"reverse_row", "auto& io, const RowData& data, Tape& tape", "io, data, tape"},
    {"conclude", "auto& io", "io"},
}};

class ProgramWriter {
 public:
  explicit ProgramWriter(const ir::Program& program)
      : program_(program),
        graph_(program.graph),
        spelling_(program),
        naming_(spelling_.naming()),
        writing_{text_, program, spelling_} {}

  void write(Text& file, const std::string& name) {
    text_.open("template <class Setup> struct " + name + " : Program<Setup>");
    write_traits();
    write_storage();
    for (int stage = 0; stage < ir::stage_count; ++stage) {
      if (!program_.schedule.at(stage).empty()) write_function(stage_functions.at(stage), program_.schedule.at(stage));
    }
    text_.close("};");
    write_vocabulary(file);
    file.blank();
    file.append(text_);
  }

 private:
  void write_vocabulary(Text& file) const {
    std::vector<std::string> constants;
    for (ir::NodeId id = 0; id < program_.size(); ++id) {
      if (graph_[id].op != ir::Op::literal || !program_.is_live(id)) continue;
      std::vector<std::string> numbers;
      for (const double number : graph_.literals[graph_[id].ref]) numbers.push_back(spell_number(number));
      constants.push_back(fmt::format("constexpr auto {} = constants{}({{{{{}}}}});", naming_.field(id).name,
                                      Spelling::axis_list(graph_[id].axes, spelling_.point_of(id)),
                                      fmt::join(numbers, ", ")));
    }
    std::vector<std::string> axes;
    for (const NamedAxis& axis : naming_.axes_in_use())
      axes.push_back(fmt::format("constexpr Axis<{}, {}> {};", axes.size(), axis.size, axis.name));
    file.lines(axes);
    for (const std::string& constant : constants) file.line(constant);
    for (auto [listing, places] : naming_.listings()) {
      std::ranges::stable_sort(places, {}, &NamedPlace::place);
      std::vector<std::string> entries;
      for (int next = 0; const auto& [name, place] : places) {
        entries.push_back(place == next ? name : fmt::format("{} = {}", name, place));
        next = place + 1;
      }
      file.line(fmt::format("namespace {} {{ enum {{ {} }}; }}", spell_listing(listing), fmt::join(entries, ", ")));
    }
  }

  /// Whether what one row leaves for the next depends on the sweep.
  [[nodiscard]] bool learns_from_sweep() const {
    for (ir::NodeId id = 0; id < program_.size(); ++id) {
      const ir::Node& node = graph_[id];
      if (!program_.is_live(id)) continue;
      if (node.op == ir::Op::final && ir::contains(node.args, graph_.sweep)) return true;
      if (node.op == ir::Op::carried && node.stage == Stage::after_sweep) return true;
    }
    return false;
  }

  void write_traits() {
    ir::Tangents scored = 0;
    for (const ir::NodeId root : graph_.roots) {
      if (graph_[root].function->family == "score") scored |= graph_[root].tangents;
    }
    if (std::ranges::any_of(graph_.nodes, [](const ir::Node& node) { return node.moved_from != 0; })) {
      text_.comment(
          "Bit n of a Tracked type is the nth parameter. In an array it also stands for later ones that reach other");
      text_.comment(
          "cells; a table of routes says, for each cell, which bit each of its tangents becomes in the next value.");
    }
    text_.line("HUNCH_NUMBERS(Setup);");
    if (scored != 0) text_.line(fmt::format("using Score = {};", spell_tracked(scored)));
    if (graph_.reverses) text_.line("static constexpr bool reverses = true;");
    if (program_.users_of(Stage::reverse_row) != 0) text_.line("static constexpr bool goes_back = true;");
    if (graph_.has_episodes || learns_from_sweep())
      text_.line(fmt::format("static constexpr Episodes episodes = Episodes::{};",
                             learns_from_sweep() ? "learned_from" : "heeded"));
    if (const ir::Purposes users = program_.users_of(Stage::backward); users != 0)
      text_.line(fmt::format("static constexpr bool sweeps = {};", wanted_by(users)));
    if (const ir::Purposes users = program_.users_of(Stage::after_sweep); users != 0)
      text_.line(fmt::format("static constexpr bool reads_after_sweep = {};", wanted_by(users)));
    if (std::ranges::count(program_.placements, ir::Storage::block, &ir::Placement::storage) > 0)
      text_.line("static constexpr int block_rows = Setup::block_rows;");
  }

  [[nodiscard]] std::string wanted_by(ir::Purposes purposes) const {
    return purposes == program_.purposes ? "true" : fmt::format("wants({})", spell_purposes(purposes));
  }

  /// The fields of a struct, by the part that they are in.
  using Fields = std::map<std::string, std::vector<std::pair<std::string, std::string>>>;

  void add_field(Fields& fields, ir::NodeId id, const Field& field, ir::Storage storage) const {
    const ir::Purposes purposes = program_.placements[id].purposes;
    const bool is_small_member = graph_[id].axes.empty() && storage == ir::Storage::member;
    const std::string type = spelling_.type(id);
    fields[field.part].emplace_back(purposes == program_.purposes || is_small_member
                                        ? type
                                        : fmt::format("Only<{}, {}>", wanted_by(purposes), type),
                                    field.name);
  }

  void write_fields(const Fields& fields) {
    for (const auto& [part, declared] : fields) {
      if (!part.empty()) text_.open("struct Type_of_" + part);
      write_declarations(text_, declared);
      if (!part.empty()) text_.close("} " + part + ";");
    }
  }

  void write_record(const std::string& name, const Fields& fields, const std::string& variable = "") {
    if (fields.empty()) return;
    text_.open("struct " + name);
    write_fields(fields);
    text_.close(variable.empty() ? "};" : "} " + variable + ";");
  }

  void write_storage() {
    Fields carried;
    Fields later;
    std::map<ir::Storage, Fields> others;
    for (ir::NodeId id = 0; id < program_.size(); ++id) {
      const ir::Placement& placement = program_.placements[id];
      if (placement.storage <= ir::Storage::local || graph_[id].op == ir::Op::literal) continue;
      const ir::Storage section = placement.storage == ir::Storage::block ? ir::Storage::member : placement.storage;
      Fields& fields = naming_.is_carried_forward(id) ? carried : naming_.is_carried_back(id) ? later : others[section];
      add_field(fields, id, naming_.field(id), placement.storage);
      if (placement.copy != ir::Storage::none) add_field(others[placement.copy], id, naming_.copy(id), placement.copy);
    }
    write_record("Carried", carried, graph_.estimates ? "" : "past");
    write_record("Later", later);
    write_record("RowData", others[ir::Storage::row_data]);
    write_record("Tape", others[ir::Storage::tape]);
    write_fields(others[ir::Storage::member]);
  }

  void write_function(const StageFunction& function, std::span<const ir::NodeId> statements) {
    std::string parameters = function.parameters;
    // Unless the row itself sweeps back, nothing else touches its tape meanwhile.
    if (const std::size_t tape = parameters.find(", Tape& tape");
        tape != std::string::npos && graph_.sweep < 0 &&
        (program_.users_of(Stage::backward) | program_.users_of(Stage::reverse_row)) != 0)
      parameters.replace(tape, std::string::npos, ", Tape& __restrict tape");
    std::string arguments = function.arguments;
    if (graph_.estimates && function.lent != nullptr) {
      parameters += fmt::format(", {}& {}", function.lent_type, function.lent);
      arguments += fmt::format(", {}", function.lent);
    }
    const auto write_body = [&](const std::string& head, std::span<const ir::NodeId> body) {
      text_.blank();
      text_.open(fmt::format("{}({})", head, parameters));
      write_stage(writing_, body);
      text_.close();
    };
    const auto piece_of = [&](ir::NodeId id) { return program_.placements[id].piece; };
    const int pieces = piece_of(statements.back());
    if (pieces <= 0) {
      write_body(fmt::format("void {}", function.name), statements);
      const auto first = std::ranges::find(statements, ir::episode_end_piece, piece_of);
      const auto end = std::find_if(first, statements.end(), [&](ir::NodeId id) { return piece_of(id) == 0; });
      if (first != end) write_body("HUNCH_INLINE void end_episode", {first, end});
      return;
    }
    // The capital keeps it apart from every name of the model's.
    const auto name_of = [&](int piece) { return fmt::format("{}_Piece{}", function.name, piece); };
    text_.blank();
    text_.open(fmt::format("void {}({})", function.name, parameters));
    for (int piece = 1; piece <= pieces; ++piece) text_.line(fmt::format("{}({});", name_of(piece), arguments));
    text_.close();
    for (int piece = 1; piece <= pieces; ++piece) {
      const auto end = std::ranges::upper_bound(statements, piece, {}, piece_of);
      write_body("[[gnu::noinline]] void " + name_of(piece), {statements.begin(), end});
      statements = {end, statements.end()};
    }
  }

  Text text_;
  const ir::Program& program_;
  const ir::Graph& graph_;
  Spelling spelling_;
  const Naming& naming_;
  Writing writing_;
};

}  // namespace

void write_program(Text& text, const ir::Program& program, const std::string& name) {
  ProgramWriter(program).write(text, name);
}

}  // namespace hunch::emit
