// The report of `fit`.
#include "runtime/report/pages/estimates.hpp"
#include "runtime/report/pages/prediction_report.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::report {
namespace {

Estimates estimates_of(const ModelFits& fits, const Dataset& data) {
  Estimates estimates{.model = fits.model.info().name, .scores = {{"loglik", {}}, {"bic", {}}}};
  for (long s = 0; s < data.subjects(); ++s) {
    estimates.subjects.push_back(data.subject_name(s));
    estimates.statuses.push_back(fits.fits[s].status);
    estimates.scores[0].second.push_back(fits.fits[s].loglik);
    estimates.scores[1].second.push_back(fits.fits[s].bic());
  }
  const FreeParams free = fits.free();
  for (const int index : free.estimated()) {
    const ParamInfo& info = fits.model.info().params[index];
    if (stays_zero(info)) continue;
    Estimates::Param& param = estimates.params.emplace_back(Estimates::Param{info.name, Range{info.lower, info.upper}});
    for (const Fit& fit : fits.fits) {
      param.values.push_back(fit.params[index]);
      param.errors.push_back(fit.se[index]);
    }
  }
  return estimates;
}

}  // namespace

void report_fits(Page& page, std::span<const ModelFits> all, const Dataset& data, std::span<const Binding> bindings,
                 int threads) {
  std::vector<Estimates> estimates;
  for (const ModelFits& fits : all) {
    fits.model.prefetch(Purpose::predictions, Lanes::one);
    estimates.push_back(estimates_of(fits, data));
  }
  page.section("Statuses");
  page.table(status_table(estimates));
  const std::vector<Division> divisions = divide_by_kept(page, data);
  for (std::size_t m = 0; m < all.size(); ++m) {
    page.section("Model " + estimates[m].model);
    if (const std::string text = describe_fits(all[m], estimates[m].subjects); !text.empty()) page.warning(text);
    report_estimates(page, estimates[m], divisions);
    std::vector<std::vector<double>> params;
    for (const Fit& fit : all[m].fits)
      params.push_back(fit.status == FitStatus::failed ? std::vector<double>() : fit.params);
    report_predictions(page, {all[m].model, data, bindings[m], params}, divisions, threads);
    page.table(subject_table(estimates[m]), "Each subject");
  }
}

}  // namespace hunch::report
