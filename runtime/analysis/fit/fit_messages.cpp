// What standard error says of the models that are to be fitted, and of their fits.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "runtime/analysis/fit/fit_table.hpp"
#include "runtime/analysis/fit/prior.hpp"

namespace hunch {
namespace {

std::string indent_lines(std::string text) {
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    text.insert(at + 1, "    ");
  }
  return text;
}

std::string describe_statuses(const ModelFits& fits) {
  std::vector<std::string> counts;
  for (const FitStatus status :
       {FitStatus::ok, FitStatus::at_bound, FitStatus::flat, FitStatus::not_converged, FitStatus::failed}) {
    const auto count = std::ranges::count(fits.fits, status, &Fit::status);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, status_name(status)));
  }
  return fmt::format("model '{}': {}", fits.model.info().name, fmt::join(counts, ", "));
}

std::string describe_group(const ModelFits& fits, const Group& group) {
  std::string text;
  const FreeParams free = fits.free();
  for (std::size_t i = 0; i < group.mean_se.size(); ++i) {
    const FreeParam& param = free[i];
    const Prior prior(param);
    const Link link{prior.lower(), prior.upper()};
    const std::string error = group.converged ? fmt::format(" (se {:.2g})", group.mean_se[i]) : "";
    text += fmt::format("\n  group {}: mean {:.4g}{} and sd {:.4g} on the {} scale (median {:.4g})",
                        param.simplex < 0 ? param.name : param.name + "'s stick", group.prior.mean[i], error,
                        group.prior.sd[i], link.name(), link.from_line(group.prior.mean[i]).value);
  }
  return text + (std::isnan(group.integrated_bic)
                     ? "\n  there is no integrated BIC, since a fit failed"
                     : fmt::format("\n  integrated BIC: {:.2f} (lower is better)", group.integrated_bic));
}

std::string warn_of_group(const ModelFits& fits, const Group& group, std::span<const std::string> subjects) {
  const ModelInfo& model = fits.model.info();
  const std::string lead = fmt::format("\n{}model '{}': ", warning_mark, model.name);
  const FreeParams free = fits.free();
  std::string text = group.converged ? ""
                                     : lead +
                                           "the group's means and deviations did not converge, as can happen with few "
                                           "subjects or rows or with many parameters, so there are no standard errors; "
                                           "use 'hunch sample'";
  std::vector<std::string> vanished, distorting;
  for (std::size_t i = 0; i < group.vanished.size(); ++i) {
    if (group.vanished[i]) vanished.push_back(free[i].name);
  }
  if (!vanished.empty()) {
    text += fmt::format(
        "{}the group's sd of {} collapses: zero fits as well, since the subjects differ by no more than noise. Do not "
        "test or correlate their estimates of it; 'hunch sample' keeps the doubt about the sd",
        lead, fmt::join(vanished, ", "));
  }
  for (const std::size_t subject : group.distorting) distorting.push_back(subjects[subject]);
  if (distorting.empty()) return text;
  return text + fmt::format(
                    "{}the response's spread collapses toward zero for {}, which distorts the group's means and sds, "
                    "and so everyone's estimates; leave them out, and pool again",
                    lead, name_subjects(distorting));
}

bool is_free_in(const ModelFits& fits, const std::string& name) {
  return std::ranges::any_of(fits.model.info().params,
                             [&](const ParamInfo& param) { return param.free && param.name == name; });
}

}  // namespace

std::vector<std::string> doubt_declarations(std::span<const ModelFits> models) {
  std::vector<std::string> warnings;
  const auto add = [&](const std::string& text) {
    if (std::ranges::count(warnings, text) == 0) warnings.push_back(text);
  };
  for (const ModelFits& one : models) {
    const ModelInfo& model = one.model.info();
    for (std::size_t i = 0; i < model.params.size(); ++i) {
      const ParamInfo& param = model.params[i];
      if ((i < one.options.fixed.size() && one.options.fixed[i]) || param.lower == param.upper) continue;
      if (!param.free) {
        // Variants share declarations, so a parameter that one of them fits is no slip in the others.
        const auto fits_it = [&](const ModelFits& other) { return is_free_in(other, param.name); };
        if (param.in_task || std::ranges::any_of(models, fits_it)) continue;
        add(fmt::format(
            "no response depends on the parameter '{0}', so it is neither fitted nor counted; if that is "
            "meant, {1}make it a 'let'",
            param.declared, param.simplex < 0 ? fmt::format("hold it with --set {}=VALUE, or ", param.declared) : ""));
        continue;
      }
      const Prior prior(param);
      const bool narrows = (std::isfinite(param.lower) && prior.lower() > param.lower) ||
                           (std::isfinite(param.upper) && prior.upper() < param.upper);
      if (!narrows) continue;
      add(
          fmt::format("the prior of '{}' is zero outside [{}, {}], so it cannot reach its bounds, [{}, {}]; a prior is "
                      "not stretched to fit them, so change one or the other{}",
                      param.declared, prior.lower(), prior.upper(), param.lower, param.upper,
                      param.prior->family == PriorInfo::Family::beta ? ", or stretch it as beta(a, b, lo, hi)" : ""));
    }
  }
  return warnings;
}

std::string name_subjects(std::span<const std::string> subjects) {
  constexpr std::size_t most = 6;
  if (subjects.size() == 1) return fmt::format("subject {}", subjects[0]);
  if (subjects.size() <= most) return fmt::format("subjects {}", fmt::join(subjects, ", "));
  return fmt::format("subjects {} and {} more", fmt::join(subjects.first(most - 1), ", "), subjects.size() - most + 1);
}

std::string describe_fits(const ModelFits& fits, std::span<const std::string> subjects) {
  constexpr long most_failures = 3;
  std::vector<std::string> notes, further_failures;
  std::vector<std::vector<std::string>> concerned;
  long failures = 0;
  for (std::size_t s = 0; s < fits.fits.size(); ++s) {
    for (const std::string& note : fits.fits[s].notes) {
      const std::size_t index = std::ranges::find(notes, note) - notes.begin();
      if (index == notes.size() && fits.fits[s].status == FitStatus::failed && ++failures > most_failures) {
        further_failures.push_back(subjects[s]);
        continue;
      }
      if (index == notes.size()) notes.push_back(note);
      concerned.resize(notes.size());
      concerned[index].push_back(subjects[s]);
    }
  }
  if (notes.empty() && !fits.group) return {};
  std::string text = describe_statuses(fits), warnings;
  for (std::size_t i = 0; i < notes.size(); ++i) {
    if (notes[i].starts_with(warning_mark)) {
      warnings += fmt::format("\n{}model '{}', {}: {}", warning_mark, fits.model.info().name,
                              name_subjects(concerned[i]), notes[i].substr(warning_mark.size()));
    } else {
      text += fmt::format("\n  {}: {}", name_subjects(concerned[i]), indent_lines(notes[i]));
    }
  }
  if (!further_failures.empty()) text += fmt::format("\n  {} failed too", name_subjects(further_failures));
  if (fits.group) text += describe_group(fits, *fits.group) + warn_of_group(fits, *fits.group, subjects);
  return text + warnings;
}

}  // namespace hunch
