// The body of the function for one stage, or for a piece of one.
#pragma once

#include <set>
#include <span>
#include <string>

#include "compiler/emit/spelling.hpp"
#include "compiler/emit/text.hpp"

namespace hunch::emit {

/// A program that is being written.
struct Writing {
  Text& text;
  const ir::Program& program;
  const Spelling& spelling;
  std::set<std::string> quoted;  ///< The declarations that a comment has given in full.
};

/// Statements that are in the piece for an episode's end become one call of it, unless all are.
void write_stage(Writing& writing, std::span<const ir::NodeId> statements);

/// One line for each type, with its names. `suffix` follows each name.
void write_declarations(Text& text, const std::vector<std::pair<std::string, std::string>>& types_and_names,
                        std::string_view suffix = "");

}  // namespace hunch::emit
