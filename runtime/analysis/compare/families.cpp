#include "runtime/analysis/compare/families.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/analysis/common/special.hpp"
#include "runtime/kernel/random.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

Family parse_family(const std::string& text, std::span<const std::string> models) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw UsageError(fmt::format("--family {}: write it as --family NAME=MODEL[,MODEL]", text));
  }
  Family family{text.substr(0, equals)};
  for (std::size_t start = equals + 1; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string name = text.substr(start, end - start);
    const auto found = std::ranges::find(models, name);
    if (found == models.end()) {
      throw UsageError(
          fmt::format("--family {}: there is no model '{}'; the models are {}", text, name, fmt::join(models, ", ")));
    }
    family.members.push_back(found - models.begin());
    start = end + 1;
  }
  return family;
}

/// The exact posterior is a mixture of Dirichlets, one for each way to give the subjects to models. This samples those
/// ways by a particle filter over subjects: a particle is the models' Dirichlet counts, and it gives the next subject
/// to model k in proportion to count × evidence. Unlike a Gibbs sampler, it cannot stick with one of two similar
/// models.
class FamilySampler {
 public:
  /// Means over the particles of one pass.
  struct Pass {
    double log_evidence = 0;  ///< Up to a constant. Its exponential is unbiased, and so weighs the pass.
    Eigen::ArrayXd frequency, xp;
    double equal_ratio = 0;  ///< The posterior's density where all families are equally common, over the prior's.
  };

  FamilySampler(std::span<const double> log_evidence, std::size_t models, std::span<const Family> families)
      : families_(families), evidence_(models, log_evidence.size() / models), prior_(models) {
    for (const Family& family : families) {
      for (const std::size_t member : family.members) prior_[member] = 1 / static_cast<double>(family.members.size());
    }
    for (Eigen::Index s = 0; s < evidence_.cols(); ++s) {
      const auto row = log_evidence.subspan(s * models, models);
      const double highest = std::ranges::max(row);
      for (std::size_t k = 0; k < models; ++k) evidence_(k, s) = std::exp(row[k] - highest);
      order_.push_back(s);
    }
    // The clearest subjects go first, so that the particles have found the common models before the rest need them.
    const Eigen::RowVectorXd vagueness = evidence_.colwise().sum();
    std::ranges::stable_sort(order_, {}, [&](long s) { return vagueness[s]; });
    for (long n = 0; n <= evidence_.cols(); ++n)
      log_factorials_.push_back(special::log_gamma(static_cast<double>(n + 1)));
  }

  Pass pass(long particles) {
    Pass pass;
    counts_ = prior_.replicate(1, particles);
    next_.resizeLike(counts_);
    for (const long subject : order_) pass.log_evidence += std::log(take_subject(subject));
    summarise(pass);
    return pass;
  }

 private:
  /// Resamples the particles systematically, and then extends each. Returns their mean weight.
  double take_subject(long subject) {
    const long particles = counts_.cols();
    const auto evidence = evidence_.col(subject);
    weights_ = counts_.transpose().lazyProduct(evidence);
    const double mean = weights_.mean();
    // Multiples of one draw added to another are independent in pairs, which is all that a variance depends on.
    const double offset = draws_.uniform(), stride = draws_.uniform();
    double choice = draws_.uniform(), passed = weights_[0];
    for (long p = 0, parent = 0; p < particles; ++p) {
      while (passed < (static_cast<double>(p) + offset) * mean && parent + 1 < particles) passed += weights_[++parent];
      choice += stride;
      choice -= choice >= 1 ? 1 : 0;
      double left = choice * weights_[parent];
      long model = 0;
      while (model + 1 < counts_.rows() && (left -= counts_(model, parent) * evidence[model]) >= 0) ++model;
      next_.col(p) = counts_.col(parent);
      next_(model, p) += 1;
    }
    counts_.swap(next_);
    return mean;
  }

  /// Given a particle, the families' frequencies are Dirichlet, with a count of 1 plus their subjects.
  void summarise(Pass& pass) {
    const auto size = static_cast<double>(families_.size());
    const auto subjects = static_cast<double>(evidence_.cols());
    const double log_ratio = special::log_gamma(subjects + size) - special::log_gamma(size) - subjects * std::log(size);
    Eigen::ArrayXd totals(families_.size());
    pass.frequency = pass.xp = Eigen::ArrayXd::Zero(totals.size());
    for (const auto particle : counts_.colwise()) {
      double log_ways = 0;
      for (std::size_t f = 0; f < families_.size(); ++f) {
        double total = 0;
        for (const std::size_t member : families_[f].members) total += particle[member];
        totals[f] = std::round(total);
        log_ways += log_factorials_[static_cast<std::size_t>(totals[f]) - 1];
      }
      pass.frequency += totals;
      pass.equal_ratio += std::exp(log_ratio - log_ways);
      add_exceedance(totals, pass.xp);
    }
    const auto particles = static_cast<double>(counts_.cols());
    pass.frequency /= particles * (subjects + size);
    pass.xp /= particles;
    pass.equal_ratio /= particles;
  }

