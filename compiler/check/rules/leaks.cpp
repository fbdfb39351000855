// Nothing may be predicted from itself. An error shows the chain of mentions by which it is.
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/check/rules/rules.hpp"
#include "compiler/model/dependence.hpp"
#include "compiler/model/mentions.hpp"

namespace hunch::check {
namespace {

using Part = Dependence::Part;
using Step = Dependence::Step;

class Leaks {
 public:
  Leaks(const typed::Model& model, Diagnostics& diagnostics)
      : model_(model), diagnostics_(diagnostics), graph_(model) {}

  void responses() {
    for (int i = 0; i < std::ssize(model_.responses); ++i) {
      const typed::Likelihood& response = model_.responses[i];
      if (!response.subject) continue;
      reject_double_score(i);
      const std::vector<Step> chain = way_back(response.distribution, response.subject->ref);
      if (response.leaks) {
        declared_leak(i);
      } else if (!chain.empty()) {
        Diagnostic& error =
            diagnostics_.error(Code::leak, *chain[0].mention, "the response '{}' is predicted from itself: {}",
                               response.name, spell(response.name, chain));
        show(chain, error).hint("{}", mend(chain));
        // Its time would mostly say the same again.
        i = std::max(i, response.partner);
      }
    }
  }

  void tasks() {
    for (int i = 0; i < std::ssize(model_.inputs); ++i) {
      const typed::Input& input = model_.inputs[i];
      if (!input.distribution) continue;
      const std::vector<Step> chain = way_back(input.distribution, i);
      const bool of_response =
          std::ranges::any_of(chain, [](const Step& step) { return step.node.part == Part::response; });
      if (chain.empty() || (of_response && diagnostics_.count() > 0)) continue;
      Diagnostic& error = diagnostics_.error(Code::leak, *chain[0].mention, "the input '{}' is drawn from itself: {}",
                                             input.name, spell(input.name, chain));
      show(chain, error).hint("{}", mend(chain));
    }
  }

  void observation(const typed::Likelihood& observation) {
    if (!observation.subject) return;
    const Expr& subject = *observation.subject;
    Mentions mentions(model_, Mentions::Through::lets_and_memories);
    mentions.walk(observation.distribution, [&](const Mention& mention) {
      const Expr& expr = *mention.expr;
      if (mention.lag > 0) return false;
      if (expr.op != subject.op || !(expr.op == Op::input ? overlap(expr.ref, subject.ref) : expr.ref == subject.ref))
        return true;
      Diagnostic& error =
          diagnostics_.error(Code::leak, expr.span, "the observation '{}' is explained by itself", observation.name);
      mentions.trace(mention, error.hint("use `prev`, so that only earlier rows explain it"));
      return false;
    });
  }

  void estimate() {
    if (!model_.estimate) return;
    const std::vector<bool> free = graph_.free_params();
    std::set<int> reported;
    for (const Step& step : graph_.reach(graph_.observer())) {
      if (step.node.part != Part::param || !free[step.node.index] || !reported.insert(step.node.index).second) continue;
      diagnostics_
          .error(Code::estimate, *step.mention,
                 "the free parameter '{}' reaches the observer of a model with `estimate`", title(step))
          .note(model_.estimate->span, "the tables are estimated here")
          .hint("fix it with a `let`, or let the tables learn by `dirichlet` instead");
    }
  }

 private:
  void declared_leak(int index) {
    const typed::Likelihood& response = model_.responses[index];
    if (is_time_of_pair(response)) return;
    const auto is_own = [&](int other) { return other == index || other == response.partner; };
    if (std::ranges::any_of(indices_of(graph_.reach({}, {response.distribution}), Part::response, true), is_own)) {
      diagnostics_.error(Code::cycle, response.distribution->span,
                         "the response '{}' is defined in terms of its own score", response.name);
    }
    for (const int own : {index, response.partner}) {
      if (own >= 0 && !way_back(response.distribution, model_.responses[own].subject->ref).empty()) return;
    }
    diagnostics_
        .error(Code::leak, response.span, "the response '{}' is declared to leak, but does not depend on itself",
               response.name)
        .hint("remove `leaks`");
  }

  [[nodiscard]] bool overlap(int input, int other) const {
    return graph_.share_column(input, other) || graph_.is_computed_from(input, other) ||
           graph_.is_computed_from(other, input);
  }

  void reject_double_score(int index) {
    const typed::Likelihood& response = model_.responses[index];
    for (int i = 0; i < index; ++i) {
      const typed::Likelihood& other = model_.responses[i];
      if (!other.subject || !overlap(other.subject->ref, response.subject->ref)) continue;
      diagnostics_
          .error(Code::duplicate, response.span, "the column '{}' is scored twice",
                 model_.inputs[response.subject->ref].column)
          .note(other.span, "it is also scored here");
      return;
    }
  }

