#include "compiler/emit/stage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "compiler/emit/statement.hpp"

namespace hunch::emit {
namespace {

/// An `if`, on the purposes or on a guard.
struct Block {
  ir::Purposes purposes;  ///< Those for which its statements are compiled.
  std::optional<ir::Guard> guard;
  std::size_t first = 0, end = 0;  ///< Its statements.
  bool has_locals = false;
  std::vector<ir::NodeId> declared_before;
};

/// The blocks that a statement is in, from the outermost.
using Path = std::vector<int>;

std::size_t shared_depth(const Path& a, const Path& b) { return std::ranges::mismatch(a, b).in1 - a.begin(); }

class StageWriter {
 public:
  StageWriter(Writing& writing, std::span<const ir::NodeId> statements)
      : writing_(writing),
        text_(writing.text),
        program_(writing.program),
        graph_(program_.graph),
        spelling_(writing.spelling),
        stage_(graph_[statements.front()].stage),
        in_episode_end_(std::ranges::all_of(statements, [&](ir::NodeId id) { return ends_episode(id); })) {
    for (const ir::NodeId id : statements) {
      const bool is_silent = graph_[id].op == ir::Op::carried && graph_[id].args.empty() &&
                             program_.placements[id].copy == ir::Storage::none;
      const bool is_called_already = is_call(id) && !statements_.empty() && is_call(statements_.back());
      if (!is_silent && !is_called_already) statements_.push_back(id);
    }
  }

  void write() {
    form_blocks();
    hoist_declarations();
    write_range(0, statements_.size(), 0);
  }

 private:
  [[nodiscard]] bool ends_episode(ir::NodeId id) const {
    return program_.placements[id].piece == ir::episode_end_piece;
  }
  /// Whether it stands for the call of the function that it is in.
  [[nodiscard]] bool is_call(ir::NodeId id) const { return ends_episode(id) && !in_episode_end_; }

  [[nodiscard]] std::pair<ir::Purposes, std::vector<ir::Guard>> conditions_of(ir::NodeId id) const {
    const ir::Guard at_the_end{{graph_.ends_episode}};
    if (is_call(id)) return {program_.purposes, {at_the_end}};
    std::vector<ir::Guard> guards = program_.placements[id].guards;
    if (in_episode_end_) std::erase(guards, at_the_end);
    return {program_.placements[id].purposes, guards};
  }

  /// A statement stays in the open blocks whose conditions it shares.
  void form_blocks() {
    Path open;
    for (std::size_t i = 0; i < statements_.size(); ++i) {
      auto [purposes, guards] = conditions_of(statements_[i]);
      std::size_t kept = 0;
      for (; kept < open.size(); ++kept) {
        const Block& block = blocks_[open[kept]];
        // Narrower purposes are nested only where they may need the block's locals.
        if (!block.guard && !block.has_locals && purposes != block.purposes) break;
        if ((purposes & ~block.purposes) != 0 || (block.guard && std::erase(guards, *block.guard) == 0)) break;
      }
      open.resize(kept);
      const auto enter = [&, purposes = purposes](std::optional<ir::Guard> guard) {
        open.push_back(static_cast<int>(blocks_.size()));
        blocks_.push_back({purposes, guard, i});
      };
      if (purposes != (open.empty() ? program_.purposes : blocks_[open.back()].purposes)) enter(std::nullopt);
      for (const ir::Guard guard : guards) enter(guard);
      for (const int block : open) {
        blocks_[block].end = i + 1;
        blocks_[block].has_locals |= program_.placements[statements_[i]].storage == ir::Storage::local;
      }
      paths_[statements_[i]] = open;
    }
  }

  /// A local that outlives its block is declared before it.
  void hoist_declarations() {
    std::map<ir::NodeId, std::size_t> depths;
    for (const ir::NodeId id : statements_) {
      if (is_call(id)) continue;
      for (const ir::NodeId local : program_.needs(id)) {
        if (program_.placements[local].storage != ir::Storage::local) continue;
        std::size_t& depth = depths.try_emplace(local, paths_.at(local).size()).first->second;
        depth = std::min(depth, shared_depth(paths_.at(local), paths_.at(id)));
      }
    }
    for (const auto& [local, depth] : depths) {
      if (depth == paths_.at(local).size()) continue;
      hoisted_.insert(local);
      blocks_[paths_.at(local)[depth]].declared_before.push_back(local);
    }
  }

