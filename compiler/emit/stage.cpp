#include "compiler/emit/stage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/emit/statement.hpp"

namespace hunch::emit {
namespace {

using ir::NodeId;

/// The blocks that a statement is in, from the outermost.
using Path = std::vector<int>;

std::size_t shared_depth(const Path& a, const Path& b) { return std::ranges::mismatch(a, b).in1 - a.begin(); }

class StageWriter {
 public:
  StageWriter(Text& text, const ir::Program& program, const Spelling& spelling, std::span<const NodeId> statements)
      : text_(text),
        program_(program),
        graph_(program.graph),
        spelling_(spelling),
        stage_(graph_[statements.front()].stage) {
    for (const NodeId id : statements) {
      const bool is_silent = graph_[id].op == ir::Op::carried && graph_[id].args.empty() &&
                             program.placements[id].copy == ir::Storage::none;
      if (!is_silent) statements_.push_back(id);
    }
  }

  void write() {
    form_blocks();
    hoist_declarations();
    clear_spilled();
    Path open;
    for (const NodeId id : statements_) {
      const Path& path = paths_.at(id);
      for (const std::size_t kept = shared_depth(open, path); open.size() > kept; open.pop_back()) text_.close();
      introduce(graph_[id].origin);
      while (open.size() < path.size()) {
        open.push_back(path[open.size()]);
        for (const NodeId local : declared_before_[open.back()])
          text_.line(fmt::format("{} {}{{}};", spelling_.type(local), spelling_.name(local)));
        text_.open(heads_[open.back()]);
      }
      write_statement(text_, program_, spelling_, id,
                      program_.placements[id].storage == ir::Storage::local && !hoisted_.contains(id));
    }
    for (; !open.empty(); open.pop_back()) text_.close();
  }

 private:
  [[nodiscard]] std::vector<std::string> conditions_of(NodeId id) const {
    const ir::Placement& placement = program_.placements[id];
    std::vector<std::string> heads;
    if (placement.purposes != program_.purposes)
      heads.push_back(fmt::format("if constexpr (wants({}))", spell_purposes(placement.purposes)));
    for (const ir::Guard guard : placement.guards) {
      std::vector<std::string> reasons;
      if (guard.waived != 0) reasons.push_back(fmt::format("wants({})", spell_purposes(guard.waived)));
      for (const ir::Test test : guard.tests()) {
        const ir::Node& node = graph_[test.flag];
        const Code flag = spelling_.use(test.flag, {stage_});
        if (node.variation == ir::Variation::uniform && flag.precedence == Code::tightest &&
            (guard.is_simple() || node.op == ir::Op::context)) {
          reasons.push_back((test.holds ? "" : "!") + flag.text);
        } else {
          reasons.push_back(fmt::format("{}({})", test.holds ? "any" : "!all", flag.text));
        }
      }
      heads.push_back(fmt::format("if ({})", fmt::join(reasons, " || ")));
    }
    return heads;
  }

  /// Neighbours with the same conditions share a block.
  void form_blocks() {
    Path open;
    for (const NodeId id : statements_) {
      const std::vector<std::string> heads = conditions_of(id);
      std::size_t kept = 0;
      while (kept < std::min(open.size(), heads.size()) && heads_[open[kept]] == heads[kept]) ++kept;
      for (open.resize(kept); open.size() < heads.size(); heads_.push_back(heads[open.size() - 1]))
        open.push_back(static_cast<int>(heads_.size()));
      paths_[id] = open;
    }
  }

  /// A local that outlives its block is declared before it.
  void hoist_declarations() {
    std::map<NodeId, std::size_t> depths;
    for (const NodeId id : statements_) {
      std::vector<NodeId> used = program_.reads(id);
      for (const ir::Guard guard : program_.placements[id].guards) used.push_back(guard.test.flag);
      for (const NodeId local : used) {
        if (program_.placements[local].storage != ir::Storage::local) continue;
        std::size_t& depth = depths.try_emplace(local, paths_.at(local).size()).first->second;
        depth = std::min(depth, shared_depth(paths_.at(local), paths_.at(id)));
      }
    }
    for (const auto& [local, depth] : depths) {
      if (depth == paths_.at(local).size()) continue;
      hoisted_.insert(local);
      declared_before_[paths_.at(local)[depth]].push_back(local);
    }
  }

  /// What would have been a local is zero where its statement is skipped.
  void clear_spilled() {
    for (const NodeId id : statements_) {
      const ir::Placement& placement = program_.placements[id];
      if (placement.spilled && !placement.guards.empty() && graph_[id].axes.empty())
        text_.line(fmt::format("{} = {}{{}};", spelling_.name(id), spelling_.type(id)));
    }
  }

  /// Quotes the declaration that the next statements are for, the first time in full.
  void introduce(int index) {
    const ir::Origin& origin = graph_.origins[index];
    const std::string label = origin.span.source ? origin.span.location() : origin.note;
    if (label.empty() || label == last_label_) return;
    last_label_ = label;
    text_.blank();
    if (!origin.span.source) return text_.comment(origin.note);
    constexpr int most_lines = 3;
    int lines = introduced_.insert(label).second ? most_lines : 1;
    std::string_view rest = origin.span.text();
    for (int line = origin.span.line(); lines > 0 && !rest.empty(); --lines, ++line) {
      const std::size_t end = std::min(rest.find('\n'), rest.size());
      text_.comment(fmt::format("{}: {}", line, rest.substr(0, end)));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }

  Text& text_;
  const ir::Program& program_;
  const ir::Graph& graph_;
  const Spelling& spelling_;
  ir::Stage stage_;
  std::vector<NodeId> statements_;
  std::vector<std::string> heads_;
  std::map<NodeId, Path> paths_;
  std::map<int, std::vector<NodeId>> declared_before_;
  std::set<NodeId> hoisted_;
  std::set<std::string> introduced_;
  std::string last_label_;
};

}  // namespace

void write_stage(Text& text, const ir::Program& program, const Spelling& spelling, std::span<const NodeId> statements) {
  StageWriter(text, program, spelling, statements).write();
}

}  // namespace hunch::emit
