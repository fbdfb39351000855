// The model dc_ap_ps of dirichlet_linear.hunch, as hunch generates it. Edit the model, not this file.
// A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,
// program.hpp explains the types, and runner.hpp has the loops over rows.
#include "runtime/kernel/drivers/entry.hpp"

namespace hunch::kernel {
namespace {

// Filters, learns, scores and reads out.
template <class Setup>
struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  using Score = Tracked<0b1111>;

  // Carried from row to row.
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known;
  Only<wants(for_responses), Array<DataFlag, 2>> past_stimulus_known;
  Array<Tracked<0b1>, 2> theta;
  Only<wants(for_readouts), Array<GammaTerms<Tracked<0b1>>, 2>> theta_terms;
  GammaTerms<Tracked<0b1>> theta_total_terms;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> baseline;
  Tracked<0b100> weight;
  Tracked<0b1000> noise;
  Flag amplitude_applies_2;
  Tracked<0b1000> amplitude_difference;
  Tracked<0b1000> amplitude_ratio;
  Tracked<0b1> theta_retain;
  Tracked<0b1> theta_restored;
  Flag theta_test_2;
  GammaTerms<Const> bs_gamma_terms;
  GammaTerms<Const> bs_gamma_terms_2;

  // What each row's data comes to.
  struct Digest {
    Only<wants(for_responses), Data> amplitude;
    DataLevel alternated;
    DataFlag alternated_seen;
    Only<wants(for_responses), DataFlag> amplitude_scored;
    Array<Data, 2> theta_uses;
    Only<wants(for_readouts), Array<Data, 2>> cs_case;
    Only<wants(for_readouts), Data> cs_case_2;
    Only<wants(for_readouts), Data> cs_case_3;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      bs_gamma_terms = gamma_terms(1.0);
      bs_gamma_terms_2 = gamma_terms(2.0);
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 7: param baseline = 0
    if constexpr (wants(for_responses)) {
      baseline = variable<Tracked<0b10>>(io, 1);

      // 8: param weight = 1
      weight = variable<Tracked<0b100>>(io, 2);

      // 9: param noise in [0.001, inf] = 1
      noise = variable<Tracked<0b1000>>(io, 3);

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
      amplitude_applies_2 = is_finite(noise) && 0.0 < noise;
      amplitude_difference = -0.9189385332046727 - log(noise);
      amplitude_ratio = 1.0 / noise;
    }

    // 6: param tau in [0, 1] = 0.14
    const Tracked<0b1> tau = variable<Tracked<0b1>>(io, 0);

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(6, theta_fails);
    }
    theta_restored = 1.0 - theta_retain;
    theta_test_2 = theta_retain < 0.0 || theta_restored < 0.0;
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataFlag stimulus_missing = is_nan(stimulus_cell);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    if (io.starts_sequence()) prev_stimulus_known = false;

    // 20: let alternated = stimulus != prev(stimulus)
    digest.alternated_seen = !stimulus_missing && prev_stimulus_known;

    // 4: input stimulus : Intensity
    const DataLevel stimulus = as_level(stimulus_cell);

    // 20: let alternated = stimulus != prev(stimulus)
    if (any(digest.alternated_seen)) {
      digest.alternated = select(stimulus == prev_stimulus, 0, 1);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    if constexpr (wants(for_responses)) {
      DataLevel amplitude_level{};
      if (!all(stimulus_missing)) {
        amplitude_level = select(prev_stimulus_known, 1, 0);
      }
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
      }
      const DataFlag amplitude_test = select(select(stimulus_missing, 0, amplitude_level) == 1,
          select(past_stimulus_known(1), 1, 0), 0) == 1;

      // 6: input amplitude : real
      if (any(amplitude_test)) {
        digest.amplitude = io.cell(1);
      }

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      const DataFlag amplitude_applies_4 = amplitude_test && !is_nan(digest.amplitude);
      digest.amplitude_scored = amplitude_applies_4 && !io.held_out();
      const DataFlag amplitude_fails_3 = digest.amplitude_scored && !digest.alternated_seen;
      if (any(amplitude_fails_3)) {
        io.fail(4, amplitude_fails_3);
      }
    }

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    Array<DataFlag, 2> theta_test{};
    if (any(digest.alternated_seen)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_test(i) = digest.alternated == i;
    }
    Array<DataFlag, 2> theta_applies;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_applies(i) = digest.alternated_seen && theta_test(i);
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) digest.theta_uses(i) = select(theta_applies(i), 1.0, 0.0);

