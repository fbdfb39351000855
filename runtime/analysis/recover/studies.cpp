#include "runtime/analysis/recover/studies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "runtime/analysis/sample/posterior_summary.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/kernel/random.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

constexpr long most_attempts = 100;
/// What `run` gives for each row, and then for the whole study.
constexpr std::size_t numbers_of_row = 5, numbers_of_study = 3;

std::vector<std::string> names_of_halves(const std::vector<PlannedEffect>& effects) {
  std::vector<std::string> names;
  for (const PlannedEffect& effect : effects) {
    if (std::ranges::count(names, effect.name) == 0) names.push_back(effect.name);
  }
  return names;
}

/// Each design goes through every combination of the halves, so that no effect is confounded with it.
std::vector<long> deal_designs(const Dataset& designs, const std::vector<PlannedEffect>& effects, long subjects) {
  const std::size_t halvings = names_of_halves(effects).size();
  std::vector<long> dealt(subjects);
  for (std::size_t i = 0; i < dealt.size(); ++i) dealt[i] = static_cast<long>(i >> halvings) % designs.subjects();
  return dealt;
}

/// Bit k of a subject's index says which half of the kth name it is in.
Study plan_study(const Simulator& simulator, const std::vector<PlannedEffect>& effects,
                 const std::vector<long>& designs) {
  Study study;
  for (std::size_t i = 0; i < designs.size(); ++i) {
    study.subjects.push_back(std::to_string(i + 1));
    study.sessions.push_back({i, 0, simulator.design({.design = designs[i]})});
  }
  const std::vector<std::string> names = names_of_halves(effects);
  for (const PlannedEffect& effect : effects) {
    const std::size_t bit = std::ranges::find(names, effect.name) - names.begin();
    std::vector<std::string> cells(designs.size());
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = std::to_string((i >> bit) & 1U);
    study.covariates.push_back(code_covariate(effect.name, cells));
    study.covariates.back().params = effect.params;
  }
  return study;
}

/// By the name of a row.
std::map<std::string, double> posterior_means(const TextTable& table, const std::string& model) {
  std::map<std::string, double> means;
  const auto parameter = table.find("parameter");
  if (!parameter) {
    const PosteriorDraws draws = read_draws(table);
    for (std::size_t column = 0; column < draws.columns.size(); ++column) {
      const std::vector<double> values = draws.column(column);
      means[draws.columns[column]] =
          std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    }
    return means;
  }
  const int mean = table.require("mean");
  table.check_unambiguous(mean);
  const auto owner = table.find("model");
  for (long row = 0; row < table.rows(); ++row) {
    if (owner && table.text(row, *owner) != model) continue;
    const std::string_view name = table.text(row, *parameter);
    if (means.emplace(name, table.number(row, mean)).second) continue;
    throw Error(fmt::format("{}: {} already has a row; keep one", table.where(row), show_cell(name)));
  }
  return means;
}

bool can_be_zero(const GroupModel& model, const GroupRow& row) {
  const Link& link = model.params()[row.param].link;
  return row.kind == GroupRow::Kind::typical ? link.lower < 0 && link.upper > 0 : row.kind != GroupRow::Kind::sd;
}

}  // namespace

double fewest_subjects(const std::vector<PlannedEffect>& effects) {
  return std::ldexp(2, static_cast<int>(names_of_halves(effects).size()));
}

