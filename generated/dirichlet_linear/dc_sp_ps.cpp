// The model dc_sp_ps of dirichlet_linear.hunch, as hunch generates it. Edit the model, not this file.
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
    DataFlag stimulus_missing;
    DataLevel stimulus;
    Only<wants(for_responses), Data> amplitude;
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

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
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
    digest.stimulus_missing = is_nan(stimulus_cell);
    if (!all(digest.stimulus_missing)) {
      digest.stimulus = as_level(stimulus_cell);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    if constexpr (wants(for_responses)) {
      if (io.starts_sequence()) prev_stimulus_known = false;
      DataLevel amplitude_level{};
      if (!all(digest.stimulus_missing)) {
        amplitude_level = select(prev_stimulus_known, 1, 0);
      }
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
      }
      const DataFlag amplitude_test = select(select(digest.stimulus_missing, 0, amplitude_level) == 1,
          select(past_stimulus_known(1), 1, 0), 0) == 1;

      // 6: input amplitude : real
      if (any(amplitude_test)) {
        digest.amplitude = io.cell(1);
      }

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      const DataFlag amplitude_applies_4 = amplitude_test && !is_nan(digest.amplitude);
      digest.amplitude_scored = amplitude_applies_4 && !io.held_out();
      const DataFlag amplitude_fails_3 = digest.amplitude_scored && digest.stimulus_missing;
      if (any(amplitude_fails_3)) {
        io.fail(4, amplitude_fails_3);
      }
    }

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<DataFlag, 2> theta_test{};
    if (!all(digest.stimulus_missing)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_test(intensity) = digest.stimulus == intensity;
      }
    }
    Array<DataFlag, 2> theta_applies;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_applies(intensity) = !digest.stimulus_missing && theta_test(intensity);
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      digest.theta_uses(intensity) = select(theta_applies(intensity), 1.0, 0.0);
    }

    // 10: readout cs = corrected_surprise(theta)
    if constexpr (wants(for_readouts)) {
      if (!all(digest.stimulus_missing)) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          digest.cs_case(intensity) = select(theta_applies(intensity), 2.0, 1.0);
        }
        digest.cs_case_2 = select(digest.stimulus_missing, 2.0, 3.0);
        digest.cs_case_3 = select(digest.stimulus_missing, 0.0, 0.6931471805599453);
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    if constexpr (wants(for_responses)) {
      Array<DataFlag, 2> amplitude_test_2;
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
        amplitude_test_2(lag) = select(lag == 0, !digest.stimulus_missing, past_stimulus_known(below(lag)));
      }
      prev_stimulus_known = !digest.stimulus_missing;
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = amplitude_test_2(lag);
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) theta(intensity) = 1.0;
    }

    // 15: observe stimulus ~ theta
    Tracked<0b1> theta_total{};
    Tracked<0b1> stimulus_entry{};
    Flag stimulus_vanishes{};
    if (!all(digest.stimulus_missing)) {
      if (!all(digest.stimulus_missing) || any(digest.amplitude_scored)) {
        theta_total = -0.0;
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          theta_total = theta_total + theta(intensity);
        }
        stimulus_entry = theta(digest.stimulus) / theta_total;
      }
      stimulus_vanishes = filter::vanishes(stimulus_entry);
    }
    const Flag stimulus_fails = !digest.stimulus_missing && stimulus_vanishes;
    if (any(stimulus_fails)) {
      io.fail(1, stimulus_fails);
    }
    Tracked<0b1> ps{};
    if (!all(digest.stimulus_missing) || any(digest.amplitude_scored)) {
      Tracked<0b1> stimulus_log{};
      if (!all(digest.stimulus_missing)) {
        if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
          stimulus_log = log(stimulus_entry);
        }
      }

      // 8: readout ps = predictive_surprise()
      if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
        ps = 0.0 - select(digest.stimulus_missing, 0.0, stimulus_log);
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    Tracked<0b111> amplitude_sum{};
    Tracked<0b1111> amplitude_score{};
    if constexpr (wants(for_responses)) {
      if (!all(digest.stimulus_missing) || any(digest.amplitude_scored)) {
        amplitude_sum = baseline + weight * ps;
      }
      Flag amplitude_applies{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies = !digest.stimulus_missing && !is_finite(amplitude_sum);
      }
      const Flag amplitude_fails = digest.amplitude_scored && amplitude_applies;
      if (any(amplitude_fails)) {
        io.fail(2, amplitude_fails, amplitude_sum);
      }
      Flag amplitude_applies_3{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies_3 = !digest.stimulus_missing && !amplitude_applies_2;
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
      io.write(1, select(digest.stimulus_missing, not_a_number, amplitude_sum));
    }

    // 8: readout ps = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      Flag ps_is_nan{};
      if (!all(digest.stimulus_missing)) {
        ps_is_nan = is_nan(ps);
      }
      const Flag ps_fails = !digest.stimulus_missing && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(5, ps_fails);
      }
    }

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Tracked<0b1>, 2> theta_after;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_after(intensity) = mul_add(theta_retain, theta(intensity), theta_restored) + digest.theta_uses(intensity);
    }
    Array<Flag, 2> theta_test_3{};
    Flag theta_fails_2{};
    if (any(theta_test_2)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_test_3(intensity) = theta_after(intensity) < 0.0;
      }
      Flag theta_test_4 = false;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_test_4 = theta_test_4 || theta_test_3(intensity);
      }
      theta_fails_2 = theta_test_2 && theta_test_4;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_largest = max(theta_largest, select(theta_test_3(intensity), value(theta_after(intensity)), -infinity));
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(8, theta_fails_2, theta_largest);
      }
    }
    Tracked<0b1> theta_after_total = -0.0;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_after_total = theta_after_total + theta_after(intensity);
    }
    const Flag theta_fails_3 = filter::vanishes(theta_after_total);
    if (any(theta_fails_3)) {
      io.fail(9, theta_fails_3, theta_after_total);
    }

    // 9: readout bs = bayesian_surprise(theta)
    Array<GammaTerms<Tracked<0b1>>, 2> theta_terms_after{};
    GammaTerms<Tracked<0b1>> theta_total_terms_after{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          theta_terms(intensity) = bs_gamma_terms;
        }
      }
      for (int intensity = 0; intensity < 2; ++intensity) {
        theta_terms_after(intensity) = gamma_terms(theta_after(intensity));
      }
      if (io.starts_sequence()) theta_total_terms = bs_gamma_terms_2;
      theta_total_terms_after = gamma_terms(theta_after_total);
      Flag counts_are_large{};
      Tracked<0b1> bs{};
      Flag bs_is_nan{};
      if (!all(digest.stimulus_missing)) {
        counts_are_large = 1024.0 < theta_total;
        Tracked<0b1> bs_difference{};
        if (any(counts_are_large)) {
          Tracked<0b1> bs_sum = -0.0;
          for (int intensity = 0; intensity < 2; ++intensity) {
            bs_sum = bs_sum + lgamma_divergence(theta(intensity), theta_after(intensity));
          }
          bs_difference = bs_sum - lgamma_divergence(theta_total, theta_after_total);
        }
        Tracked<0b1> bs_difference_2{};
        if (!all(counts_are_large)) {
          Tracked<0b1> bs_sum_2 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            bs_sum_2 = bs_sum_2 + (theta_terms_after(intensity).lgamma - theta_terms(intensity).lgamma -
                (theta_after(intensity) - theta(intensity)) * theta_terms(intensity).digamma);
          }
          bs_difference_2 = bs_sum_2 - (theta_total_terms_after.lgamma - theta_total_terms.lgamma - (theta_after_total -
              theta_total) * theta_total_terms.digamma);
        }
        bs = max(select(counts_are_large, bs_difference, bs_difference_2), 0.0);
        bs_is_nan = is_nan(bs);
      }
      const Flag bs_fails = !digest.stimulus_missing && bs_is_nan;
      if (any(bs_fails)) {
        io.fail(10, bs_fails);
      }

      // 10: readout cs = corrected_surprise(theta)
      Tracked<0b1> cs{};
      Flag cs_is_nan{};
      if (!all(digest.stimulus_missing)) {
        Tracked<0b1> cs_difference{};
        if (any(counts_are_large)) {
          Tracked<0b1> cs_sum = -0.0;
          for (int intensity = 0; intensity < 2; ++intensity) {
            cs_sum = cs_sum + dirichlet::far_divergence(theta(intensity), digest.cs_case(intensity));
          }
          cs_difference = cs_sum - dirichlet::far_divergence(theta_total, digest.cs_case_2);
        }
        Tracked<0b1> cs_difference_2{};
        if (!all(counts_are_large)) {
          Tracked<0b1> cs_sum_2 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            cs_sum_2 = cs_sum_2 + (0.0 - theta_terms(intensity).lgamma - (digest.cs_case(intensity) - theta(intensity))
                * theta_terms(intensity).digamma);
          }
          cs_difference_2 = cs_sum_2 - (digest.cs_case_3 - theta_total_terms.lgamma - (digest.cs_case_2 - theta_total) *
              theta_total_terms.digamma);
        }
        cs = max(select(counts_are_large, cs_difference, cs_difference_2), 0.0);
        cs_is_nan = is_nan(cs);
      }
      const Flag cs_fails = !digest.stimulus_missing && cs_is_nan;
      if (any(cs_fails)) {
        io.fail(11, cs_fails);
      }

      // 8: readout ps = predictive_surprise()
      io.write(0, select(digest.stimulus_missing, not_a_number, ps));

      // 9: readout bs = bayesian_surprise(theta)
      io.write(1, select(digest.stimulus_missing, not_a_number, bs));

      // 10: readout cs = corrected_surprise(theta)
      io.write(2, select(digest.stimulus_missing, not_a_number, cs));
    }

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta(intensity) = theta_after(intensity);
    }

    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_terms(intensity) = theta_terms_after(intensity);
      }
      theta_total_terms = theta_total_terms_after;
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Array<Tracked<0b1>, 2> theta;
  DataFlag prev_stimulus_known;
  Array<DataFlag, 2> past_stimulus_known;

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
    DataFlag stimulus_missing;
    DataLevel stimulus;
    Data amplitude;
    DataFlag amplitude_missing;
    DataFlag amplitude_test;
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

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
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
    digest.stimulus_missing = is_nan(stimulus_cell);
    digest.stimulus = as_level(stimulus_cell);

    // 6: input amplitude : real
    digest.amplitude = io.cell(1);
    digest.amplitude_missing = is_nan(digest.amplitude);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    digest.amplitude_test = !io.has_column(1) || !digest.amplitude_missing;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 4: input stimulus : Intensity
    const DataFlag drawn_stimulus_known = io.comes_from(0, InputSource::model) || !digest.stimulus_missing;

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) theta(intensity) = 1.0;
    }

    // 4: input stimulus : Intensity
    Array<Tracked<0b1>, 2> stimulus_ratio{};
    Level drawn_stimulus{};
    if (any(drawn_stimulus_known)) {
      Tracked<0b1> theta_total = -0.0;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_total = theta_total + theta(intensity);
      }
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        stimulus_ratio(intensity) = theta(intensity) / theta_total;
      }
      const Real stimulus_entry = io.uniform(1, 0);
      const Level stimulus_level = pick<2>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return
          stimulus_ratio(intensity); });
      drawn_stimulus = select(io.comes_from(0, InputSource::model), stimulus_level, digest.stimulus);
    }
    io.write(0, select(drawn_stimulus_known, number(drawn_stimulus), not_a_number));

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    Flag amplitude_is_nan{};
    if (any(drawn_stimulus_known)) {
      amplitude_is_nan = is_nan(drawn_stimulus);
    }
    const Flag amplitude_fails = drawn_stimulus_known && amplitude_is_nan;
    if (any(amplitude_fails)) {
      io.fail(12, amplitude_fails);

      // 15: observe stimulus ~ theta
      io.fail(13, amplitude_fails);
    }
    Tracked<0b1> stimulus_entry_2{};
    Flag stimulus_vanishes{};
    if (any(drawn_stimulus_known)) {
      stimulus_entry_2 = stimulus_ratio(drawn_stimulus);
      stimulus_vanishes = filter::vanishes(stimulus_entry_2);
    }
    const Flag stimulus_fails = drawn_stimulus_known && stimulus_vanishes;
    if (any(stimulus_fails)) {
      io.fail(1, stimulus_fails);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    if (io.starts_sequence()) prev_stimulus_known = false;
    DataLevel amplitude_level{};
    if (any(drawn_stimulus_known)) {
      amplitude_level = select(prev_stimulus_known, 1, 0);
    }
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
    }
    const DataFlag amplitude_applies = select(select(drawn_stimulus_known, amplitude_level, 0) == 1,
        select(past_stimulus_known(1), 1, 0), 0) == 1 && digest.amplitude_test;

    // 15: observe stimulus ~ theta
    Tracked<0b111> amplitude_sum{};
    Flag amplitude_applies_2{};
    if (any(amplitude_applies)) {
      Tracked<0b1> stimulus_log{};
      if (any(drawn_stimulus_known)) {
        stimulus_log = log(stimulus_entry_2);
      }

      // 8: readout ps = predictive_surprise()
      const Tracked<0b1> ps = 0.0 - select(drawn_stimulus_known, stimulus_log, 0.0);

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      amplitude_sum = baseline + weight * ps;
      amplitude_applies_2 = drawn_stimulus_known && !is_finite(amplitude_sum);
    }
    const Flag amplitude_fails_2 = amplitude_applies && amplitude_applies_2;
    if (any(amplitude_fails_2)) {
      io.fail(2, amplitude_fails_2, amplitude_sum);
    }
    Flag amplitude_applies_4{};
    if (any(amplitude_applies)) {
      amplitude_applies_4 = drawn_stimulus_known && !amplitude_applies_3;
    }
    const Flag amplitude_fails_3 = amplitude_applies && amplitude_applies_4;
    if (any(amplitude_fails_3)) {
      io.fail(3, amplitude_fails_3, noise);
    }
    const DataFlag amplitude_fails_4 = amplitude_applies && !drawn_stimulus_known;
    if (any(amplitude_fails_4)) {
      io.fail(4, amplitude_fails_4);
    }
    const DataFlag drawn_amplitude_known = amplitude_applies || !digest.amplitude_missing;
    Tracked<0b1111> amplitude_sum_2{};
    if (any(amplitude_applies)) {
      const Real amplitude_entry = io.normal(5, 0);
      amplitude_sum_2 = amplitude_sum + noise * amplitude_entry;
    }
    const Tracked<0b1111> drawn_amplitude = select(amplitude_applies, amplitude_sum_2, digest.amplitude);

    // 6: input amplitude : real
    io.write(1, select(drawn_amplitude_known, drawn_amplitude, not_a_number));

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Flag, 2> theta_test{};
    if (any(drawn_stimulus_known)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_test(intensity) = drawn_stimulus == intensity;
      }
    }
    Array<Real, 2> theta_uses;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_uses(intensity) = select(drawn_stimulus_known && theta_test(intensity), 1.0, 0.0);
    }
    Array<Tracked<0b1>, 2> theta_after;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_after(intensity) = mul_add(theta_retain, theta(intensity), theta_restored) + theta_uses(intensity);
    }
    Array<Flag, 2> theta_test_3{};
    Flag theta_fails_2{};
    if (any(theta_test_2)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_test_3(intensity) = theta_after(intensity) < 0.0;
      }
      Flag theta_test_4 = false;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_test_4 = theta_test_4 || theta_test_3(intensity);
      }
      theta_fails_2 = theta_test_2 && theta_test_4;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_largest = max(theta_largest, select(theta_test_3(intensity), value(theta_after(intensity)), -infinity));
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(8, theta_fails_2, theta_largest);
      }
    }
    Tracked<0b1> theta_after_total = -0.0;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_after_total = theta_after_total + theta_after(intensity);
    }
    const Flag theta_fails_3 = filter::vanishes(theta_after_total);
    if (any(theta_fails_3)) {
      io.fail(9, theta_fails_3, theta_after_total);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    Array<DataFlag, 2> amplitude_test_2;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      amplitude_test_2(lag) = select(lag == 0, drawn_stimulus_known, past_stimulus_known(below(lag)));
    }

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta(intensity) = theta_after(intensity);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    prev_stimulus_known = drawn_stimulus_known;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = amplitude_test_2(lag);
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 2, .params = 4, .responses = 1, .readouts = 3, .states = 0};
  static constexpr Footprint footprints[]{{4, 26}, {8, 50}, {4, 26}, {8, 37}, {4, 26}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
