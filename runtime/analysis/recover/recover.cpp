#include "runtime/analysis/recover/recover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/kernel/random.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch {
namespace {

constexpr long most_parameter_draws = 100;

std::vector<std::string> names_of_truths(std::span<const Generation> generations) {
  std::vector<std::string> names;
  for (const Generation& generation : generations) {
    for (const ParamInfo& param : generation.generator.info().params) {
      if (std::ranges::count(names, param.name) == 0) names.push_back(param.name);
    }
  }
  return names;
}

std::vector<double> truths_under(const std::vector<std::string>& names, const Generation& generation,
                                 std::size_t member) {
  std::vector<double> truths(names.size(), not_available);
  const auto& params = generation.generator.info().params;
  for (std::size_t i = 0; i < params.size(); ++i) {
    truths[std::ranges::find(names, params[i].name) - names.begin()] = generation.truths[member][i];
  }
  return truths;
}

Refit refit_of(const Generation& generation, const ModelFits& fits, std::size_t member) {
  const ModelInfo& model = fits.model.info();
  const Fit& fit = fits.fits[member];
  Refit refit{generation.generator.info().name, score_of(model.name, generation.cohort[member].name, fit)};
  if (model.name != refit.generated_by || fit.status == FitStatus::failed) return refit;
  const FreeParams free = fits.free();
  for (const int param : free.estimated()) {
    if (stays_zero(model.params[param])) continue;
    refit.estimates.push_back(
        {model.params[param].name, generation.truths[member][param], fit.params[param], fit.se[param]});
  }
  return refit;
}

FreeParams params_not_given(const ModelInfo& model, const SubjectParams& params) {
  FitOptions options;
  for (std::size_t i = 0; i < model.params.size(); ++i) {
    options.fixed.push_back(params.given(i) ? std::optional(model.params[i].value) : std::nullopt);
  }
  return {model, options};
}

}  // namespace

Generator::Generator(std::span<const Simulator> all, std::size_t own, const ParamOptions& settings,
                     const std::vector<std::string>& replay)
    : simulator_(&all[own]),
      params_(simulator_->model(), settings),
      drawn_(params_not_given(simulator_->model().info(), params_)) {
  const ModelInfo& model = simulator_->model().info();
  for (const FreeParam& param : drawn_) {
    if (priors_.emplace_back(param).proper()) continue;
    throw Error(fmt::format(
        "cannot draw '{0}' of model '{1}', which has neither a prior nor two finite bounds\n  hint: declare one or the "
        "other, or give its values with --params, or hold it with --set {0}=VALUE",
        param.name, model.name));
  }
  for (const Simulator& fitted : all) handovers_.emplace_back(*simulator_, fitted, replay);
}

std::vector<std::string> Generator::warnings() const {
  std::vector<std::string> warnings;
  if (params_.subjects().empty()) return warnings;
  const ModelInfo& model = simulator_->model().info();
  for (const FreeParam& param : drawn_) {
    warnings.push_back(
        fmt::format("--params has no column '{}', so model '{}' draws it from its prior", param.name, model.name));
  }
  return warnings;
}

Generator::Drawn Generator::draw(Evaluator& evaluator, const Member& member) const {
  const ModelInfo& model = simulator_->model().info();
  Drawn drawn{.params = params_.values(member.params_of)};
  const auto keep = [&](long, long count, const double* cells) {
    drawn.lines.insert(drawn.lines.end(), cells, cells + count * simulator_->line_width());
  };
  for (std::uint64_t key = kernel::stream_key(simulator_->seed(), member.name);; ++drawn.redrawn) {
    key = kernel::stream_key(key, model.name);
    for (std::size_t i = 0; i < drawn_.size(); ++i) {
      drawn.params[drawn_[i].index] =
          priors_[i].quantile(kernel::Stream(kernel::stream_key(key, drawn_[i].name), 0, 0).uniform());
    }
    drawn_.break_sticks(drawn.params);
    const auto fault = simulator_->draw(evaluator, member, drawn.params, keep);
    if (!fault) return drawn;
    if (priors_.empty()) throw Error(*fault);
    if (drawn.redrawn + 1 == most_parameter_draws) {
      throw Error(fmt::format("{}\n  note: all {} draws of the parameters failed", *fault, most_parameter_draws));
    }
  }
}

Generation Generator::recover(std::vector<Member> cohort, int threads, const FitAll& fit) const {
  std::vector<Drawn> drawn(cohort.size());
  parallel_for(
      std::ssize(cohort), threads, [&] { return simulator_->evaluator(); },
      [&](Evaluator& evaluator, long member) { drawn[member] = draw(evaluator, cohort[member]); });

  Generation generation{.generator = simulator_->model(), .cohort = std::move(cohort)};
  for (const Drawn& member : drawn) {
    generation.truths.push_back(member.params);
    generation.redrawn += member.redrawn;
  }
  for (std::size_t model = 0; model < handovers_.size(); ++model) {
    std::vector<FitSubject> subjects;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      const Member& member = generation.cohort[i];
      subjects.push_back({member.name, handovers_[model].series(member, drawn[i].lines)});
    }
    generation.fits.push_back(fit(model, subjects));
  }
  return generation;
}

void write_generations(std::span<const Generation> generations, const Dataset& designs, const std::string& path) {
  const std::vector<std::string> truths = names_of_truths(generations);
  std::vector<std::string> headers{"generated_by", "model", "subject"};
  for (const int column : designs.kept()) headers.push_back(designs.headers()[column]);
  const std::vector<ModelFits>& plans = generations.front().fits;
  const FitColumns columns(plans, {.pooled = plans.front().group.has_value(), .truths = truths, .taken = headers});
  for (const std::string& header : columns.headers()) headers.push_back(header);

  TableWriter writer(path, headers);
  RowBlock row = writer.block();
  for (const Generation& generation : generations) {
    for (std::size_t model = 0; model < generation.fits.size(); ++model) {
      for (std::size_t i = 0; i < generation.cohort.size(); ++i) {
        row.text(generation.generator.info().name);
        row.text(generation.fits[model].model.info().name);
        row.text(generation.cohort[i].name);
        for (const int column : designs.kept()) row.cell(designs.constant(generation.cohort[i].design, column));
        const ModelFits& fits = generation.fits[model];
        columns.write(row, model, fits.fits[i], truths_under(truths, generation, i),
                      fits.group ? &*fits.group : nullptr);
        row.end_row();
      }
      writer.append(row);
      row.clear();
    }
  }
  writer.finish();
}

std::vector<Refit> refits_of(std::span<const Generation> generations) {
  std::vector<Refit> refits;
  for (const Generation& generation : generations) {
    for (const ModelFits& fits : generation.fits) {
      for (std::size_t i = 0; i < fits.fits.size(); ++i) refits.push_back(refit_of(generation, fits, i));
    }
  }
  return refits;
}

}  // namespace hunch