StudySimulator::StudySimulator(const Simulator& simulator, const std::vector<std::string>& replay,
                               const StudyPlan& plan, long subjects)
    : simulator_(&simulator),
      handover_(simulator, simulator, replay),
      chains_(plan.chains),
      designs_(deal_designs(simulator.data(), plan.effects, subjects)),
      planned_(simulator.model(), plan_study(simulator, plan.effects, designs_), plan.group),
      given_(planned_.rows().size()) {
  const ModelInfo& model = simulator.model().info();
  if (planned_.params().empty()) {
    throw Error(fmt::format("model '{}' has no free parameter, so a study has nothing to recover", model.name));
  }
  check_size_of_draws(planned_, chains_);
  if (plan.posterior != nullptr) take_posterior(*plan.posterior);
  for (const PlannedEffect& effect : plan.effects) {
    for (const SampledParam& param : planned_.params()) {
      if (param.common || !(effect.params.empty() || is_among(model.params[param.index], effect.params))) continue;
      given_[planned_.find_row(param.name + "." + effect.name).value()] = effect.size;
    }
  }
}

void StudySimulator::take_posterior(const TextTable& table) {
  const std::string& model = planned_.model().info().name;
  const std::map<std::string, double> means = posterior_means(table, model);
  for (std::size_t r = 0; r < given_.size(); ++r) {
    const GroupRow& row = planned_.rows()[r];
    const bool is_sd = row.kind == GroupRow::Kind::sd;
    if (!is_sd && row.kind != GroupRow::Kind::mean) continue;
    const auto found = means.find(row.name);
    if (found == means.end()) {
      const std::string& param = planned_.params()[row.param].name;
      throw Error(fmt::format("{} has no {} for model '{}'\n  hint: give a posterior of this model, or {}",
                              table.name(), row.name, model,
                              is_sd ? fmt::format("give everybody one value with --common {}", param)
                                    : fmt::format("hold the parameter with --set {}=VALUE", param)));
    }
    if (!std::isfinite(found->second) || (is_sd && found->second <= 0)) {
      throw Error(fmt::format("{}: {} is {}; give a {} number", table.name(), row.name, found->second,
                              is_sd ? "positive" : "finite"));
    }
    // Subjects who are seen once differ by both sds.
    const auto within = is_sd ? means.find(row.name + "_within") : means.end();
    given_[r] = within == means.end() ? found->second : std::hypot(found->second, within->second);
  }
}

std::optional<std::string> StudySimulator::draw_subjects(long study, std::uint64_t key, const sample::Vector& group,
                                                         Drawn& drawn) const {
  const sample::Hierarchy& hierarchy = planned_.hierarchy();
  sample::Columns means(hierarchy.units(), hierarchy.varying);
  hierarchy.find_means(0, group, nullptr, means);
  Evaluator evaluator = simulator_->evaluator();
  std::vector<double> params, lines;
  const auto keep = [&](long, long count, const double* cells) {
    lines.insert(lines.end(), cells, cells + count * simulator_->line_width());
  };
  for (std::size_t n = 0; n < designs_.size(); ++n) {
    const Member member{fmt::format("{} of study {}", n + 1, study), designs_[n]};
    kernel::Stream random(key, n, 1);
    lines.clear();
    for (long attempt = 1;; ++attempt, ++drawn.redrawn) {
      params = planned_.held_values();
      for (std::size_t j = 0; j < hierarchy.params(); ++j) {
        const SampledParam& param = planned_.params()[j];
        const double z = param.common ? group[hierarchy.common[j - hierarchy.varying]]
                                      : means[j][n] + std::exp(hierarchy.log_sd(0, j, group)) * random.normal();
        params[param.index] = param.link.from_line(z).value;
      }
      planned_.free().break_sticks(params);
      auto fault = simulator_->draw(evaluator, member, params, keep);
      if (!fault) break;
      if (attempt == most_attempts) return fault;
    }
    drawn.study.sessions[n].series = handover_.series(member, lines);
  }
  return std::nullopt;
}