  void add_exceedance(const Eigen::ArrayXd& totals, Eigen::ArrayXd& xp) {
    constexpr int tries = 4;
    Eigen::Index leader = 0;
    // The root of a Gamma variable has an sd of 1/2, so a family that is this far behind wins once in a million.
    const double hopeless = std::sqrt(totals.maxCoeff(&leader)) - 3.5;
    const auto contends = totals.sqrt() > hopeless;
    if (contends.count() == 1) {
      xp[leader] += 1;
      return;
    }
    for (int i = 0; i < tries; ++i) {
      double largest = 0;
      for (Eigen::Index f = 0; f < totals.size(); ++f) {
        const double drawn = contends[f] ? draws_.gamma(totals[f]) : 0;
        if (drawn > largest) leader = f;
        largest = std::max(largest, drawn);
      }
      xp[leader] += 1.0 / tries;
    }
  }

  std::span<const Family> families_;
  Eigen::MatrixXd evidence_;  ///< A column for each subject, as shares of its highest.
  Eigen::VectorXd prior_;
  std::vector<long> order_;
  std::vector<double> log_factorials_;
  kernel::Stream draws_{0, 0, 0};
  Eigen::MatrixXd counts_, next_;  ///< A column for each particle.
  Eigen::VectorXd weights_;
};

/// The passes are independent, so their scatter gives the error.
RandomEffects join_passes(const std::vector<FamilySampler::Pass>& passes) {
  const double highest = std::ranges::max(passes, {}, &FamilySampler::Pass::log_evidence).log_evidence;
  const Eigen::Index size = passes[0].xp.size();
  Eigen::ArrayXd frequency = Eigen::ArrayXd::Zero(size), xp = frequency, frequency_scatter = xp, xp_scatter = xp;
  double total = 0, squares = 0, equal_ratio = 0;
  for (const auto& pass : passes) total += std::exp(pass.log_evidence - highest);
  for (const auto& pass : passes) {
    const double weight = std::exp(pass.log_evidence - highest) / total;
    frequency += weight * pass.frequency;
    xp += weight * pass.xp;
    equal_ratio += weight * pass.equal_ratio;
    squares += weight * weight;
  }
  for (const auto& pass : passes) {
    frequency_scatter += (pass.frequency - frequency).square();
    xp_scatter += (pass.xp - xp).square();
  }
  const double variance = frequency_scatter.max(xp_scatter).maxCoeff() / static_cast<double>(passes.size() - 1);
  // The ratio of densities is the Bayes factor of equal frequencies (Savage and Dickey).
  RandomEffects selection{.omnibus_risk = equal_ratio / (1 + equal_ratio), .error = std::sqrt(variance * squares)};
  for (Eigen::Index f = 0; f < size; ++f) {
    selection.frequency.push_back(frequency[f]);
    selection.xp.push_back(std::min(xp[f], 1.0));
    selection.pxp.push_back(std::lerp(selection.xp.back(), 1 / static_cast<double>(size), selection.omnibus_risk));
  }
  return selection;
}

}  // namespace

std::vector<Family> parse_families(std::span<const std::string> texts, std::span<const std::string> models) {
  std::vector<Family> families;
  std::vector<int> memberships(models.size());
  for (const std::string& text : texts) {
    Family family = parse_family(text, models);
    if (std::ranges::find(families, family.name, &Family::name) != families.end()) {
      throw UsageError(fmt::format("--family names '{}' twice; list its models in one, with commas", family.name));
    }
    for (const std::size_t member : family.members) ++memberships[member];
    families.push_back(std::move(family));
  }
  for (std::size_t k = 0; !families.empty() && k < models.size(); ++k) {
    if (memberships[k] == 1) continue;
    throw UsageError(fmt::format("--family: model '{}' is {}; each model must be in exactly one family", models[k],
                                 memberships[k] == 0 ? "in no family" : "listed more than once"));
  }
  return families;
}

std::vector<double> family_evidence(std::span<const double> log_evidence, std::size_t models,
                                    std::span<const Family> families) {
  std::vector<double> result;
  for (std::size_t row = 0; row < log_evidence.size(); row += models) {
    for (const Family& family : families) {
      double highest = log_evidence[row + family.members.front()];
      for (const std::size_t member : family.members) highest = std::max(highest, log_evidence[row + member]);
      double sum = 0;
      for (const std::size_t member : family.members) sum += std::exp(log_evidence[row + member] - highest);
      const double mean = sum / static_cast<double>(family.members.size());
      result.push_back(std::isinf(highest) ? highest : highest + std::log(mean));
    }
  }
  return result;
}

RandomEffects select_families(std::span<const double> log_evidence, std::size_t models,
                              std::span<const Family> families, double tolerance) {
  constexpr long independent_passes = 8;
  // Both the first try and the limit grow as the tolerance asks: an error falls as the root of the particles.
  const double unit = 1 / (tolerance * tolerance * independent_passes);
  const double most = std::max(unit / 100, std::min(unit, 3e8 / static_cast<double>(log_evidence.size())));
  FamilySampler sampler(log_evidence, models, families);
  for (double particles = unit / 100;;) {
    std::vector<FamilySampler::Pass> passes(independent_passes);
    for (auto& pass : passes) pass = sampler.pass(std::lround(std::ceil(particles)));
    RandomEffects selection = join_passes(passes);
    if (selection.error <= tolerance || particles >= most) return selection;
    particles = std::min(most, particles * std::clamp(1.5 * std::pow(selection.error / tolerance, 2), 2.0, 30.0));
  }
}

}  // namespace hunch
