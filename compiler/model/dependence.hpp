// What depends on what, by mention, on one row and across rows.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/model/types.hpp"

namespace hunch::check {

class Dependence {
 public:
  enum class Part : std::uint8_t {
    input,
    param,
    let,
    memory,
    memory_start,
    table,        ///< As a row uses it.
    learning,     ///< A table's rate, retain and toward.
    state,        ///< Its clauses.
    evidence,     ///< All that bears on a state.
    prediction,   ///< An observation's distribution.
    observation,  ///< With its subject, its `when` and its `weight`.
    row,          ///< Every observation.
    response,     ///< Its distribution.
    task,         ///< An input's `~`.
  };
  struct Node {
    Part part;
    int index = 0;
    auto operator<=>(const Node&) const = default;  // NOLINT(modernize-use-nullptr): it means the implicit 0
  };

  /// Which rows of a node are meant, seen from the row on which a search begins.
  enum class Rows : std::uint8_t { same, earlier, all };

  struct Step {
    Node node;
    Rows rows = Rows::same;
    bool after = false;
    const Span* mention = nullptr;  ///< Null where the language makes the link, and not the model's text.
    int from = -1;                  ///< The step before it.
  };

  explicit Dependence(const typed::Model& model);

  /// All that the nodes and expressions depend on, nearest first. With `through_draws`, an input of the same row
  /// depends on how it is drawn.
  [[nodiscard]] std::vector<Step> reach(const std::vector<Node>& nodes, const std::vector<ExprPtr>& exprs = {},
                                        bool through_draws = false) const;

  /// Whether two inputs read a column in common.
  [[nodiscard]] bool share_column(int input, int other) const;

  /// Whether `input` is computed from `source` of the same row.
  [[nodiscard]] bool is_computed_from(int input, int source) const;

  /// The states, observations and learned tables.
  [[nodiscard]] std::vector<Node> observer() const;

  /// For each parameter, whether a response depends on it.
  [[nodiscard]] std::vector<bool> free_params() const;

 private:
  struct Edge {
    Node to;
    Rows rows = Rows::same;
    const Span* mention = nullptr;
    bool after = false;
    bool draw = false;  ///< It orders what a simulation draws, or leads to what an input may be computed from.
  };
  using Edges = std::vector<Edge>;

  void link(Node from, const ExprPtr& expr);
  void link_inputs();
  void link_table(int index);
  void link_state(int index);
  void link_observation(int index);
  void link_evidence(Node site, const ExprPtr& clause);
  void collect(const Expr& expr, Rows rows, bool after, Edges& edges) const;
  Edges& edges(Node from) { return edges_[from]; }

  const typed::Model& model_;
  std::map<Node, Edges> edges_;
  std::vector<std::vector<std::string>> columns_;  ///< Of each input, sorted.
};

/// The indices of the steps' nodes of one part, in order, each once.
std::vector<int> indices_of(const std::vector<Dependence::Step>& steps, Dependence::Part part,
                            bool same_row_only = false);

}  // namespace hunch::check
