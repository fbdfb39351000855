#include "runtime/analysis/simulate/input_sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/model/error.hpp"

namespace hunch {
namespace {

using kernel::InputSource;

bool is_among(const std::string& name, const std::vector<std::string>& names) {
  return std::ranges::find(names, name) != names.end();
}

class OriginChooser {
 public:
  OriginChooser(const ModelInfo& model, const std::vector<bool>& in_data)
      : model_(model), in_data_(in_data), is_response_(model.inputs.size()) {
    for (const ResponseInfo& response : model.responses) is_response_[response.input] = true;
    origins_.sources.assign(model.inputs.size(), InputSource::data);
    origins_.drawn = is_response_;
    find_computable();
  }

  InputSources choose(const std::vector<std::string>& replay) {
    draw_what_the_data_lacks();
    draw_what_follows_from_draws();
    read_what_is_needed();
    check_columns();
    guard_replay(replay);
    if (std::ranges::count(origins_.drawn, true) == 0) {
      origins_.warnings.push_back(fmt::format(
          "model '{}' draws nothing, as it has no response and the data has its inputs; without an observed input's "
          "column, that input is drawn",
          model_.name));
    }
    return origins_;
  }

 private:
  void draw(std::size_t input, InputSource origin) {
    origins_.sources[input] = origin;
    origins_.drawn[input] = true;
    origins_.draws_states = origins_.draws_states || origin == InputSource::model;
  }

  /// Those whose sources are in the data, can be drawn, or can be computed in turn. A formula may read its own past.
  void find_computable() {
    for (const InputInfo& input : model_.inputs) computable_.push_back(input.has_formula);
    const auto is_supplied = [&](int i) {
      const InputInfo& input = model_.inputs[i];
      return in_data_[i] || computable_[i] || is_response_[i] || input.has_task || input.drawn_by_model;
    };
    for (std::size_t round = 0; round < model_.inputs.size(); ++round) {
      for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
        if (computable_[i]) computable_[i] = std::ranges::all_of(model_.inputs[i].formula_reads, is_supplied);
      }
    }
  }

  /// Whether its formula gives its cells: it has no column, or that column followed from what is now drawn.
  [[nodiscard]] bool by_formula(std::size_t input) const {
    return model_.inputs[input].has_formula && !is_response_[input] && origins_.sources[input] == InputSource::data &&
           (!in_data_[input] || origins_.drawn[input]);
  }

  void draw_what_the_data_lacks() {
    for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
      if (in_data_[i] || (computable_[i] && !is_response_[i])) continue;
      if (model_.inputs[i].has_task) {
        draw(i, InputSource::task);
      } else if (model_.inputs[i].drawn_by_model && !is_response_[i]) {
        draw(i, InputSource::model);
      }
    }
  }

