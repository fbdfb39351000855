// The model dc_tp2_ps of dirichlet_linear.hunch, as hunch generates it. Edit the model, not this file.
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
  Array<DataLevel, 2> past_stimulus;
  Array<DataFlag, 2> past_stimulus_known;
  Array<Tracked<0b1>, 2, 2, 2> theta;
  Only<wants(for_readouts), Array<GammaTerms<Tracked<0b1>>, 2, 2, 2>> theta_terms;
  Only<wants(for_readouts), Array<GammaTerms<Tracked<0b1>>, 2, 2>> theta_total_terms;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> baseline;
  Tracked<0b100> weight;
  Tracked<0b1000> noise;
  Flag amplitude_applies_2;
  Tracked<0b1000> amplitude_difference;
  Tracked<0b1000> amplitude_ratio;
  Tracked<0b1> theta_retain;
  Tracked<0b1> theta_restored;
  Flag theta_test_4;
  GammaTerms<Const> bs_gamma_terms;
  GammaTerms<Const> bs_gamma_terms_2;

  // What each row's data comes to.
  struct Digest {
    DataLevel stimulus;
    DataLevel prev_stimulus;
    Array<DataLevel, 2> past_stimulus;
    Only<wants(for_responses), Data> amplitude;
    DataFlag stimulus_seen;
    Only<wants(for_responses), DataFlag> amplitude_scored;
    Array<Data, 2, 2, 2> theta_uses;
    Only<wants(for_readouts), Array<Data, 2, 2, 2>> cs_case;
    Only<wants(for_readouts), Array<Data, 2, 2>> cs_case_2;
    Only<wants(for_readouts), Array<Data, 2, 2>> cs_case_3;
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

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(6, theta_fails);
    }
    theta_restored = 1.0 - theta_retain;
    theta_test_4 = theta_retain < 0.0 || theta_restored < 0.0;
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataFlag stimulus_missing = is_nan(stimulus_cell);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
    }
    if (io.starts_sequence()) prev_stimulus_known = false;

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    DataFlag stimulus_applies{};
    if (!all(stimulus_missing)) {
      stimulus_applies = past_stimulus_known(1) && prev_stimulus_known;
    }
    digest.stimulus_seen = !stimulus_missing && stimulus_applies;

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    digest.past_stimulus = past_stimulus;
    digest.prev_stimulus = prev_stimulus;

    // 4: input stimulus : Intensity
    digest.stimulus = as_level(stimulus_cell);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    if constexpr (wants(for_responses)) {
      DataLevel amplitude_level{};
      if (!all(stimulus_missing)) {
        amplitude_level = select(prev_stimulus_known, 1, 0);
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
      const DataFlag amplitude_fails_3 = digest.amplitude_scored && !digest.stimulus_seen;
      if (any(amplitude_fails_3)) {
        io.fail(4, amplitude_fails_3);
      }
    }

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<DataFlag, 2> theta_test{};
    if (any(digest.stimulus_seen)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_test(intensity) = past_stimulus(1) == intensity;
      }
    }
    Array<DataFlag, 2> theta_applies;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_applies(intensity) = digest.stimulus_seen && theta_test(intensity);
    }
    Array<DataFlag, 2> theta_test_2;
    HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
      theta_test_2(intensity_2) = prev_stimulus == intensity_2;
    }
    Array<DataFlag, 2, 2> theta_applies_2;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_applies_2(intensity, intensity_2) = theta_applies(intensity) && theta_test_2(intensity_2);
      }
    }
    Array<DataFlag, 2> theta_test_3;
    HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
      theta_test_3(intensity_3) = digest.stimulus == intensity_3;
    }
    Array<DataFlag, 2, 2, 2> theta_applies_3;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          theta_applies_3(intensity, intensity_2, intensity_3) = theta_applies_2(intensity,
              intensity_2) && theta_test_3(intensity_3);
        }
      }
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          digest.theta_uses(intensity, intensity_2, intensity_3) = select(theta_applies_3(intensity, intensity_2,
              intensity_3), 1.0, 0.0);
        }
      }
    }

    // 10: readout cs = corrected_surprise(theta)
    if constexpr (wants(for_readouts)) {
      if (any(digest.stimulus_seen)) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
              digest.cs_case(intensity, intensity_2, intensity_3) = select(theta_applies_3(intensity, intensity_2,
                  intensity_3), 2.0, 1.0);
            }
          }
        }
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            digest.cs_case_2(intensity, intensity_2) = select(theta_applies_2(intensity, intensity_2), 3.0, 2.0);
          }
        }
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            digest.cs_case_3(intensity, intensity_2) = select(theta_applies_2(intensity, intensity_2),
                0.6931471805599453, 0.0);
          }
        }
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    Array<DataLevel, 2> amplitude_level_2;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      amplitude_level_2(lag) = select(lag == 0, digest.stimulus, past_stimulus(below(lag)));
    }
    Array<DataFlag, 2> amplitude_test_2;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      amplitude_test_2(lag) = select(lag == 0, !stimulus_missing, past_stimulus_known(below(lag)));
    }
    prev_stimulus = digest.stimulus;
    prev_stimulus_known = !stimulus_missing;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus(lag) = amplitude_level_2(lag);
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = amplitude_test_2(lag);
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta(intensity, intensity_2, intensity_3) = 1.0;
          }
        }
      }
    }

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    Array<Tracked<0b1>, 2, 2> theta_total{};
    Tracked<0b1> stimulus_entry{};
    Flag stimulus_vanishes{};
    if (any(digest.stimulus_seen)) {
      if (any(digest.stimulus_seen) || any(digest.amplitude_scored)) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            Tracked<0b1> running = -0.0;
            HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
              running = running + theta(intensity, intensity_2, intensity_3);
            }
            theta_total(intensity, intensity_2) = running;
          }
        }
        stimulus_entry = theta(digest.past_stimulus(1), digest.prev_stimulus,
            digest.stimulus) / theta_total(digest.past_stimulus(1), digest.prev_stimulus);
      }
      stimulus_vanishes = filter::vanishes(stimulus_entry);
    }
    const Flag stimulus_fails = digest.stimulus_seen && stimulus_vanishes;
    if (any(stimulus_fails)) {
      io.fail(1, stimulus_fails);
    }
    Tracked<0b1> ps{};
    if (any(digest.stimulus_seen) || any(digest.amplitude_scored)) {
      Tracked<0b1> stimulus_log{};
      if (any(digest.stimulus_seen)) {
        if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
          stimulus_log = log(stimulus_entry);
        }
      }

      // 8: readout ps = predictive_surprise()
      if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
        ps = 0.0 - select(digest.stimulus_seen, stimulus_log, 0.0);
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    Tracked<0b111> amplitude_sum{};
    Tracked<0b1111> amplitude_score{};
    if constexpr (wants(for_responses)) {
      if (any(digest.stimulus_seen) || any(digest.amplitude_scored)) {
        amplitude_sum = baseline + weight * ps;
      }
      Flag amplitude_applies{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies = digest.stimulus_seen && !is_finite(amplitude_sum);
      }
      const Flag amplitude_fails = digest.amplitude_scored && amplitude_applies;
      if (any(amplitude_fails)) {
        io.fail(2, amplitude_fails, amplitude_sum);
      }
      Flag amplitude_applies_3{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies_3 = digest.stimulus_seen && !amplitude_applies_2;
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
      io.write(1, select(digest.stimulus_seen, amplitude_sum, not_a_number));
    }

    // 8: readout ps = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      Flag ps_is_nan{};
      if (any(digest.stimulus_seen)) {
        ps_is_nan = is_nan(ps);
      }
      const Flag ps_fails = digest.stimulus_seen && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(5, ps_fails);
      }
    }

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Tracked<0b1>, 2, 2, 2> theta_after;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          theta_after(intensity, intensity_2, intensity_3) = mul_add(theta_retain, theta(intensity, intensity_2,
              intensity_3), theta_restored) + digest.theta_uses(intensity, intensity_2, intensity_3);
        }
      }
    }
    Array<Flag, 2, 2, 2> theta_test_5{};
    Flag theta_fails_2{};
    if (any(theta_test_4)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta_test_5(intensity, intensity_2, intensity_3) = theta_after(intensity, intensity_2, intensity_3) < 0.0;
          }
        }
      }
      Flag theta_test_6 = false;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta_test_6 = theta_test_6 || theta_test_5(intensity, intensity_2, intensity_3);
          }
        }
      }
      theta_fails_2 = theta_test_4 && theta_test_6;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta_largest = max(theta_largest, select(theta_test_5(intensity, intensity_2, intensity_3),
                value(theta_after(intensity, intensity_2, intensity_3)), -infinity));
          }
        }
      }
    }
    if (any(theta_test_4)) {
      if (any(theta_fails_2)) {
        io.fail(8, theta_fails_2, theta_largest);
      }
    }
    Array<Tracked<0b1>, 2, 2> theta_after_total;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        Tracked<0b1> running = -0.0;
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          running = running + theta_after(intensity, intensity_2, intensity_3);
        }
        theta_after_total(intensity, intensity_2) = running;
      }
    }
    Array<Flag, 2, 2> theta_vanishes;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_vanishes(intensity, intensity_2) = filter::vanishes(theta_after_total(intensity, intensity_2));
      }
    }
    Flag theta_fails_3 = false;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_fails_3 = theta_fails_3 || theta_vanishes(intensity, intensity_2);
      }
    }
    if (any(theta_fails_3)) {
      Real theta_largest_2 = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_largest_2 = max(theta_largest_2, select(theta_vanishes(intensity, intensity_2),
              value(theta_after_total(intensity, intensity_2)), -infinity));
        }
      }
      io.fail(9, theta_fails_3, theta_largest_2);
    }

    // 9: readout bs = bayesian_surprise(theta)
    Array<GammaTerms<Tracked<0b1>>, 2, 2, 2> theta_terms_after{};
    Array<GammaTerms<Tracked<0b1>>, 2, 2> theta_total_terms_after{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
              theta_terms(intensity, intensity_2, intensity_3) = bs_gamma_terms;
            }
          }
        }
      }
      for (int intensity = 0; intensity < 2; ++intensity) {
        for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta_terms_after(intensity, intensity_2, intensity_3) = gamma_terms(theta_after(intensity, intensity_2,
                intensity_3));
          }
        }
      }
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            theta_total_terms(intensity, intensity_2) = bs_gamma_terms_2;
          }
        }
      }
      for (int intensity = 0; intensity < 2; ++intensity) {
        for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_total_terms_after(intensity, intensity_2) = gamma_terms(theta_after_total(intensity, intensity_2));
        }
      }
      Flag counts_are_large{};
      Tracked<0b1> bs{};
      Flag bs_is_nan{};
      if (any(digest.stimulus_seen)) {
        counts_are_large = false;
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            counts_are_large = counts_are_large || 1024.0 < theta_total(intensity, intensity_2);
          }
        }
        Tracked<0b1> bs_sum_3{};
        if (any(counts_are_large)) {
          Array<Tracked<0b1>, 2, 2> bs_sum;
          for (int intensity = 0; intensity < 2; ++intensity) {
            for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              Tracked<0b1> running = -0.0;
              for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
                running = running + lgamma_divergence(theta(intensity, intensity_2, intensity_3), theta_after(intensity,
                    intensity_2, intensity_3));
              }
              bs_sum(intensity, intensity_2) = running;
            }
          }
          Array<Tracked<0b1>, 2> bs_sum_2;
          for (int intensity = 0; intensity < 2; ++intensity) {
            Tracked<0b1> running = -0.0;
            for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              running = running + (bs_sum(intensity, intensity_2) - lgamma_divergence(theta_total(intensity,
                  intensity_2), theta_after_total(intensity, intensity_2)));
            }
            bs_sum_2(intensity) = running;
          }
          bs_sum_3 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            bs_sum_3 = bs_sum_3 + bs_sum_2(intensity);
          }
        }
        Tracked<0b1> bs_sum_6{};
        if (!all(counts_are_large)) {
          Array<Tracked<0b1>, 2, 2> bs_sum_4;
          for (int intensity = 0; intensity < 2; ++intensity) {
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              Tracked<0b1> running = -0.0;
              HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
                running = running + (theta_terms_after(intensity, intensity_2,
                    intensity_3).lgamma - theta_terms(intensity, intensity_2,
                    intensity_3).lgamma - (theta_after(intensity, intensity_2, intensity_3) - theta(intensity,
                    intensity_2, intensity_3)) * theta_terms(intensity, intensity_2, intensity_3).digamma);
              }
              bs_sum_4(intensity, intensity_2) = running;
            }
          }
          Array<Tracked<0b1>, 2> bs_sum_5;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            Tracked<0b1> running = -0.0;
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              running = running + (bs_sum_4(intensity, intensity_2) - (theta_total_terms_after(intensity,
                  intensity_2).lgamma - theta_total_terms(intensity, intensity_2).lgamma - (theta_after_total(intensity,
                  intensity_2) - theta_total(intensity, intensity_2)) * theta_total_terms(intensity,
                  intensity_2).digamma));
            }
            bs_sum_5(intensity) = running;
          }
          bs_sum_6 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            bs_sum_6 = bs_sum_6 + bs_sum_5(intensity);
          }
        }
        bs = max(select(counts_are_large, bs_sum_3, bs_sum_6), 0.0);
        bs_is_nan = is_nan(bs);
      }
      const Flag bs_fails = digest.stimulus_seen && bs_is_nan;
      if (any(bs_fails)) {
        io.fail(10, bs_fails);
      }

      // 10: readout cs = corrected_surprise(theta)
      Tracked<0b1> cs{};
      Flag cs_is_nan{};
      if (any(digest.stimulus_seen)) {
        Tracked<0b1> cs_sum_3{};
        if (any(counts_are_large)) {
          Array<Tracked<0b1>, 2, 2> cs_sum;
          for (int intensity = 0; intensity < 2; ++intensity) {
            for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              Tracked<0b1> running = -0.0;
              for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
                running = running + dirichlet::far_divergence(theta(intensity, intensity_2, intensity_3),
                    digest.cs_case(intensity, intensity_2, intensity_3));
              }
              cs_sum(intensity, intensity_2) = running;
            }
          }
          Array<Tracked<0b1>, 2> cs_sum_2;
          for (int intensity = 0; intensity < 2; ++intensity) {
            Tracked<0b1> running = -0.0;
            for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              running = running + (cs_sum(intensity, intensity_2) - dirichlet::far_divergence(theta_total(intensity,
                  intensity_2), digest.cs_case_2(intensity, intensity_2)));
            }
            cs_sum_2(intensity) = running;
          }
          cs_sum_3 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            cs_sum_3 = cs_sum_3 + cs_sum_2(intensity);
          }
        }
        Tracked<0b1> cs_sum_6{};
        if (!all(counts_are_large)) {
          Array<Tracked<0b1>, 2, 2> cs_sum_4;
          for (int intensity = 0; intensity < 2; ++intensity) {
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              Tracked<0b1> running = -0.0;
              HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
                running = running + (0.0 - theta_terms(intensity, intensity_2,
                    intensity_3).lgamma - (digest.cs_case(intensity, intensity_2, intensity_3) - theta(intensity,
                    intensity_2, intensity_3)) * theta_terms(intensity, intensity_2, intensity_3).digamma);
              }
              cs_sum_4(intensity, intensity_2) = running;
            }
          }
          Array<Tracked<0b1>, 2> cs_sum_5;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            Tracked<0b1> running = -0.0;
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
              running = running + (cs_sum_4(intensity, intensity_2) - (digest.cs_case_3(intensity,
                  intensity_2) - theta_total_terms(intensity, intensity_2).lgamma - (digest.cs_case_2(intensity,
                  intensity_2) - theta_total(intensity, intensity_2)) * theta_total_terms(intensity,
                  intensity_2).digamma));
            }
            cs_sum_5(intensity) = running;
          }
          cs_sum_6 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            cs_sum_6 = cs_sum_6 + cs_sum_5(intensity);
          }
        }
        cs = max(select(counts_are_large, cs_sum_3, cs_sum_6), 0.0);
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

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          theta(intensity, intensity_2, intensity_3) = theta_after(intensity, intensity_2, intensity_3);
        }
      }
    }

    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta_terms(intensity, intensity_2, intensity_3) = theta_terms_after(intensity, intensity_2, intensity_3);
          }
        }
      }
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_total_terms(intensity, intensity_2) = theta_total_terms_after(intensity, intensity_2);
        }
      }
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Array<Tracked<0b1>, 2, 2, 2> theta;
  Array<Level, 2> past_stimulus;
  Array<DataFlag, 2> past_stimulus_known;
  Level prev_stimulus;
  DataFlag prev_stimulus_known;
  Level prev_stimulus_2;
  DataFlag prev_stimulus_known_2;
  Array<Level, 2> past_stimulus_2;
  Array<DataFlag, 2> past_stimulus_known_2;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> baseline;
  Tracked<0b100> weight;
  Tracked<0b1000> noise;
  Flag amplitude_applies_3;
  Tracked<0b1> theta_retain;
  Tracked<0b1> theta_restored;
  Flag theta_test_4;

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

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(6, theta_fails);
    }
    theta_restored = 1.0 - theta_retain;
    theta_test_4 = theta_retain < 0.0 || theta_restored < 0.0;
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
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
    }
    if (io.starts_sequence()) prev_stimulus_known = false;
    const DataFlag stimulus_applies = past_stimulus_known(1) && prev_stimulus_known;
    const DataFlag stimulus_applies_2 = !stimulus_applies && io.time() <= 2.0;
    const DataFlag drawn_stimulus_known = io.comes_from(0, InputSource::model) ? DataFlag(stimulus_applies_2 ||
        stimulus_applies) : DataFlag(!digest.stimulus_missing);
    const Real stimulus_entry = io.uniform(1, 0);
    const Level stimulus_level_2 = pick<2>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return 1.0; });

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta(intensity, intensity_2, intensity_3) = 1.0;
          }
        }
      }
    }

    // 4: input stimulus : Intensity
    Array<Tracked<0b1>, 2, 2> theta_total;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        Tracked<0b1> running = -0.0;
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          running = running + theta(intensity, intensity_2, intensity_3);
        }
        theta_total(intensity, intensity_2) = running;
      }
    }
    Array<Tracked<0b1>, 2, 2, 2> stimulus_ratio;
    for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          stimulus_ratio(intensity, intensity_2, intensity_3) = theta(intensity, intensity_2,
              intensity_3) / theta_total(intensity, intensity_2);
        }
      }
    }
    const Level stimulus_level = pick<2>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return
        stimulus_ratio(past_stimulus(1), prev_stimulus, intensity); });
    const Level drawn_stimulus = io.comes_from(0, InputSource::model) ? Level(select(stimulus_applies_2,
        stimulus_level_2, stimulus_level)) : Level(digest.stimulus);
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

      // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
      io.fail(13, amplitude_fails);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) past_stimulus_known_2(lag_2) = false;
    }
    if (io.starts_sequence()) prev_stimulus_known_2 = false;

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    DataFlag stimulus_applies_3{};
    if (any(drawn_stimulus_known)) {
      stimulus_applies_3 = past_stimulus_known_2(1) && prev_stimulus_known_2;
    }
    const DataFlag stimulus_seen = drawn_stimulus_known && stimulus_applies_3;
    Tracked<0b1> stimulus_entry_2{};
    Flag stimulus_vanishes{};
    if (any(stimulus_seen)) {
      stimulus_entry_2 = stimulus_ratio(past_stimulus_2(1), prev_stimulus_2, drawn_stimulus);
      stimulus_vanishes = filter::vanishes(stimulus_entry_2);
    }
    const Flag stimulus_fails = stimulus_seen && stimulus_vanishes;
    if (any(stimulus_fails)) {
      io.fail(1, stimulus_fails);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    DataLevel amplitude_level{};
    if (any(drawn_stimulus_known)) {
      amplitude_level = select(prev_stimulus_known_2, 1, 0);
    }
    const DataFlag amplitude_applies = select(select(drawn_stimulus_known, amplitude_level, 0) == 1,
        select(past_stimulus_known_2(1), 1, 0), 0) == 1 && digest.amplitude_test;

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    Tracked<0b111> amplitude_sum{};
    Flag amplitude_applies_2{};
    if (any(amplitude_applies)) {
      Tracked<0b1> stimulus_log{};
      if (any(stimulus_seen)) {
        stimulus_log = log(stimulus_entry_2);
      }

      // 8: readout ps = predictive_surprise()
      const Tracked<0b1> ps = 0.0 - select(stimulus_seen, stimulus_log, 0.0);

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      amplitude_sum = baseline + weight * ps;
      amplitude_applies_2 = stimulus_seen && !is_finite(amplitude_sum);
    }
    const Flag amplitude_fails_2 = amplitude_applies && amplitude_applies_2;
    if (any(amplitude_fails_2)) {
      io.fail(2, amplitude_fails_2, amplitude_sum);
    }
    Flag amplitude_applies_4{};
    if (any(amplitude_applies)) {
      amplitude_applies_4 = stimulus_seen && !amplitude_applies_3;
    }
    const Flag amplitude_fails_3 = amplitude_applies && amplitude_applies_4;
    if (any(amplitude_fails_3)) {
      io.fail(3, amplitude_fails_3, noise);
    }
    const DataFlag amplitude_fails_4 = amplitude_applies && !stimulus_seen;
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

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Flag, 2> theta_test{};
    if (any(stimulus_seen)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_test(intensity) = past_stimulus_2(1) == intensity;
      }
    }
    Array<Flag, 2> theta_applies;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      theta_applies(intensity) = stimulus_seen && theta_test(intensity);
    }
    Array<Flag, 2> theta_test_2;
    HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
      theta_test_2(intensity_2) = prev_stimulus_2 == intensity_2;
    }
    Array<Flag, 2, 2> theta_applies_2;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_applies_2(intensity, intensity_2) = theta_applies(intensity) && theta_test_2(intensity_2);
      }
    }
    Array<Flag, 2> theta_test_3;
    HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
      theta_test_3(intensity_3) = drawn_stimulus == intensity_3;
    }
    Array<Real, 2, 2, 2> theta_uses;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          theta_uses(intensity, intensity_2, intensity_3) = select(theta_applies_2(intensity,
              intensity_2) && theta_test_3(intensity_3), 1.0, 0.0);
        }
      }
    }
    Array<Tracked<0b1>, 2, 2, 2> theta_after;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          theta_after(intensity, intensity_2, intensity_3) = mul_add(theta_retain, theta(intensity, intensity_2,
              intensity_3), theta_restored) + theta_uses(intensity, intensity_2, intensity_3);
        }
      }
    }
    Array<Flag, 2, 2, 2> theta_test_5{};
    Flag theta_fails_2{};
    if (any(theta_test_4)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta_test_5(intensity, intensity_2, intensity_3) = theta_after(intensity, intensity_2, intensity_3) < 0.0;
          }
        }
      }
      Flag theta_test_6 = false;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta_test_6 = theta_test_6 || theta_test_5(intensity, intensity_2, intensity_3);
          }
        }
      }
      theta_fails_2 = theta_test_4 && theta_test_6;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
            theta_largest = max(theta_largest, select(theta_test_5(intensity, intensity_2, intensity_3),
                value(theta_after(intensity, intensity_2, intensity_3)), -infinity));
          }
        }
      }
    }
    if (any(theta_test_4)) {
      if (any(theta_fails_2)) {
        io.fail(8, theta_fails_2, theta_largest);
      }
    }
    Array<Tracked<0b1>, 2, 2> theta_after_total;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        Tracked<0b1> running = -0.0;
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          running = running + theta_after(intensity, intensity_2, intensity_3);
        }
        theta_after_total(intensity, intensity_2) = running;
      }
    }
    Array<Flag, 2, 2> theta_vanishes;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_vanishes(intensity, intensity_2) = filter::vanishes(theta_after_total(intensity, intensity_2));
      }
    }
    Flag theta_fails_3 = false;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_fails_3 = theta_fails_3 || theta_vanishes(intensity, intensity_2);
      }
    }
    if (any(theta_fails_3)) {
      Real theta_largest_2 = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_largest_2 = max(theta_largest_2, select(theta_vanishes(intensity, intensity_2),
              value(theta_after_total(intensity, intensity_2)), -infinity));
        }
      }
      io.fail(9, theta_fails_3, theta_largest_2);
    }

    // 4: input stimulus : Intensity
    Array<Level, 2> stimulus_level_3;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      stimulus_level_3(lag) = select(lag == 0, drawn_stimulus, past_stimulus(below(lag)));
    }
    Array<DataFlag, 2> stimulus_test;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      stimulus_test(lag) = select(lag == 0, drawn_stimulus_known, past_stimulus_known(below(lag)));
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    Array<Level, 2> amplitude_level_2;
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      amplitude_level_2(lag_2) = select(lag_2 == 0, drawn_stimulus, past_stimulus_2(below(lag_2)));
    }
    Array<DataFlag, 2> amplitude_test_2;
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      amplitude_test_2(lag_2) = select(lag_2 == 0, drawn_stimulus_known, past_stimulus_known_2(below(lag_2)));
    }

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 2; ++intensity_3) {
          theta(intensity, intensity_2, intensity_3) = theta_after(intensity, intensity_2, intensity_3);
        }
      }
    }

    // 4: input stimulus : Intensity
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus(lag) = stimulus_level_3(lag);
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = stimulus_test(lag);
    prev_stimulus = drawn_stimulus;
    prev_stimulus_known = drawn_stimulus_known;

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    prev_stimulus_2 = drawn_stimulus;
    prev_stimulus_known_2 = drawn_stimulus_known;
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      past_stimulus_2(lag_2) = amplitude_level_2(lag_2);
    }
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      past_stimulus_known_2(lag_2) = amplitude_test_2(lag_2);
    }
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 2, .params = 4, .responses = 1, .readouts = 3, .states = 0};
  static constexpr Footprint footprints[]{{24, 56}, {48, 98}, {24, 56}, {72, 117}, {24, 56}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