  [[nodiscard]] Code test_of(ir::Guard guard) const {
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
    return {fmt::format("{}", fmt::join(reasons, " || ")), reasons.size() > 1 ? 0 : Code::tightest};
  }

  /// Writes the statements [first, end), which share `depth` blocks.
  void write_range(std::size_t first, std::size_t end, std::size_t depth) {
    while (first < end) {
      const ir::NodeId id = statements_[first];
      const Path& path = paths_.at(id);
      if (!is_call(id) && !program_.is_plain(id)) introduce(graph_[id].origin);
      if (path.size() == depth) {
        for (const std::string& line : lines_of(id)) text_.line(line);
        ++first;
      } else {
        write_block(path, depth);
        first = blocks_[path[depth]].end;
      }
    }
  }

  /// Blocks that have the same statements share one head.
  void write_block(const Path& path, std::size_t depth) {
    const Block& outer = blocks_[path[depth]];
    std::vector<std::pair<std::string, std::string>> locals;
    for (const ir::NodeId local : outer.declared_before)
      locals.emplace_back(spelling_.type(local), spelling_.holder(local, stage_));
    write_declarations(text_, locals, "{}");

    std::string head = outer.guard ? "" : fmt::format("if constexpr (wants({}))", spell_purposes(outer.purposes));
    std::vector<Code> tests;
    if (outer.guard) tests.push_back(test_of(*outer.guard));
    const bool is_single = outer.end == outer.first + 1;
    for (++depth; depth < path.size() && (outer.guard || is_single); ++depth) {
      const Block& inner = blocks_[path[depth]];
      if (inner.end != outer.end || !inner.guard || !inner.declared_before.empty()) break;
      tests.push_back(test_of(*inner.guard));
    }
    std::vector<std::string> texts;
    for (const Code& test : tests) texts.push_back(bracketed(test, tests.size() > 1 ? Code::tightest : 0).text);
    if (!tests.empty()) head += fmt::format("{}if ({})", head.empty() ? "" : " ", fmt::join(texts, " && "));

    if (is_single && depth == path.size()) {
      const std::vector<std::string> lines = lines_of(statements_[outer.first]);
      if (lines.size() == 1) return text_.line(head + " " + lines[0]);
    }
    text_.open(head);
    write_range(outer.first, outer.end, depth);
    text_.close();
  }

  [[nodiscard]] std::vector<std::string> lines_of(ir::NodeId id) const {
    if (is_call(id)) return {"end_episode(io, data, tape);"};
    return spell_statement(program_, spelling_, id,
                           program_.placements[id].storage == ir::Storage::local && !hoisted_.contains(id));
  }

  /// Quotes the declaration that the next statements are for, the first time in full.
  void introduce(int index) {
    const ir::Origin& origin = graph_.origins[index];
    const std::string label = origin.span.source ? origin.span.location() : origin.note;
    if (label.empty() || label == last_label_) return;
    last_label_ = label;
    if (!origin.span.source) return text_.comment(origin.note);
    constexpr int most_lines = 3;
    int lines = writing_.quoted.insert(label).second ? most_lines : 1;
    std::string_view rest = origin.span.text();
    for (int line = origin.span.line(); lines > 0 && !rest.empty(); --lines, ++line) {
      const std::size_t end = std::min(rest.find('\n'), rest.size());
      text_.comment(fmt::format("{}: {}", line, rest.substr(0, end)));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }

  Writing& writing_;
  Text& text_;
  const ir::Program& program_;
  const ir::Graph& graph_;
  const Spelling& spelling_;
  ir::Stage stage_;
  bool in_episode_end_;
  std::vector<ir::NodeId> statements_;
  std::vector<Block> blocks_;
  std::map<ir::NodeId, Path> paths_;
  std::set<ir::NodeId> hoisted_;
  std::string last_label_;
};

}  // namespace

void write_stage(Writing& writing, std::span<const ir::NodeId> statements) { StageWriter(writing, statements).write(); }

void write_declarations(Text& text, const std::vector<std::pair<std::string, std::string>>& types_and_names,
                        std::string_view suffix) {
  std::vector<std::string> lines;
  std::map<std::string, std::size_t> line_of;
  for (const auto& [type, name] : types_and_names) {
    const auto [found, is_new] = line_of.try_emplace(type, lines.size());
    if (is_new) lines.push_back(type);
    lines[found->second] += fmt::format("{} {}{}", is_new ? "" : ",", name, suffix);
  }
  for (const std::string& line : lines) text.line(line + ";");
}

}  // namespace hunch::emit