  void draw_what_follows_from_draws() {
    const auto is_drawn = [&](int input) -> bool { return origins_.drawn[input]; };
    for (bool changed = true; changed;) {
      changed = false;
      for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
        const InputInfo& input = model_.inputs[i];
        if (origins_.drawn[i]) continue;
        if (std::ranges::any_of(input.formula_reads, is_drawn)) {
          origins_.drawn[i] = true;
          changed = true;
        } else if (input.has_task && std::ranges::any_of(input.task_reads, is_drawn)) {
          draw(i, InputSource::task);
          changed = true;
        }
      }
    }
  }

  /// What `run` and `fit` will read in the output, and what the draws mention.
  [[nodiscard]] std::vector<bool> needed() const {
    std::vector<bool> needed(model_.inputs.size());
    for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
      const InputInfo& input = model_.inputs[i];
      if (input.read || is_response_[i]) needed[i] = true;
      if (origins_.sources[i] == InputSource::data) continue;
      for (const int other : origins_.sources[i] == InputSource::task ? input.task_reads : input.model_reads) {
        needed[other] = true;
      }
    }
    for (std::size_t round = 0; round < needed.size(); ++round) {
      for (std::size_t i = 0; i < needed.size(); ++i) {
        if (!(needed[i] || origins_.drawn[i]) || !model_.inputs[i].has_formula) continue;
        for (const int source : model_.inputs[i].formula_reads) {
          // A computed response is drawn only where its sources give it a cell, if the data has them.
          if (by_formula(i) || (is_response_[i] && !in_data_[i] && in_data_[source])) needed[source] = true;
        }
      }
    }
    return needed;
  }

  void read_what_is_needed() {
    const std::vector<bool> wanted = needed();
    std::vector<std::string> lacking;
    for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
      origins_.from_data.push_back(wanted[i] && in_data_[i] && origins_.sources[i] == InputSource::data &&
                                   !by_formula(i));
      if (wanted[i] && !in_data_[i] && !origins_.drawn[i] && !by_formula(i)) lacking.push_back(model_.inputs[i].name);
    }
    if (lacking.empty()) return;
    throw Error(fmt::format(
        "cannot simulate model '{}': nothing supplies '{}'\n  hint: give --data with a column for {}, or say how the "
        "task draws it, as in 'input {} : ... ~ uniform'",
        model_.name, fmt::join(lacking, "' or '"), lacking.size() == 1 ? "it" : "each", lacking.front()));
  }

  /// A drawn column must mean one thing, and cannot also divide the rows, which is done before anything is drawn.
  void check_columns() const {
    for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
      const InputInfo& input = model_.inputs[i];
      if (!origins_.drawn[i]) continue;
      for (const std::string& name : {input.name, input.columns.front()}) {
        if (!is_among(name, model_.dividers())) continue;
        throw Error(fmt::format(
            "cannot simulate model '{}': '{}' would be drawn, but it divides the rows into sequences or episodes\n"
            "  hint: give --data with a column for it, and let it depend on nothing that is drawn",
            model_.name, input.name));
      }
      for (std::size_t j = 0; j < model_.inputs.size(); ++j) {
        const bool in_use = origins_.drawn[j] || origins_.from_data[j];
        if (j == i || !in_use || !is_among(input.columns.front(), model_.inputs[j].columns)) continue;
        throw Error(
            fmt::format("cannot simulate model '{0}': '{1}' is drawn, but '{2}' reads the same column\n"
                        "  hint: compute one from the other, as in 'let {2} = {1}'",
                        model_.name, input.name, model_.inputs[j].name));
      }
    }
  }

  /// Whether the input is that one, or is computed from it.
  [[nodiscard]] bool follows(int input, int source) const {
    std::vector<int> found{input};
    for (std::size_t next = 0; next < found.size(); ++next) {
      for (const int other : model_.inputs[found[next]].formula_reads) {
        if (std::ranges::count(found, other) == 0) found.push_back(other);
      }
    }
    return std::ranges::count(found, source) > 0;
  }

  void guard_replay(const std::vector<std::string>& replay) {
    std::string choice;
    std::vector<std::string> stale;
    for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
      const InputInfo& input = model_.inputs[i];
      const bool vouched_for = is_among(input.name, replay);
      if (vouched_for && origins_.drawn[i]) {
        origins_.warnings.push_back(
            fmt::format("model '{}' draws '{}', in spite of --replay", model_.name, input.name));
      }
      if (!input.read_by_observer) continue;
      for (const ResponseInfo& response : model_.responses) {
        const int own = static_cast<int>(i);
        const bool is_old_source = !origins_.drawn[i] && follows(response.input, own);
        if (follows(own, response.input) || is_old_source) choice = model_.inputs[response.input].name;
      }
      if (!origins_.drawn[i] && !input.has_task && !vouched_for) stale.push_back(input.name);
    }
    if (choice.empty() || stale.empty()) return;
    throw Error(fmt::format(
        "cannot simulate model '{0}': its observer reads the response '{1}', so new choices would meet the data's old "
        "'{2}'\n  hint: say how the task produces it, as in 'input {3} : ... ~ ...'; or, if it does not depend on "
        "the choices, add --replay {4}",
        model_.name, choice, fmt::join(stale, "' and '"), stale.front(), fmt::join(stale, ",")));
  }

  const ModelInfo& model_;
  const std::vector<bool>& in_data_;
  std::vector<bool> is_response_, computable_;
  InputSources origins_;
};

}  // namespace

InputSources choose_input_sources(const ModelInfo& model, const std::vector<bool>& in_data,
                                  const std::vector<std::string>& replay) {
  if (const auto leak = std::ranges::find(model.responses, true, &ResponseInfo::leaks); leak != model.responses.end()) {
    throw Error(
        fmt::format("cannot simulate model '{}': its response '{}' leaks, so drawing it would need its own value\n"
                    "  hint: simulate a variant in which it reads only what came before it",
                    model.name, model.inputs[leak->input].name));
  }
  if (!model.can_simulate) {
    throw Error(
        fmt::format("cannot simulate model '{}': with 'estimate ... each subject', its first row depends on its last\n"
                    "  hint: simulate a variant with fixed tables, or with 'each row'",
                    model.name));
  }
  return OriginChooser(model, in_data).choose(replay);
}

void check_replay(const std::vector<std::string>& replay, std::span<const Model> models) {
  std::vector<std::string> inputs;
  for (const Model& model : models) {
    for (const InputInfo& input : model.info().inputs) {
      if (!is_among(input.name, inputs)) inputs.push_back(input.name);
    }
  }
  for (const std::string& name : replay) {
    if (is_among(name, inputs)) continue;
    throw UsageError(
        fmt::format("--replay: no model has an input '{}'; the inputs are {}", name, fmt::join(inputs, ", ")));
  }
}

}  // namespace hunch
