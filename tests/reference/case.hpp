// A model, built, with one subject whose cells are written out.
#pragma once

#include <string>
#include <vector>

#include "tests/reference/generator/random_model.hpp"
#include "tests/reference/jobs.hpp"
#include "tests/support/catch.hpp"

namespace hunch::reference {

using Columns = std::vector<std::vector<double>>;

struct Case {
  typed::Model model;
  Model built;
  Rows rows;
  std::vector<double> params;

  Case(const std::string& text, const Columns& columns, Build build = Build::quick)
      : model(checked(text)), built(built_from(model, build)) {
    take(columns);
    for (const ParamInfo& param : built.info().params) params.push_back(param.value);
  }

  void take(const Columns& columns) { rows = {columns, random_marks(model, static_cast<int>(columns[0].size()), 0)}; }

  [[nodiscard]] Outcome run(Purpose purpose) const {
    return run_jobs(built, purpose, Lanes::one, {{&rows, params}})[0];
  }

  void check_against_reference() const {
    for (const Purpose purpose : {Purpose::readouts, Purpose::gradient}) {
      const Outcome outcome = run(purpose);
      INFO(outcome.failure);
      CHECK(outcome.failure.empty());
      const std::string fault = departure(model, purpose, {&rows, params}, outcome);
      INFO(fault);
      CHECK(fault.empty());
    }
  }
};

}  // namespace hunch::reference