StudySimulator::Drawn StudySimulator::draw(long study) const {
  const sample::Hierarchy& hierarchy = planned_.hierarchy();
  const std::vector<GroupRow>& rows = planned_.rows();
  Drawn drawn{.study = planned_.study()};
  sample::State state(hierarchy);
  std::uint64_t key = kernel::stream_key(simulator_->seed(), std::to_string(study));
  for (long attempt = 1;; ++attempt) {
    key = kernel::stream_key(key, planned_.model().info().name);
    bool is_fixed = true;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      if (rows[r].kind == GroupRow::Kind::typical) continue;
      double& number = state.group[rows[r].number];
      if (const std::optional<double> given = given_[r]) {
        number = rows[r].kind == GroupRow::Kind::sd ? std::log(*given) : *given;
        continue;
      }
      is_fixed = false;
      const double share = kernel::Stream(kernel::stream_key(key, rows[r].name), 0, 0).uniform();
      number = hierarchy.group[rows[r].number].quantile(share);
    }
    const auto fault = draw_subjects(study, key, state.group, drawn);
    if (!fault) break;
    if (is_fixed || attempt == most_attempts) {
      throw Error(fmt::format("{}\n  note: all {} draws of its parameters failed", *fault, most_attempts));
    }
  }
  planned_.append_draw(state, drawn.truths);
  drawn.truths.resize(rows.size());
  for (std::size_t r = 0; r < rows.size(); ++r) drawn.truths[r] = given_[r].value_or(drawn.truths[r]);
  return drawn;
}

std::vector<double> StudySimulator::run(long study) const {
  Drawn drawn = draw(study);
  ChainOptions chains = chains_;
  chains.seed = kernel::stream_key(chains.seed, "chains", std::to_string(study));
  const GroupModel model(planned_.model(), std::move(drawn.study), planned_.options());
  const PosteriorDraws draws = sample_posterior(model, chains).draws;
  const std::vector<sample::Summary> table = summarise_table(draws, drawn.truths.size(), 1);
  kernel::Stream random(chains.seed, 0, 0);
  std::vector<double> numbers;
  for (std::size_t r = 0; r < table.size(); ++r) {
    const double truth = drawn.truths[r];
    const auto below = std::ranges::count_if(draws.column(r), [=](double value) { return value < truth; });
    // Spread over the gap between two draws, a rank is uniform however few the draws are.
    const double rank = (static_cast<double>(below) + random.uniform()) / static_cast<double>(draws.size() + 1);
    numbers.insert(numbers.end(), {truth, table[r].mean, table[r].lower, table[r].upper, rank});
  }
  numbers.insert(numbers.end(), {std::ranges::all_of(table, has_converged) ? 1.0 : 0.0,
                                 static_cast<double>(draws.divergences()) / static_cast<double>(draws.size()),
                                 static_cast<double>(drawn.redrawn)});
  return numbers;
}

void StudySimulator::append_findings(long study, const std::vector<double>& numbers,
                                     std::vector<Finding>& findings) const {
  const std::vector<GroupRow>& rows = planned_.rows();
  if (numbers.size() != rows.size() * numbers_of_row + numbers_of_study) {
    throw Error("the kept studies do not fit this model; leave out --resume to start afresh");
  }
  const bool calibrates = std::ranges::none_of(given_, [](const auto& value) { return value.has_value(); });
  const double* const whole = &numbers[rows.size() * numbers_of_row];
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const double* const own = &numbers[r * numbers_of_row];
    const double found = own[2] > 0 || own[3] < 0 ? 1 : 0;
    findings.push_back({.model = planned_.model().info().name,
                        .parameter = rows[r].name,
                        .study = static_cast<double>(study),
                        .subjects = static_cast<double>(designs_.size()),
                        .truth = own[0],
                        .mean = own[1],
                        .lower = own[2],
                        .upper = own[3],
                        .excludes_zero = can_be_zero(planned_, rows[r]) ? found : not_available,
                        .rank = calibrates ? own[4] : not_available,
                        .is_effect = rows[r].kind == GroupRow::Kind::effect ? 1.0 : 0.0,
                        .converged = whole[0],
                        .divergent = whole[1],
                        .redrawn = whole[2]});
  }
}

}  // namespace hunch
