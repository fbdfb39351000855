#include "compiler/commands/diagram.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

#include "compiler/model/mentions.hpp"

namespace hunch::cli {
namespace {

class DiagramBuilder {
 public:
  using Kind = report::Diagram::Kind;
  using Op = typed::Op;

  explicit DiagramBuilder(const typed::Model& model) : model_(model) {
    add_nodes();
    for (std::size_t i = 0; i < model.tables.size(); ++i) {
      const typed::Table& table = model.tables[i];
      link(tables_[i], {table.values, table.rate, table.retain, table.toward});
    }
    for (std::size_t i = 0; i < model.states.size(); ++i) {
      const typed::State& state = model.states[i];
      link(states_[i], {state.start, state.step, state.drift});
      if (state.kind == typed::State::Kind::real || (state.kind == typed::State::Kind::carried && !state.step)) {
        join(states_[i], states_[i], true);
      }
    }
    for (std::size_t i = 0; i < model.memories.size(); ++i)
      link(memories_[i], {model.memories[i].start, model.memories[i].step});
    for (std::size_t i = 0; i < model.observations.size(); ++i) {
      const typed::Likelihood& seen = model.observations[i];
      link(observations_[i],
           {seen.distribution, seen.when, seen.weight, seen.subject->op == Op::let ? seen.subject : nullptr});
    }
    for (std::size_t i = 0; i < model.responses.size(); ++i) {
      link(responses_[i], {model.responses[i].distribution, model.responses[i].when});
    }
    for (std::size_t i = 0; i < readouts_.size(); ++i) link(readouts_[i], {model.lets[model.readouts[i].let].body});
    for (int i = 0; i < std::ssize(model.inputs); ++i) {
      if (model.inputs[i].formula && stands_for_.contains({Op::input, i}))
        link(input_node(i), {model.inputs[i].formula});
    }
    for (const auto& [ends, lagged] : edges_) diagram.edges.push_back({ends.first, ends.second, lagged});
  }

  report::Diagram diagram;

 private:
  std::size_t add(Kind kind, const std::string& name, const std::string& detail) {
    diagram.nodes.push_back({kind, name, detail});
    return diagram.nodes.size() - 1;
  }

  [[nodiscard]] std::string size_of(const typed::Type& type) const {
    if (type.domains.empty()) return "real";
    long size = 1;
    for (const typed::DomainId domain : type.domains) size *= model_.domains[domain].size();
    return fmt::format("{} {}", size, type.kind == typed::Type::Kind::level ? "levels" : "entries");
  }

  void add_nodes() {
    constexpr std::array table_kinds{"fixed", "learned", "estimated"};
    for (const typed::Table& table : model_.tables) {
      tables_.push_back(add(Kind::table, table.name, table_kinds.at(static_cast<std::size_t>(table.kind))));
    }
    for (const typed::State& state : model_.states) {
      const std::string size = size_of(state.type);
      states_.push_back(
          add(Kind::state, state.name, state.kind == typed::State::Kind::fresh ? size + ", afresh" : size));
    }
    for (const typed::Memory& memory : model_.memories)
      memories_.push_back(add(Kind::memory, memory.name, size_of(memory.type)));
    for (const typed::Likelihood& seen : model_.observations) {
      observations_.push_back(add(Kind::observation, seen.name, size_of(seen.subject->type)));
      stands_for_.try_emplace({seen.subject->op, seen.subject->ref}, observations_.back());
    }
    for (const typed::Likelihood& response : model_.responses) {
      responses_.push_back(add(Kind::response, response.name, size_of(response.subject->type)));
      stands_for_.try_emplace({response.subject->op, response.subject->ref}, responses_.back());
    }
    for (std::size_t i = 0; model_.responses.empty() && i < model_.readouts.size(); ++i) {
      readouts_.push_back(add(Kind::readout, model_.readouts[i].name, ""));
    }
  }

  /// An input that is observed, or is a response, has that node. Any other gets one when it is first mentioned.
  std::size_t input_node(int input) {
    const auto [entry, is_new] = stands_for_.try_emplace({Op::input, input});
    if (is_new) entry->second = add(Kind::input, model_.inputs[input].name, size_of(model_.inputs[input].type));
    return entry->second;
  }

  std::vector<std::size_t> nodes_named_by(const typed::Expr& expr) {
    std::vector<std::size_t> nodes;
    for (const int state : expr.states) nodes.push_back(states_[state]);
    switch (expr.op) {
      case Op::input: return {input_node(expr.ref)};
      case Op::state:
      case Op::viterbi:
      case Op::state_bayesian_surprise:
      case Op::state_corrected_surprise:
      case Op::commitment: return {states_[expr.ref]};
      case Op::memory:
      case Op::memory_before: return {memories_[expr.ref]};
      case Op::table:
      case Op::counts:
      case Op::table_bayesian_surprise:
      case Op::table_corrected_surprise: return {tables_[expr.ref]};
      case Op::forecast_observation: return {observations_[expr.ref]};
      case Op::predictive_surprise: return expr.ref < 0 ? observations_ : std::vector{observations_[expr.ref]};
      case Op::score: return {responses_[expr.ref]};
      default: return nodes;
    }
  }

  void join(std::size_t from, std::size_t to, bool lagged) {
    edges_.try_emplace({from, to}, true).first->second &= lagged;
  }

  void link(std::size_t to, const std::vector<typed::ExprPtr>& clauses) {
    std::set<int> params;
    check::Mentions mentions(model_);
    for (const typed::ExprPtr& clause : clauses) {
      mentions.walk(clause, [&](const check::Mention& mention) {
        const typed::Expr& expr = *mention.expr;
        const bool lagged = mention.lag > 0 || expr.op == Op::memory_before;
        if (expr.op == Op::param) params.insert(expr.ref);
        const auto observed = expr.op == Op::let ? stands_for_.find({Op::let, expr.ref}) : stands_for_.end();
        if (observed != stands_for_.end() && (observed->second != to || lagged)) {
          join(observed->second, to, lagged);
          return false;
        }
        // A forecast is made from earlier rows alone, unless something of this one is given.
        const bool forecasts = expr.op == Op::forecast_states || expr.op == Op::forecast_observation;
        for (const std::size_t from : nodes_named_by(expr)) {
          if (from != to || lagged) join(from, to, lagged || (forecasts && expr.given.empty()));
        }
        for (const int given : expr.given) join(observations_[given], to, lagged);
        return true;
      });
    }
    for (const int param : params) diagram.nodes[to].params.push_back(model_.params[param].name);
  }

  const typed::Model& model_;
  std::vector<std::size_t> tables_, states_, memories_, observations_, responses_, readouts_;
  std::map<std::pair<Op, int>, std::size_t> stands_for_;
  std::map<std::pair<std::size_t, std::size_t>, bool> edges_;
};

}  // namespace

report::Diagram diagram_of(const typed::Model& model) { return DiagramBuilder(model).diagram; }

}  // namespace hunch::cli
