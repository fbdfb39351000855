// A C++ compiler takes time that is quadratic in a function's length, so a very long stage is cut into pieces.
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
    lengths[id] = std::min(lengths[id], program.bulk.undivided + 1);
  }
  return lengths;
}

void spill_what_crosses_pieces(Program& program, NodeId statement) {
  std::vector<NodeId> used = program.reads(statement);
  for (const Guard guard : program.placements[statement].guards) used.push_back(guard.test.flag);
  for (const NodeId id : used) {
    Placement& placement = program.placements[id];
    if (placement.storage != Storage::local || placement.piece == program.placements[statement].piece) continue;
    placement.storage = Storage::member;
    placement.spilled = true;
  }
}

}  // namespace

void divide(Program& program) {
  const std::vector<long> lengths = lengths_in(program);
  for (const std::vector<NodeId>& statements : program.schedule) {
    long whole = 0;
    for (const NodeId id : statements) whole += lengths[id];
    if (whole <= program.bulk.undivided) continue;
    int piece = 0;
    long room = 0;
    for (const NodeId id : statements) {
      if (room <= 0) {
        ++piece;
        room = program.bulk.piece;
      }
      room -= lengths[id];
      program.placements[id].piece = piece;
    }
    for (const NodeId id : statements) spill_what_crosses_pieces(program, id);
  }
}

}  // namespace hunch::ir
