// A C++ compiler takes time that is quadratic in a function's length, so a very long stage is cut into pieces. For the
// reader's sake, so is what a row does at the end of an episode.
#include <algorithm>

#include "compiler/ir/program.hpp"

namespace hunch::ir {
namespace {

/// The nodes that each statement, or each inline expression, writes out.
std::vector<long> lengths_in(const Program& program) {
  std::vector<long> lengths(program.graph.nodes.size(), 1);
  for (NodeId id = 0; id < program.size(); ++id) {
    if (!program.is_live(id)) continue;
    for (const NodeId arg : program.graph[id].args) lengths[id] += program.is_inline(arg) ? lengths[arg] : 1;
    lengths[id] = std::min(lengths[id], program.division.undivided + 1);
  }
  return lengths;
}

void spill_what_crosses_pieces(Program& program, NodeId statement) {
  for (const NodeId id : program.needs(statement)) {
    Placement& placement = program.placements[id];
    if (placement.storage == Storage::local && placement.piece != program.placements[statement].piece)
      placement.storage = Storage::member;
  }
}

/// The last run of statements that happen only at an episode's end, if a slot changes in it.
void set_episode_end_apart(Program& program) {
  const std::vector<NodeId>& statements = program.schedule.at(static_cast<int>(Stage::row));
  const Guard at_the_end{{program.graph.ends_episode}};
  const auto waits = [&](NodeId id) { return std::ranges::count(program.placements[id].guards, at_the_end) > 0; };
  const auto learns = [&](NodeId id) { return waits(id) && program.graph[id].op == Op::assign; };
  const auto last = std::find_if(statements.rbegin(), statements.rend(), learns);
  if (last == statements.rend()) return;
  const auto begin = std::find_if_not(last, statements.rend(), waits).base();
  const auto end = std::find_if_not(last.base(), statements.end(), waits);
  for (auto id = begin; id != end; ++id) program.placements[*id].piece = episode_end_piece;
  for (const NodeId id : statements) spill_what_crosses_pieces(program, id);
}

}  // namespace

void divide(Program& program) {
  const std::vector<long> lengths = lengths_in(program);
  for (const std::vector<NodeId>& statements : program.schedule) {
    long whole = 0;
    for (const NodeId id : statements) whole += lengths[id];
    if (whole <= program.division.undivided) {
      if (&statements == &program.schedule.at(static_cast<int>(Stage::row))) set_episode_end_apart(program);
      continue;
    }
    int piece = 0;
    long room = 0;
    for (const NodeId id : statements) {
      if (room <= 0) {
        ++piece;
        room = program.division.piece;
      }
      room -= lengths[id];
      program.placements[id].piece = piece;
    }
    for (const NodeId id : statements) spill_what_crosses_pieces(program, id);
  }
}

}  // namespace hunch::ir