    // 10: readout cs = corrected_surprise(theta)
    if constexpr (wants(for_readouts)) {
      if (any(digest.alternated_seen)) {
        HUNCH_UNROLL for (int i = 0; i < 2; ++i) digest.cs_case(i) = select(theta_applies(i), 2.0, 1.0);
        digest.cs_case_2 = select(digest.alternated_seen, 3.0, 2.0);
        digest.cs_case_3 = select(digest.alternated_seen, 0.6931471805599453, 0.0);
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    Array<DataFlag, 2> amplitude_test_2{};
    if constexpr (wants(for_responses)) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
        amplitude_test_2(lag) = select(lag == 0, !stimulus_missing, past_stimulus_known(below(lag)));
      }
    }
    prev_stimulus = stimulus;
    prev_stimulus_known = !stimulus_missing;
    if constexpr (wants(for_responses)) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = amplitude_test_2(lag);
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta(i) = 1.0;
    }

    // 22: observe alternated ~ theta
    Tracked<0b1> theta_total{};
    Tracked<0b1> alternated_entry{};
    Flag alternated_vanishes{};
    if (any(digest.alternated_seen)) {
      if (any(digest.alternated_seen) || any(digest.amplitude_scored)) {
        theta_total = -0.0;
        HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_total = theta_total + theta(i);
        alternated_entry = theta(digest.alternated) / theta_total;
      }
      alternated_vanishes = filter::vanishes(alternated_entry);
    }
    const Flag alternated_fails = digest.alternated_seen && alternated_vanishes;
    if (any(alternated_fails)) {
      io.fail(1, alternated_fails);
    }
    Tracked<0b1> ps{};
    if (any(digest.alternated_seen) || any(digest.amplitude_scored)) {
      Tracked<0b1> alternated_log{};
      if (any(digest.alternated_seen)) {
        if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
          alternated_log = log(alternated_entry);
        }
      }

      // 8: readout ps = predictive_surprise()
      if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
        ps = 0.0 - select(digest.alternated_seen, alternated_log, 0.0);
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    Tracked<0b111> amplitude_sum{};
    Tracked<0b1111> amplitude_score{};
    if constexpr (wants(for_responses)) {
      if (any(digest.alternated_seen) || any(digest.amplitude_scored)) {
        amplitude_sum = baseline + weight * ps;
      }
      Flag amplitude_applies{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies = digest.alternated_seen && !is_finite(amplitude_sum);
      }
      const Flag amplitude_fails = digest.amplitude_scored && amplitude_applies;
      if (any(amplitude_fails)) {
        io.fail(2, amplitude_fails, amplitude_sum);
      }
      Flag amplitude_applies_3{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies_3 = digest.alternated_seen && !amplitude_applies_2;
      }
      const Flag amplitude_fails_2 = digest.amplitude_scored && amplitude_applies_3;
      if (any(amplitude_fails_2)) {
        io.fail(3, amplitude_fails_2, noise);
      }
      if (any(digest.amplitude_scored)) {
        amplitude_score = amplitude_difference - 0.5 * square((digest.amplitude - amplitude_sum) * amplitude_ratio);
      }
    }
    if constexpr (wants(for_scores)) {
      if (any(digest.amplitude_scored)) {
        io.score.add(digest.amplitude_scored, amplitude_score);
      }
    }
    if constexpr (wants(for_summaries)) {
      io.tally(0, digest.amplitude_scored);
    }
    if constexpr (wants(for_predictions)) {
      io.write(0, select(digest.amplitude_scored, amplitude_score, not_a_number));
      io.write(1, select(digest.alternated_seen, amplitude_sum, not_a_number));
    }

    // 8: readout ps = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      Flag ps_is_nan{};
      if (any(digest.alternated_seen)) {
        ps_is_nan = is_nan(ps);
      }
      const Flag ps_fails = digest.alternated_seen && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(5, ps_fails);
      }
    }

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    Array<Tracked<0b1>, 2> theta_after;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
      theta_after(i) = mul_add(theta_retain, theta(i), theta_restored) + digest.theta_uses(i);
    }
    Array<Flag, 2> theta_test_3{};
    Flag theta_fails_2{};
    if (any(theta_test_2)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_test_3(i) = theta_after(i) < 0.0;
      Flag theta_test_4 = false;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_test_4 = theta_test_4 || theta_test_3(i);
      theta_fails_2 = theta_test_2 && theta_test_4;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
        theta_largest = max(theta_largest, select(theta_test_3(i), value(theta_after(i)), -infinity));
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(8, theta_fails_2, theta_largest);
      }
    }
    Tracked<0b1> theta_after_total = -0.0;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_after_total = theta_after_total + theta_after(i);
    const Flag theta_fails_3 = filter::vanishes(theta_after_total);
    if (any(theta_fails_3)) {
      io.fail(9, theta_fails_3, theta_after_total);
    }

    // 9: readout bs = bayesian_surprise(theta)
    Array<GammaTerms<Tracked<0b1>>, 2> theta_terms_after{};
    GammaTerms<Tracked<0b1>> theta_total_terms_after{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_terms(i) = bs_gamma_terms;
      }
      for (int i = 0; i < 2; ++i) theta_terms_after(i) = gamma_terms(theta_after(i));
      if (io.starts_sequence()) theta_total_terms = bs_gamma_terms_2;
      theta_total_terms_after = gamma_terms(theta_after_total);
      Flag counts_are_large{};
      Tracked<0b1> bs{};
      Flag bs_is_nan{};
      if (any(digest.alternated_seen)) {
        counts_are_large = 1024.0 < theta_total;
        Tracked<0b1> bs_difference{};
        if (any(counts_are_large)) {
          Tracked<0b1> bs_sum = -0.0;
          for (int i = 0; i < 2; ++i) bs_sum = bs_sum + lgamma_divergence(theta(i), theta_after(i));
          bs_difference = bs_sum - lgamma_divergence(theta_total, theta_after_total);
        }
        Tracked<0b1> bs_difference_2{};
        if (!all(counts_are_large)) {
          Tracked<0b1> bs_sum_2 = -0.0;
          HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
            bs_sum_2 = bs_sum_2 + (theta_terms_after(i).lgamma - theta_terms(i).lgamma - (theta_after(i) - theta(i)) *
                theta_terms(i).digamma);
          }
          bs_difference_2 = bs_sum_2 - (theta_total_terms_after.lgamma - theta_total_terms.lgamma - (theta_after_total -
              theta_total) * theta_total_terms.digamma);
        }
        bs = max(select(counts_are_large, bs_difference, bs_difference_2), 0.0);
        bs_is_nan = is_nan(bs);
      }
      const Flag bs_fails = digest.alternated_seen && bs_is_nan;
      if (any(bs_fails)) {
        io.fail(10, bs_fails);
      }

      // 10: readout cs = corrected_surprise(theta)
      Tracked<0b1> cs{};
      Flag cs_is_nan{};
      if (any(digest.alternated_seen)) {
        Tracked<0b1> cs_difference{};
        if (any(counts_are_large)) {
          Tracked<0b1> cs_sum = -0.0;
          for (int i = 0; i < 2; ++i) {
            cs_sum = cs_sum + dirichlet::far_divergence(theta(i), digest.cs_case(i));
          }
          cs_difference = cs_sum - dirichlet::far_divergence(theta_total, digest.cs_case_2);
        }
        Tracked<0b1> cs_difference_2{};
        if (!all(counts_are_large)) {
          Tracked<0b1> cs_sum_2 = -0.0;
          HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
            cs_sum_2 = cs_sum_2 + (0.0 - theta_terms(i).lgamma - (digest.cs_case(i) - theta(i)) *
                theta_terms(i).digamma);
          }
          cs_difference_2 = cs_sum_2 - (digest.cs_case_3 - theta_total_terms.lgamma - (digest.cs_case_2 - theta_total) *
              theta_total_terms.digamma);
        }
        cs = max(select(counts_are_large, cs_difference, cs_difference_2), 0.0);
        cs_is_nan = is_nan(cs);
      }
      const Flag cs_fails = digest.alternated_seen && cs_is_nan;
      if (any(cs_fails)) {
        io.fail(11, cs_fails);
      }

      // 8: readout ps = predictive_surprise()
      io.write(0, select(digest.alternated_seen, ps, not_a_number));

      // 9: readout bs = bayesian_surprise(theta)
      io.write(1, select(digest.alternated_seen, bs, not_a_number));

      // 10: readout cs = corrected_surprise(theta)
      io.write(2, select(digest.alternated_seen, cs, not_a_number));
    }

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta(i) = theta_after(i);

    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_terms(i) = theta_terms_after(i);
      theta_total_terms = theta_total_terms_after;
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known;
  Array<DataFlag, 2> past_stimulus_known;
  Array<Tracked<0b1>, 2> theta;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> baseline;
  Tracked<0b100> weight;
  Tracked<0b1000> noise;
  Flag amplitude_applies_3;
  Tracked<0b1> theta_retain;
  Tracked<0b1> theta_restored;
  Flag theta_test_2;

  // What each row's data comes to.
  struct Digest {
    Data model_case;
    Data amplitude;
    DataFlag amplitude_applies;
    DataLevel alternated;
    DataFlag alternated_seen;
    DataFlag drawn_amplitude_known;
    Array<Data, 2> theta_uses;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 7: param baseline = 0
    baseline = variable<Tracked<0b10>>(io, 1);

    // 8: param weight = 1
    weight = variable<Tracked<0b100>>(io, 2);

    // 9: param noise in [0.001, inf] = 1
    noise = variable<Tracked<0b1000>>(io, 3);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    amplitude_applies_3 = is_finite(noise) && 0.0 < noise;

    // 6: param tau in [0, 1] = 0.14
    const Tracked<0b1> tau = variable<Tracked<0b1>>(io, 0);

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(6, theta_fails);
    }
    theta_restored = 1.0 - theta_retain;
    theta_test_2 = theta_retain < 0.0 || theta_restored < 0.0;
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataFlag stimulus_missing = is_nan(stimulus_cell);
    const DataLevel stimulus = as_level(stimulus_cell);
    digest.model_case = select(stimulus_missing, not_a_number, number(stimulus));

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    if (io.starts_sequence()) prev_stimulus_known = false;

    // 20: let alternated = stimulus != prev(stimulus)
    digest.alternated_seen = !stimulus_missing && prev_stimulus_known;
    if (any(digest.alternated_seen)) {
      digest.alternated = select(stimulus == prev_stimulus, 0, 1);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    DataLevel amplitude_level{};
    if (!all(stimulus_missing)) {
      amplitude_level = select(prev_stimulus_known, 1, 0);
    }
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
    }
    const DataFlag amplitude_test = select(select(stimulus_missing, 0, amplitude_level) == 1,
        select(past_stimulus_known(1), 1, 0), 0) == 1;

    // 6: input amplitude : real
    digest.amplitude = io.cell(1);
    const DataFlag amplitude_missing = is_nan(digest.amplitude);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    DataFlag amplitude_test_2{};
    if (any(amplitude_test)) {
      amplitude_test_2 = !io.has_column(1) || !amplitude_missing;
    }
    digest.amplitude_applies = amplitude_test && amplitude_test_2;
    const DataFlag amplitude_fails_3 = digest.amplitude_applies && !digest.alternated_seen;
    if (any(amplitude_fails_3)) {
      io.fail(4, amplitude_fails_3);
    }
    digest.drawn_amplitude_known = digest.amplitude_applies || !amplitude_missing;
    Array<DataFlag, 2> amplitude_test_3;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      amplitude_test_3(lag) = select(lag == 0, !stimulus_missing, past_stimulus_known(below(lag)));
    }

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    Array<DataFlag, 2> theta_test{};
    if (any(digest.alternated_seen)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_test(i) = digest.alternated == i;
    }
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
      digest.theta_uses(i) = select(digest.alternated_seen && theta_test(i), 1.0, 0.0);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    prev_stimulus = stimulus;
    prev_stimulus_known = !stimulus_missing;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = amplitude_test_3(lag);
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 4: input stimulus : Intensity
    io.write(0, digest.model_case);

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta(i) = 1.0;
    }

    // 22: observe alternated ~ theta
    Tracked<0b1> alternated_entry{};
    Flag alternated_vanishes{};
    if (any(digest.alternated_seen)) {
      Tracked<0b1> theta_total = -0.0;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_total = theta_total + theta(i);
      alternated_entry = theta(digest.alternated) / theta_total;
      alternated_vanishes = filter::vanishes(alternated_entry);
    }
    const Flag alternated_fails = digest.alternated_seen && alternated_vanishes;
    if (any(alternated_fails)) {
      io.fail(1, alternated_fails);
    }
    Tracked<0b111> amplitude_sum{};
    Flag amplitude_applies_2{};
    if (any(digest.amplitude_applies)) {
      Tracked<0b1> alternated_log{};
      if (any(digest.alternated_seen)) {
        alternated_log = log(alternated_entry);
      }

      // 8: readout ps = predictive_surprise()
      const Tracked<0b1> ps = 0.0 - select(digest.alternated_seen, alternated_log, 0.0);

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
      amplitude_sum = baseline + weight * ps;
      amplitude_applies_2 = digest.alternated_seen && !is_finite(amplitude_sum);
    }
    const Flag amplitude_fails = digest.amplitude_applies && amplitude_applies_2;
    if (any(amplitude_fails)) {
      io.fail(2, amplitude_fails, amplitude_sum);
    }
    Flag amplitude_applies_4{};
    if (any(digest.amplitude_applies)) {
      amplitude_applies_4 = digest.alternated_seen && !amplitude_applies_3;
    }
    const Flag amplitude_fails_2 = digest.amplitude_applies && amplitude_applies_4;
    if (any(amplitude_fails_2)) {
      io.fail(3, amplitude_fails_2, noise);
    }
    Tracked<0b1111> amplitude_sum_2{};
    if (any(digest.amplitude_applies)) {
      const Real amplitude_entry = io.normal(5, 0);
      amplitude_sum_2 = amplitude_sum + noise * amplitude_entry;
    }
    const Tracked<0b1111> drawn_amplitude = select(digest.amplitude_applies, amplitude_sum_2, digest.amplitude);

    // 6: input amplitude : real
    io.write(1, select(digest.drawn_amplitude_known, drawn_amplitude, not_a_number));

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    Array<Tracked<0b1>, 2> theta_after;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
      theta_after(i) = mul_add(theta_retain, theta(i), theta_restored) + digest.theta_uses(i);
    }
    Array<Flag, 2> theta_test_3{};
    Flag theta_fails_2{};
    if (any(theta_test_2)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_test_3(i) = theta_after(i) < 0.0;
      Flag theta_test_4 = false;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_test_4 = theta_test_4 || theta_test_3(i);
      theta_fails_2 = theta_test_2 && theta_test_4;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
        theta_largest = max(theta_largest, select(theta_test_3(i), value(theta_after(i)), -infinity));
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(8, theta_fails_2, theta_largest);
      }
    }
    Tracked<0b1> theta_after_total = -0.0;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_after_total = theta_after_total + theta_after(i);
    const Flag theta_fails_3 = filter::vanishes(theta_after_total);
    if (any(theta_fails_3)) {
      io.fail(9, theta_fails_3, theta_after_total);
    }
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta(i) = theta_after(i);
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 2, .params = 4, .responses = 1, .readouts = 3, .states = 0};
  static constexpr Footprint footprints[]{{4, 28}, {8, 52}, {4, 28}, {8, 39}, {4, 28}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