  /// The shortest chain from a distribution to the same row of the input that it draws; empty if there is none.
  [[nodiscard]] std::vector<Step> way_back(const ExprPtr& distribution, int input) const {
    const std::vector<Step> steps = graph_.reach({}, {distribution}, true);
    const auto end = std::ranges::find_if(steps, [&](const Step& step) {
      return step.node.part == Part::input && step.rows != Dependence::Rows::earlier &&
             (graph_.share_column(step.node.index, input) || graph_.is_computed_from(input, step.node.index));
    });
    std::vector<Step> chain;
    if (end == steps.end()) return chain;
    for (auto i = static_cast<int>(end - steps.begin()); i >= 0; i = steps[i].from) chain.push_back(steps[i]);
    std::ranges::reverse(chain);
    return chain;
  }

  [[nodiscard]] std::string title(const Step& step) const {
    const int i = step.node.index;
    switch (step.node.part) {
      case Part::input: return model_.inputs[i].name;
      case Part::param: return model_.params[i].name;
      case Part::let: return model_.lets[i].name;
      case Part::memory: return model_.memories[i].name;
      case Part::memory_start: return "the start of " + model_.memories[i].name;
      case Part::table: return model_.tables[i].name;
      case Part::learning: return "the learning of " + model_.tables[i].name;
      case Part::state:
      case Part::evidence: return model_.states[i].name;
      case Part::prediction: return "the forecast of " + model_.observations[i].name;
      case Part::observation: return "observe " + model_.observations[i].name;
      case Part::row: return step.mention != nullptr ? quote(*step.mention) : "every row";
      case Part::response: return "response " + model_.responses[i].name;
      default: return "the `~` of " + model_.inputs[i].name;
    }
  }

  [[nodiscard]] std::string spell(const std::string& first, const std::vector<Step>& chain) const {
    std::vector<std::string> titles = {first};
    for (std::size_t i = 0; i < chain.size(); ++i) {
      if (is_shown(i, chain.size())) {
        titles.push_back(title(chain[i]));
      } else if (titles.back() != "...") {
        titles.emplace_back("...");
      }
    }
    return fmt::format("{}", fmt::join(titles, " <- "));
  }

  static bool is_shown(std::size_t position, std::size_t length) { return position < 5 || position + 5 >= length; }

  Diagnostic& show(const std::vector<Step>& chain, Diagnostic& error) const {
    for (std::size_t i = 1; i < chain.size(); ++i) {
      if (chain[i].mention == nullptr || !is_shown(i, chain.size())) continue;
      error.note(*chain[i].mention, "{} uses {}", title(chain[i - 1]), title(chain[i]));
    }
    return error;
  }

  [[nodiscard]] std::string mend(const std::vector<Step>& chain) const {
    if (chain.back().rows == Dependence::Rows::all)
      return "`estimate ... each subject` sees every row; `each row` sees only the past";
    for (const Step& step : chain) {
      if (step.node.part == Part::memory)
        return fmt::format("'{0}' has already learned from this row; write `prev({0})`", title(step));
      if (step.node.part == Part::row) {
        return fmt::format(
            "{} has seen all of this row's observations; use `forecast`, with `given` for those that came first",
            title(step));
      }
      if (step.node.part == Part::response || step.node.part == Part::task)
        return "one of them must come first; use `prev` in the other";
    }
    const auto is_computed = [&](const typed::Likelihood& response) {
      return model_.inputs[response.subject->ref].formula != nullptr;
    };
    const auto is_last = [&](const typed::Likelihood& response) {
      return response.subject->ref == chain.back().node.index;
    };
    if (chain.back().node.part == Part::input && std::ranges::any_of(model_.responses, is_computed) &&
        std::ranges::none_of(model_.responses, is_last)) {
      return fmt::format(
          "'{}' counts as the response, which is computed from it; if it is known before the answer, as a stimulus is, "
          "score the recorded choice, or give the data a column for the response and drop its formula",
          title(chain.back()));
    }
    return "use `prev`, so that it depends only on its earlier rows";
  }

  const typed::Model& model_;
  Diagnostics& diagnostics_;
  Dependence graph_;
};

}  // namespace

void check_dependence(const typed::Model& model, Diagnostics& diagnostics) {
  Leaks leaks(model, diagnostics);
  leaks.responses();
  leaks.tasks();
  for (const typed::Likelihood& observation : model.observations) leaks.observation(observation);
  leaks.estimate();
}

}  // namespace hunch::check
