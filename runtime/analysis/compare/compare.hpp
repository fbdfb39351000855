// Ranks models by their fits to the same subjects. docs/comparing.md describes the method.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/analysis/fit/fit_table.hpp"
#include "runtime/data/table/table.hpp"

namespace hunch {

enum class Evidence : std::uint8_t { bic, aic, laplace, heldout, loo };
inline constexpr std::array all_evidences{Evidence::bic, Evidence::aic, Evidence::laplace, Evidence::heldout,
                                          Evidence::loo};

/// Reads the value of --evidence. Throws UsageError.
[[nodiscard]] Evidence parse_evidence(const std::string& name);
/// As --evidence spells it.
[[nodiscard]] std::string_view evidence_name(Evidence evidence);
/// The column of `fit` or `sample --each` that it comes from.
[[nodiscard]] std::string evidence_column(Evidence evidence);

/// What a comparison needs of one fit. What is not known is NaN.
struct Score {
  std::string model, subject;
  std::string stratum;  ///< The subject's value in the column of --by.
  std::optional<FitStatus> status;
  double n_responses = not_available;
  double n_params = not_available;
  double loglik = not_available;
  double loglik_chance = not_available;
  double aic = not_available;
  double bic = not_available;
  double log_evidence = not_available;
  double loglik_heldout = not_available;
  double elpd_loo = not_available, p_loo = not_available, k_high = not_available;
  double integrated_bic = not_available;  ///< The group's, if the fits were pooled.
  bool collapsed = false;
  bool leaks = false;  ///< Whether its table says that a response depends on itself.
  std::string place;   ///< "file:line", if it was read from one.

  /// On the scale of a log likelihood: higher is better.
  [[nodiscard]] double evidence(Evidence kind) const;
  /// Adds the leave-one-out score of the same subject under another value of --within.
  void add_session(const Score& other);
};

[[nodiscard]] Score score_of(const std::string& model, const std::string& subject, const Fit& fit);
/// The rows of a saved table of fits. Throws Error if it lacks a column that is needed.
[[nodiscard]] std::vector<Score> read_scores(const TextTable& table, Evidence evidence,
                                             const std::optional<std::string>& by);

struct CompareOptions {
  Evidence evidence = Evidence::bic;
  std::vector<std::string> families;  ///< As typed after --family.
  std::optional<std::string> by;
  std::optional<std::string> against;
};

/// One model, or one family, among the others.
struct Standing {
  std::string name;
  /// Means over subjects; NaN for a family.
  double n_params = not_available, loglik = not_available, llr_chance = not_available;
  double aic = not_available, bic = not_available;
  double loglik_heldout = not_available, integrated_bic = not_available;
  /// Sums over subjects, with --evidence loo. The difference is from the best model.
  double elpd_loo = not_available, p_loo = not_available, elpd_diff = not_available, elpd_diff_se = not_available;
  double evidence = 0;  ///< The mean of Score::evidence.
  double best_for = 0;  ///< Those that tie share the subject.
  double frequency = 0, xp = 0, pxp = 0;
  double llr = not_available, df = not_available, p = not_available;
  double p_same = not_available;  ///< With --by: that all groups share their frequencies. The same for each.
  long not_ok = 0;
};

struct Ranking {
  std::string stratum;
  std::vector<std::string> subjects;
  std::vector<Standing> standings;  ///< As first seen.
  std::vector<double> evidence;     ///< A row for each subject, with an entry for each standing.
  double omnibus_risk = 0;
};

struct Comparison {
  CompareOptions options;
  std::vector<Ranking> rankings;  ///< One for each value of --by, or just one.
  bool has_status = false;        ///< Whether Standing::not_ok is known.
  std::vector<std::string> warnings;
};

/// Throws UsageError if the options name what is not among the models.
void check_compare_options(const CompareOptions& options, std::span<const std::string> models);
/// Throws Error if the scores cannot fairly be compared.
[[nodiscard]] Comparison compare_scores(std::span<const Score> scores, const CompareOptions& options);

/// The standings' indices: models by their mean evidence, and families by their frequency.
[[nodiscard]] std::vector<std::size_t> best_first(const Comparison& comparison, const Ranking& ranking);

/// Writes the table to a file, or to standard output if `path` is empty.
void write_comparison(const Comparison& comparison, const std::string& path);
/// The headers and then a line for each standing: rounded, and best first.
[[nodiscard]] std::vector<std::vector<std::string>> rounded_ranking(const Comparison& comparison,
                                                                    const Ranking& ranking);
/// One line, for when the table goes elsewhere: how many subjects there were, and how many fits were not ok.
[[nodiscard]] std::string describe_comparison(const Comparison& comparison);
/// For a terminal: aligned, rounded and best first.
[[nodiscard]] std::string format_comparison(const Comparison& comparison);

}  // namespace hunch
