// The model dc_tp1_cs of dirichlet_linear.hunch, as hunch generates it. Edit the model, not this file.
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
  Array<Tracked<0b1>, 2, 2> theta;
  Array<GammaTerms<Tracked<0b1>>, 2, 2> theta_terms;
  Array<GammaTerms<Tracked<0b1>>, 2> theta_total_terms;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> baseline;
  Tracked<0b100> weight;
  Tracked<0b1> theta_retain;
  Tracked<0b1> theta_restored;
  Flag theta_test_3;
  GammaTerms<Const> cs_gamma_terms;
  GammaTerms<Const> cs_gamma_terms_2;
  Tracked<0b1000> noise;
  Flag amplitude_applies_2;
  Tracked<0b1000> amplitude_difference;
  Tracked<0b1000> amplitude_ratio;

  // What each row's data comes to.
  struct Digest {
    DataLevel stimulus;
    DataLevel prev_stimulus;
    Only<wants(for_responses), Data> amplitude;
    DataFlag stimulus_seen;
    Array<Data, 2, 2> theta_uses;
    Array<Data, 2, 2> cs_case;
    Array<Data, 2> cs_case_2;
    Array<Data, 2> cs_case_3;
    Only<wants(for_responses), DataFlag> amplitude_scored;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 10: readout cs = corrected_surprise(theta)
    cs_gamma_terms = gamma_terms(1.0);
    cs_gamma_terms_2 = gamma_terms(2.0);
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 6: param tau in [0, 1] = 0.14
    const Tracked<0b1> tau = variable<Tracked<0b1>>(io, 0);

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(2, theta_fails);
    }
    theta_restored = 1.0 - theta_retain;
    theta_test_3 = theta_retain < 0.0 || theta_restored < 0.0;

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
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataFlag stimulus_missing = is_nan(stimulus_cell);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    if (io.starts_sequence()) prev_stimulus_known = false;

    // 28: observe stimulus ~ theta(prev(stimulus))
    digest.stimulus_seen = !stimulus_missing && prev_stimulus_known;

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    digest.prev_stimulus = prev_stimulus;

    // 4: input stimulus : Intensity
    digest.stimulus = as_level(stimulus_cell);

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<DataFlag, 2> theta_test{};
    if (any(digest.stimulus_seen)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_test(intensity) = prev_stimulus == intensity;
      }
    }
    Array<DataFlag, 2> theta_applies;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_applies(intensity) = digest.stimulus_seen && theta_test(intensity);
    }
    Array<DataFlag, 2> theta_test_2;
    HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
      theta_test_2(intensity_2) = digest.stimulus == intensity_2;
    }
    Array<DataFlag, 2, 2> theta_applies_2;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_applies_2(intensity, intensity_2) = theta_applies(intensity) && theta_test_2(intensity_2);
      }
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        digest.theta_uses(intensity, intensity_2) = select(theta_applies_2(intensity, intensity_2), 1.0, 0.0);
      }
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
    }

    // 10: readout cs = corrected_surprise(theta)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        digest.cs_case(intensity, intensity_2) = select(theta_applies_2(intensity, intensity_2), 2.0, 1.0);
      }
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      digest.cs_case_2(intensity) = select(theta_applies(intensity), 3.0, 2.0);
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      digest.cs_case_3(intensity) = select(theta_applies(intensity), 0.6931471805599453, 0.0);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    Array<DataFlag, 2> amplitude_test_2{};
    if constexpr (wants(for_responses)) {
      const DataFlag amplitude_fails_3 = digest.amplitude_scored && !digest.stimulus_seen;
      if (any(amplitude_fails_3)) {
        io.fail(8, amplitude_fails_3);
      }
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
        amplitude_test_2(lag) = select(lag == 0, !stimulus_missing, past_stimulus_known(below(lag)));
      }
    }
    prev_stimulus = digest.stimulus;
    prev_stimulus_known = !stimulus_missing;
    if constexpr (wants(for_responses)) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = amplitude_test_2(lag);
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta(intensity, intensity_2) = 1.0;
        }
      }
    }

    // 28: observe stimulus ~ theta(prev(stimulus))
    Array<Tracked<0b1>, 2> theta_total{};
    if (any(digest.stimulus_seen) || any(digest.amplitude_scored)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        Tracked<0b1> running = -0.0;
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          running = running + theta(intensity, intensity_2);
        }
        theta_total(intensity) = running;
      }
    }
    Tracked<0b1> stimulus_entry{};
    Flag stimulus_vanishes{};
    if (any(digest.stimulus_seen)) {
      stimulus_entry = theta(digest.prev_stimulus, digest.stimulus) / theta_total(digest.prev_stimulus);
      stimulus_vanishes = filter::vanishes(stimulus_entry);
    }
    const Flag stimulus_fails = digest.stimulus_seen && stimulus_vanishes;
    if (any(stimulus_fails)) {
      io.fail(1, stimulus_fails);
    }

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Tracked<0b1>, 2, 2> theta_after;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_after(intensity, intensity_2) = mul_add(theta_retain, theta(intensity, intensity_2),
            theta_restored) + digest.theta_uses(intensity, intensity_2);
      }
    }
    Array<Flag, 2, 2> theta_test_4{};
    Flag theta_fails_2{};
    if (any(theta_test_3)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_test_4(intensity, intensity_2) = theta_after(intensity, intensity_2) < 0.0;
        }
      }
      Flag theta_test_5 = false;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_test_5 = theta_test_5 || theta_test_4(intensity, intensity_2);
        }
      }
      theta_fails_2 = theta_test_3 && theta_test_5;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_largest = max(theta_largest, select(theta_test_4(intensity, intensity_2), value(theta_after(intensity,
              intensity_2)), -infinity));
        }
      }
    }
    if (any(theta_test_3)) {
      if (any(theta_fails_2)) {
        io.fail(4, theta_fails_2, theta_largest);
      }
    }
    Array<Tracked<0b1>, 2> theta_after_total;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      Tracked<0b1> running = -0.0;
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        running = running + theta_after(intensity, intensity_2);
      }
      theta_after_total(intensity) = running;
    }
    Array<Flag, 2> theta_vanishes;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_vanishes(intensity) = filter::vanishes(theta_after_total(intensity));
    }
    Flag theta_fails_3 = false;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_fails_3 = theta_fails_3 || theta_vanishes(intensity);
    }
    if (any(theta_fails_3)) {
      Real theta_largest_2 = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_largest_2 = max(theta_largest_2, select(theta_vanishes(intensity), value(theta_after_total(intensity)),
            -infinity));
      }
      io.fail(5, theta_fails_3, theta_largest_2);
    }

    // 10: readout cs = corrected_surprise(theta)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_terms(intensity, intensity_2) = cs_gamma_terms;
        }
      }
    }
    Array<GammaTerms<Tracked<0b1>>, 2, 2> theta_terms_after;
    for (int intensity = 0; intensity < 2; ++intensity) {
      for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_terms_after(intensity, intensity_2) = gamma_terms(theta_after(intensity, intensity_2));
      }
    }
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_total_terms(intensity) = cs_gamma_terms_2;
      }
    }
    Array<GammaTerms<Tracked<0b1>>, 2> theta_total_terms_after;
    for (int intensity = 0; intensity < 2; ++intensity) {
      theta_total_terms_after(intensity) = gamma_terms(theta_after_total(intensity));
    }
    Flag counts_are_large{};
    Tracked<0b1> cs{};
    if (any(digest.stimulus_seen) || any(digest.amplitude_scored)) {
      if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
        counts_are_large = false;
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          counts_are_large = counts_are_large || 1024.0 < theta_total(intensity);
        }
      }
      Tracked<0b1> cs_sum_2{};
      if (any(counts_are_large)) {
        if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
          Array<Tracked<0b1>, 2> cs_sum;
          for (int intensity = 0; intensity < 2; ++intensity) {
            Tracked<0b1> running = -0.0;
            for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              running = running + dirichlet::far_divergence(theta(intensity, intensity_2), digest.cs_case(intensity,
                  intensity_2));
            }
            cs_sum(intensity) = running;
          }
          cs_sum_2 = -0.0;
          for (int intensity = 0; intensity < 2; ++intensity) {
            cs_sum_2 = cs_sum_2 + (cs_sum(intensity) - dirichlet::far_divergence(theta_total(intensity),
                digest.cs_case_2(intensity)));
          }
        }
      }
      Tracked<0b1> cs_sum_4{};
      if (!all(counts_are_large)) {
        if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
          Array<Tracked<0b1>, 2> cs_sum_3;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            Tracked<0b1> running = -0.0;
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              running = running + (0.0 - theta_terms(intensity, intensity_2).lgamma - (digest.cs_case(intensity,
                  intensity_2) - theta(intensity, intensity_2)) * theta_terms(intensity, intensity_2).digamma);
            }
            cs_sum_3(intensity) = running;
          }
          cs_sum_4 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            cs_sum_4 = cs_sum_4 + (cs_sum_3(intensity) - (digest.cs_case_3(intensity) -
                theta_total_terms(intensity).lgamma - (digest.cs_case_2(intensity) - theta_total(intensity)) *
                theta_total_terms(intensity).digamma));
          }
        }
      }
      if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
        cs = max(select(counts_are_large, cs_sum_2, cs_sum_4), 0.0);
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    Tracked<0b111> amplitude_sum{};
    Tracked<0b1111> amplitude_score{};
    if constexpr (wants(for_responses)) {
      if (any(digest.stimulus_seen) || any(digest.amplitude_scored)) {
        amplitude_sum = baseline + weight * cs;
      }
      Flag amplitude_applies{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies = digest.stimulus_seen && !is_finite(amplitude_sum);
      }
      const Flag amplitude_fails = digest.amplitude_scored && amplitude_applies;
      if (any(amplitude_fails)) {
        io.fail(6, amplitude_fails, amplitude_sum);
      }
      Flag amplitude_applies_3{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies_3 = digest.stimulus_seen && !amplitude_applies_2;
      }
      const Flag amplitude_fails_2 = digest.amplitude_scored && amplitude_applies_3;
      if (any(amplitude_fails_2)) {
        io.fail(7, amplitude_fails_2, noise);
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
      io.write(1, select(digest.stimulus_seen, amplitude_sum, not_a_number));
    }

    // 8: readout ps = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      Tracked<0b1> ps{};
      Flag ps_is_nan{};
      if (any(digest.stimulus_seen)) {
        ps = 0.0 - select(digest.stimulus_seen, log(stimulus_entry), 0.0);
        ps_is_nan = is_nan(ps);
      }
      const Flag ps_fails = digest.stimulus_seen && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(9, ps_fails);
      }

      // 9: readout bs = bayesian_surprise(theta)
      Tracked<0b1> bs{};
      Flag bs_is_nan{};
      if (any(digest.stimulus_seen)) {
        Tracked<0b1> bs_sum_2{};
        if (any(counts_are_large)) {
          Array<Tracked<0b1>, 2> bs_sum;
          for (int intensity = 0; intensity < 2; ++intensity) {
            Tracked<0b1> running = -0.0;
            for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              running = running + lgamma_divergence(theta(intensity, intensity_2), theta_after(intensity, intensity_2));
            }
            bs_sum(intensity) = running;
          }
          bs_sum_2 = -0.0;
          for (int intensity = 0; intensity < 2; ++intensity) {
            bs_sum_2 = bs_sum_2 + (bs_sum(intensity) - lgamma_divergence(theta_total(intensity),
                theta_after_total(intensity)));
          }
        }
        Tracked<0b1> bs_sum_4{};
        if (!all(counts_are_large)) {
          Array<Tracked<0b1>, 2> bs_sum_3;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            Tracked<0b1> running = -0.0;
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              running = running + (theta_terms_after(intensity, intensity_2).lgamma - theta_terms(intensity,
                  intensity_2).lgamma - (theta_after(intensity, intensity_2) - theta(intensity,
                  intensity_2)) * theta_terms(intensity, intensity_2).digamma);
            }
            bs_sum_3(intensity) = running;
          }
          bs_sum_4 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            bs_sum_4 = bs_sum_4 + (bs_sum_3(intensity) - (theta_total_terms_after(intensity).lgamma -
                theta_total_terms(intensity).lgamma - (theta_after_total(intensity) - theta_total(intensity)) *
                theta_total_terms(intensity).digamma));
          }
        }
        bs = max(select(counts_are_large, bs_sum_2, bs_sum_4), 0.0);
        bs_is_nan = is_nan(bs);
      }
      const Flag bs_fails = digest.stimulus_seen && bs_is_nan;
      if (any(bs_fails)) {
        io.fail(10, bs_fails);
      }

      // 10: readout cs = corrected_surprise(theta)
      Flag cs_is_nan{};
      if (any(digest.stimulus_seen)) {
        cs_is_nan = is_nan(cs);
      }
      const Flag cs_fails = digest.stimulus_seen && cs_is_nan;
      if (any(cs_fails)) {
        io.fail(11, cs_fails);
      }

      // 8: readout ps = predictive_surprise()
      io.write(0, select(digest.stimulus_seen, ps, not_a_number));

      // 9: readout bs = bayesian_surprise(theta)
      io.write(1, select(digest.stimulus_seen, bs, not_a_number));

      // 10: readout cs = corrected_surprise(theta)
      io.write(2, select(digest.stimulus_seen, cs, not_a_number));
    }

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta(intensity, intensity_2) = theta_after(intensity, intensity_2);
      }
    }

    // 10: readout cs = corrected_surprise(theta)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_terms(intensity, intensity_2) = theta_terms_after(intensity, intensity_2);
      }
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_total_terms(intensity) = theta_total_terms_after(intensity);
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Array<Tracked<0b1>, 2, 2> theta;
  Level prev_stimulus;
  DataFlag prev_stimulus_known;
  Level prev_stimulus_2;
  DataFlag prev_stimulus_known_2;
  Array<DataFlag, 2> past_stimulus_known;
  Array<GammaTerms<Tracked<0b1>>, 2, 2> theta_terms;
  Array<GammaTerms<Tracked<0b1>>, 2> theta_total_terms;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> baseline;
  Tracked<0b100> weight;
  Tracked<0b1> theta_retain;
  Tracked<0b1> theta_restored;
  Flag theta_test_2;
  GammaTerms<Const> cs_gamma_terms;
  GammaTerms<Const> cs_gamma_terms_2;
  Tracked<0b1000> noise;
  Flag amplitude_applies_3;

  // What each row's data comes to.
  struct Digest {
    DataFlag stimulus_missing;
    DataLevel stimulus;
    Data amplitude;
    DataFlag amplitude_missing;
    DataFlag amplitude_test;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 10: readout cs = corrected_surprise(theta)
    cs_gamma_terms = gamma_terms(1.0);
    cs_gamma_terms_2 = gamma_terms(2.0);
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 6: param tau in [0, 1] = 0.14
    const Tracked<0b1> tau = variable<Tracked<0b1>>(io, 0);

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(2, theta_fails);
    }
    theta_restored = 1.0 - theta_retain;
    theta_test_2 = theta_retain < 0.0 || theta_restored < 0.0;

    // 7: param baseline = 0
    baseline = variable<Tracked<0b10>>(io, 1);

    // 8: param weight = 1
    weight = variable<Tracked<0b100>>(io, 2);

    // 9: param noise in [0.001, inf] = 1
    noise = variable<Tracked<0b1000>>(io, 3);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    amplitude_applies_3 = is_finite(noise) && 0.0 < noise;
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
    if (io.starts_sequence()) prev_stimulus_known = false;
    const DataFlag stimulus_applies = !prev_stimulus_known && io.time() <= 1.0;
    const DataFlag drawn_stimulus_known = io.comes_from(0, InputSource::model) ? DataFlag(stimulus_applies ||
        prev_stimulus_known) : DataFlag(!digest.stimulus_missing);
    const Real stimulus_entry = io.uniform(1, 0);
    const Level stimulus_level_2 = pick<2>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return 1.0; });

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta(intensity, intensity_2) = 1.0;
        }
      }
    }

    // 4: input stimulus : Intensity
    Array<Tracked<0b1>, 2> theta_total;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      Tracked<0b1> running = -0.0;
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        running = running + theta(intensity, intensity_2);
      }
      theta_total(intensity) = running;
    }
    Array<Tracked<0b1>, 2, 2> stimulus_ratio;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        stimulus_ratio(intensity, intensity_2) = theta(intensity, intensity_2) / theta_total(intensity);
      }
    }
    const Level stimulus_level = pick<2>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return
        stimulus_ratio(prev_stimulus, intensity); });
    const Level drawn_stimulus = io.comes_from(0, InputSource::model) ? Level(select(stimulus_applies, stimulus_level_2,
        stimulus_level)) : Level(digest.stimulus);
    io.write(0, select(drawn_stimulus_known, number(drawn_stimulus), not_a_number));

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    const Flag amplitude_fails = drawn_stimulus_known && is_nan(drawn_stimulus);
    if (any(amplitude_fails)) {
      io.fail(12, amplitude_fails);

      // 28: observe stimulus ~ theta(prev(stimulus))
      io.fail(13, amplitude_fails);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    if (io.starts_sequence()) prev_stimulus_known_2 = false;

    // 28: observe stimulus ~ theta(prev(stimulus))
    const DataFlag stimulus_seen = drawn_stimulus_known && prev_stimulus_known_2;
    const Flag stimulus_fails = stimulus_seen && filter::vanishes(stimulus_ratio(prev_stimulus_2, drawn_stimulus));
    if (any(stimulus_fails)) {
      io.fail(1, stimulus_fails);
    }

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Flag, 2> theta_applies;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_applies(intensity) = stimulus_seen && prev_stimulus_2 == intensity;
    }
    Array<Flag, 2> theta_test;
    HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
      theta_test(intensity_2) = drawn_stimulus == intensity_2;
    }
    Array<Flag, 2, 2> theta_applies_2;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_applies_2(intensity, intensity_2) = theta_applies(intensity) && theta_test(intensity_2);
      }
    }
    Array<Real, 2, 2> theta_uses;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_uses(intensity, intensity_2) = select(theta_applies_2(intensity, intensity_2), 1.0, 0.0);
      }
    }
    Array<Tracked<0b1>, 2, 2> theta_after;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_after(intensity, intensity_2) = mul_add(theta_retain, theta(intensity, intensity_2),
            theta_restored) + theta_uses(intensity, intensity_2);
      }
    }
    Array<Flag, 2, 2> theta_test_3{};
    Flag theta_fails_2{};
    if (any(theta_test_2)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_test_3(intensity, intensity_2) = theta_after(intensity, intensity_2) < 0.0;
        }
      }
      Flag theta_test_4 = false;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_test_4 = theta_test_4 || theta_test_3(intensity, intensity_2);
        }
      }
      theta_fails_2 = theta_test_2 && theta_test_4;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_largest = max(theta_largest, select(theta_test_3(intensity, intensity_2), value(theta_after(intensity,
              intensity_2)), -infinity));
        }
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(4, theta_fails_2, theta_largest);
      }
    }
    Array<Tracked<0b1>, 2> theta_after_total;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      Tracked<0b1> running = -0.0;
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        running = running + theta_after(intensity, intensity_2);
      }
      theta_after_total(intensity) = running;
    }
    Array<Flag, 2> theta_vanishes;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_vanishes(intensity) = filter::vanishes(theta_after_total(intensity));
    }
    Flag theta_fails_3 = false;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_fails_3 = theta_fails_3 || theta_vanishes(intensity);
    }
    if (any(theta_fails_3)) {
      Real theta_largest_2 = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_largest_2 = max(theta_largest_2, select(theta_vanishes(intensity), value(theta_after_total(intensity)),
            -infinity));
      }
      io.fail(5, theta_fails_3, theta_largest_2);
    }

    // 10: readout cs = corrected_surprise(theta)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_terms(intensity, intensity_2) = cs_gamma_terms;
        }
      }
    }
    Array<GammaTerms<Tracked<0b1>>, 2, 2> theta_terms_after;
    for (int intensity = 0; intensity < 2; ++intensity) {
      for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_terms_after(intensity, intensity_2) = gamma_terms(theta_after(intensity, intensity_2));
      }
    }
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_total_terms(intensity) = cs_gamma_terms_2;
      }
    }
    Array<GammaTerms<Tracked<0b1>>, 2> theta_total_terms_after;
    for (int intensity = 0; intensity < 2; ++intensity) {
      theta_total_terms_after(intensity) = gamma_terms(theta_after_total(intensity));
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
    }
    const DataFlag amplitude_applies = select(select(drawn_stimulus_known, select(prev_stimulus_known_2, 1, 0), 0) == 1,
        select(past_stimulus_known(1), 1, 0), 0) == 1 && digest.amplitude_test;

    // 10: readout cs = corrected_surprise(theta)
    Tracked<0b111> amplitude_sum{};
    Flag amplitude_applies_2{};
    if (any(amplitude_applies)) {
      Flag counts_are_large = false;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        counts_are_large = counts_are_large || 1024.0 < theta_total(intensity);
      }
      Array<Real, 2, 2> cs_case;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          cs_case(intensity, intensity_2) = select(theta_applies_2(intensity, intensity_2), 2.0, 1.0);
        }
      }
      Array<Tracked<0b1>, 2> cs_sum{};
      if (any(counts_are_large)) {
        for (int intensity = 0; intensity < 2; ++intensity) {
          Tracked<0b1> running = -0.0;
          for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            running = running + dirichlet::far_divergence(theta(intensity, intensity_2), cs_case(intensity,
                intensity_2));
          }
          cs_sum(intensity) = running;
        }
      }
      Array<Real, 2> cs_case_2;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        cs_case_2(intensity) = select(theta_applies(intensity), 3.0, 2.0);
      }
      Tracked<0b1> cs_sum_2{};
      if (any(counts_are_large)) {
        cs_sum_2 = -0.0;
        for (int intensity = 0; intensity < 2; ++intensity) {
          cs_sum_2 = cs_sum_2 + (cs_sum(intensity) - dirichlet::far_divergence(theta_total(intensity),
              cs_case_2(intensity)));
        }
      }
      Tracked<0b1> cs_sum_4{};
      if (!all(counts_are_large)) {
        Array<Tracked<0b1>, 2> cs_sum_3;
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          Tracked<0b1> running = -0.0;
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            running = running + (0.0 - theta_terms(intensity, intensity_2).lgamma - (cs_case(intensity,
                intensity_2) - theta(intensity, intensity_2)) * theta_terms(intensity, intensity_2).digamma);
          }
          cs_sum_3(intensity) = running;
        }
        cs_sum_4 = -0.0;
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          cs_sum_4 = cs_sum_4 + (cs_sum_3(intensity) - (select(theta_applies(intensity), 0.6931471805599453,
              0.0) - theta_total_terms(intensity).lgamma - (cs_case_2(intensity) - theta_total(intensity)) *
              theta_total_terms(intensity).digamma));
        }
      }
      const Tracked<0b1> cs = max(select(counts_are_large, cs_sum_2, cs_sum_4), 0.0);

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      amplitude_sum = baseline + weight * cs;
      amplitude_applies_2 = stimulus_seen && !is_finite(amplitude_sum);
    }
    const Flag amplitude_fails_2 = amplitude_applies && amplitude_applies_2;
    if (any(amplitude_fails_2)) {
      io.fail(6, amplitude_fails_2, amplitude_sum);
    }
    Flag amplitude_applies_4{};
    if (any(amplitude_applies)) {
      amplitude_applies_4 = stimulus_seen && !amplitude_applies_3;
    }
    const Flag amplitude_fails_3 = amplitude_applies && amplitude_applies_4;
    if (any(amplitude_fails_3)) {
      io.fail(7, amplitude_fails_3, noise);
    }
    const DataFlag amplitude_fails_4 = amplitude_applies && !stimulus_seen;
    if (any(amplitude_fails_4)) {
      io.fail(8, amplitude_fails_4);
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

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    Array<DataFlag, 2> amplitude_test_2;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      amplitude_test_2(lag) = select(lag == 0, drawn_stimulus_known, past_stimulus_known(below(lag)));
    }

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta(intensity, intensity_2) = theta_after(intensity, intensity_2);
      }
    }

    // 10: readout cs = corrected_surprise(theta)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_terms(intensity, intensity_2) = theta_terms_after(intensity, intensity_2);
      }
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_total_terms(intensity) = theta_total_terms_after(intensity);
    }

    // 4: input stimulus : Intensity
    prev_stimulus = drawn_stimulus;
    prev_stimulus_known = drawn_stimulus_known;

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    prev_stimulus_2 = drawn_stimulus;
    prev_stimulus_known_2 = drawn_stimulus_known;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = amplitude_test_2(lag);
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 2, .params = 4, .responses = 1, .readouts = 3, .states = 0};
  static constexpr Footprint footprints[]{{28, 61}, {56, 108}, {28, 61}, {32, 60}, {28, 61}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
