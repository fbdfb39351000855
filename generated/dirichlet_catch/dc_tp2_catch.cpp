// The model dc_tp2_catch of dirichlet_catch.hunch, as hunch generates it. Edit the model, not this file.
// A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,
// program.hpp explains the types, and runner.hpp has the loops over rows.
#include "runtime/kernel/drivers/entry.hpp"

namespace hunch::kernel {
namespace {

// Filters, learns, scores and reads out.
template <class Setup>
struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Array<Real, 3, 3, 3> theta;
  Array<DataLevel, 2> past_stimulus;
  Array<DataFlag, 2> past_stimulus_known;
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known;
  Only<wants(for_readouts), Array<GammaTerms<Real>, 3, 3, 3>> theta_terms;
  Only<wants(for_readouts), Array<GammaTerms<Real>, 3, 3>> theta_total_terms;

  // Kept between stages, or too large for the stack.
  Array<Real, 3, 3> theta_total;
  Real theta_retain;
  Real theta_restored;
  Flag theta_test_4;
  Array<Flag, 3, 3, 3> theta_test_5;
  GammaTerms<Const> bs_gamma_terms;
  GammaTerms<Const> bs_gamma_terms_2;
  Only<wants(for_readouts), Array<Real, 3, 3>> bs_sum;
  Only<wants(for_readouts), Array<Real, 3, 3>> bs_sum_4;
  Only<wants(for_readouts), Array<Real, 3, 3>> cs_sum;
  Only<wants(for_readouts), Array<Real, 3, 3>> cs_sum_4;

  // What each row's data comes to.
  struct Digest {
    DataLevel stimulus;
    Array<DataLevel, 2> past_stimulus;
    DataLevel prev_stimulus;
    DataFlag stimulus_seen;
    Array<Data, 3, 3, 3> theta_uses;
    Only<wants(for_readouts), Array<Data, 3, 3, 3>> cs_case;
    Only<wants(for_readouts), Array<Data, 3, 3>> cs_case_2;
    Only<wants(for_readouts), Array<Data, 3, 3>> cs_case_3;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      bs_gamma_terms = gamma_terms(1.0);
      bs_gamma_terms_2 = gamma_terms(3.0);
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 6: param tau in [0, 1] = 0.14
    const Real tau = io.param(0);

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(3, theta_fails);
    }
    theta_restored = 1.0 - theta_retain;
    theta_test_4 = theta_retain < 0.0 || theta_restored < 0.0;
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataFlag stimulus_missing = is_nan(stimulus_cell);

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
    }
    if (io.starts_sequence()) prev_stimulus_known = false;
    DataFlag stimulus_applies{};
    if (!all(stimulus_missing)) {
      stimulus_applies = past_stimulus_known(1) && prev_stimulus_known;
    }
    digest.stimulus_seen = !stimulus_missing && stimulus_applies;
    digest.past_stimulus = past_stimulus;
    digest.prev_stimulus = prev_stimulus;

    // 4: input stimulus : Intensity
    digest.stimulus = as_level(stimulus_cell);

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<DataFlag, 3> theta_test{};
    if (any(digest.stimulus_seen)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_test(intensity) = past_stimulus(1) == intensity;
      }
    }
    Array<DataFlag, 3> theta_applies;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta_applies(intensity) = digest.stimulus_seen && theta_test(intensity);
    }
    Array<DataFlag, 3> theta_test_2;
    HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
      theta_test_2(intensity_2) = prev_stimulus == intensity_2;
    }
    Array<DataFlag, 3, 3> theta_applies_2;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        theta_applies_2(intensity, intensity_2) = theta_applies(intensity) && theta_test_2(intensity_2);
      }
    }
    Array<DataFlag, 3> theta_test_3;
    HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
      theta_test_3(intensity_3) = digest.stimulus == intensity_3;
    }
    Array<DataFlag, 3, 3, 3> theta_applies_3;
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          theta_applies_3(intensity, intensity_2, intensity_3) = theta_applies_2(intensity,
              intensity_2) && theta_test_3(intensity_3);
        }
      }
    }
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          digest.theta_uses(intensity, intensity_2, intensity_3) = select(theta_applies_3(intensity, intensity_2,
              intensity_3), 1.0, 0.0);
        }
      }
    }

    // 10: readout cs = corrected_surprise(theta)
    if constexpr (wants(for_readouts)) {
      if (any(digest.stimulus_seen)) {
        for (int intensity = 0; intensity < 3; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
            HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
              digest.cs_case(intensity, intensity_2, intensity_3) = select(theta_applies_3(intensity, intensity_2,
                  intensity_3), 2.0, 1.0);
            }
          }
        }
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
            digest.cs_case_2(intensity, intensity_2) = select(theta_applies_2(intensity, intensity_2), 4.0, 3.0);
          }
        }
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
            digest.cs_case_3(intensity, intensity_2) = select(theta_applies_2(intensity, intensity_2),
                1.791759469228055, 0.6931471805599453);
          }
        }
      }
    }

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    Array<DataLevel, 2> stimulus_level;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      stimulus_level(lag) = select(lag == 0, digest.stimulus, past_stimulus(below(lag)));
    }
    Array<DataFlag, 2> stimulus_test;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      stimulus_test(lag) = select(lag == 0, !stimulus_missing, past_stimulus_known(below(lag)));
    }
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus(lag) = stimulus_level(lag);
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = stimulus_test(lag);
    prev_stimulus = digest.stimulus;
    prev_stimulus_known = !stimulus_missing;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta(intensity, intensity_2, intensity_3) = 1.0;
          }
        }
      }
    }

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    Real stimulus_entry{};
    Flag stimulus_vanishes{};
    if (any(digest.stimulus_seen)) {
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          Real running = -0.0;
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            running = running + theta(intensity, intensity_2, intensity_3);
          }
          theta_total(intensity, intensity_2) = running;
        }
      }
      stimulus_entry = theta(digest.past_stimulus(1), digest.prev_stimulus,
          digest.stimulus) / theta_total(digest.past_stimulus(1), digest.prev_stimulus);
      stimulus_vanishes = filter::vanishes(stimulus_entry);
    }
    const Flag stimulus_fails = digest.stimulus_seen && stimulus_vanishes;
    if (any(stimulus_fails)) {
      io.fail(1, stimulus_fails);
    }

    // 8: readout ps = predictive_surprise()
    Real ps{};
    if constexpr (wants(for_readouts)) {
      Flag ps_is_nan{};
      if (any(digest.stimulus_seen)) {
        ps = 0.0 - select(digest.stimulus_seen, log(stimulus_entry), 0.0);
        ps_is_nan = is_nan(ps);
      }
      const Flag ps_fails = digest.stimulus_seen && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(2, ps_fails);
      }
    }

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Real, 3, 3, 3> theta_after;
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          theta_after(intensity, intensity_2, intensity_3) = mul_add(theta_retain, theta(intensity, intensity_2,
              intensity_3), theta_restored) + digest.theta_uses(intensity, intensity_2, intensity_3);
        }
      }
    }
    Flag theta_fails_2{};
    if (any(theta_test_4)) {
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta_test_5(intensity, intensity_2, intensity_3) = theta_after(intensity, intensity_2, intensity_3) < 0.0;
          }
        }
      }
      Flag theta_test_6 = false;
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta_test_6 = theta_test_6 || theta_test_5(intensity, intensity_2, intensity_3);
          }
        }
      }
      theta_fails_2 = theta_test_4 && theta_test_6;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta_largest = max(theta_largest, select(theta_test_5(intensity, intensity_2, intensity_3),
                theta_after(intensity, intensity_2, intensity_3), -infinity));
          }
        }
      }
    }
    if (any(theta_test_4)) {
      if (any(theta_fails_2)) {
        io.fail(5, theta_fails_2, theta_largest);
      }
    }
    Array<Real, 3, 3> theta_after_total;
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          running = running + theta_after(intensity, intensity_2, intensity_3);
        }
        theta_after_total(intensity, intensity_2) = running;
      }
    }
    Array<Flag, 3, 3> theta_vanishes;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        theta_vanishes(intensity, intensity_2) = filter::vanishes(theta_after_total(intensity, intensity_2));
      }
    }
    Flag theta_fails_3 = false;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        theta_fails_3 = theta_fails_3 || theta_vanishes(intensity, intensity_2);
      }
    }
    if (any(theta_fails_3)) {
      Real theta_largest_2 = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          theta_largest_2 = max(theta_largest_2, select(theta_vanishes(intensity, intensity_2),
              theta_after_total(intensity, intensity_2), -infinity));
        }
      }
      io.fail(6, theta_fails_3, theta_largest_2);
    }

    // 9: readout bs = bayesian_surprise(theta)
    Array<GammaTerms<Real>, 3, 3, 3> theta_terms_after{};
    Array<GammaTerms<Real>, 3, 3> theta_total_terms_after{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_sequence()) {
        for (int intensity = 0; intensity < 3; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
            HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
              theta_terms(intensity, intensity_2, intensity_3) = bs_gamma_terms;
            }
          }
        }
      }
      for (int intensity = 0; intensity < 3; ++intensity) {
        for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta_terms_after(intensity, intensity_2, intensity_3) = gamma_terms(theta_after(intensity, intensity_2,
                intensity_3));
          }
        }
      }
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
            theta_total_terms(intensity, intensity_2) = bs_gamma_terms_2;
          }
        }
      }
      for (int intensity = 0; intensity < 3; ++intensity) {
        for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          theta_total_terms_after(intensity, intensity_2) = gamma_terms(theta_after_total(intensity, intensity_2));
        }
      }
      Flag counts_are_large{};
      Real bs{};
      Flag bs_is_nan{};
      if (any(digest.stimulus_seen)) {
        counts_are_large = false;
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
            counts_are_large = counts_are_large || 1024.0 < theta_total(intensity, intensity_2);
          }
        }
        Real bs_sum_3{};
        if (any(counts_are_large)) {
          for (int intensity = 0; intensity < 3; ++intensity) {
            for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
              Real running = -0.0;
              for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
                running = running + lgamma_divergence(theta(intensity, intensity_2, intensity_3), theta_after(intensity,
                    intensity_2, intensity_3));
              }
              bs_sum(intensity, intensity_2) = running;
            }
          }
          Array<Real, 3> bs_sum_2;
          for (int intensity = 0; intensity < 3; ++intensity) {
            Real running = -0.0;
            for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
              running = running + (bs_sum(intensity, intensity_2) - lgamma_divergence(theta_total(intensity,
                  intensity_2), theta_after_total(intensity, intensity_2)));
            }
            bs_sum_2(intensity) = running;
          }
          bs_sum_3 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            bs_sum_3 = bs_sum_3 + bs_sum_2(intensity);
          }
        }
        Real bs_sum_6{};
        if (!all(counts_are_large)) {
          for (int intensity = 0; intensity < 3; ++intensity) {
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
              Real running = -0.0;
              HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
                running = running + (theta_terms_after(intensity, intensity_2,
                    intensity_3).lgamma - theta_terms(intensity, intensity_2,
                    intensity_3).lgamma - (theta_after(intensity, intensity_2, intensity_3) - theta(intensity,
                    intensity_2, intensity_3)) * theta_terms(intensity, intensity_2, intensity_3).digamma);
              }
              bs_sum_4(intensity, intensity_2) = running;
            }
          }
          Array<Real, 3> bs_sum_5;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            Real running = -0.0;
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
              running = running + (bs_sum_4(intensity, intensity_2) - (theta_total_terms_after(intensity,
                  intensity_2).lgamma - theta_total_terms(intensity, intensity_2).lgamma - (theta_after_total(intensity,
                  intensity_2) - theta_total(intensity, intensity_2)) * theta_total_terms(intensity,
                  intensity_2).digamma));
            }
            bs_sum_5(intensity) = running;
          }
          bs_sum_6 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            bs_sum_6 = bs_sum_6 + bs_sum_5(intensity);
          }
        }
        bs = max(select(counts_are_large, bs_sum_3, bs_sum_6), 0.0);
        bs_is_nan = is_nan(bs);
      }
      const Flag bs_fails = digest.stimulus_seen && bs_is_nan;
      if (any(bs_fails)) {
        io.fail(7, bs_fails);
      }

      // 10: readout cs = corrected_surprise(theta)
      Real cs{};
      Flag cs_is_nan{};
      if (any(digest.stimulus_seen)) {
        Real cs_sum_3{};
        if (any(counts_are_large)) {
          for (int intensity = 0; intensity < 3; ++intensity) {
            for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
              Real running = -0.0;
              for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
                running = running + dirichlet::far_divergence(theta(intensity, intensity_2, intensity_3),
                    digest.cs_case(intensity, intensity_2, intensity_3));
              }
              cs_sum(intensity, intensity_2) = running;
            }
          }
          Array<Real, 3> cs_sum_2;
          for (int intensity = 0; intensity < 3; ++intensity) {
            Real running = -0.0;
            for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
              running = running + (cs_sum(intensity, intensity_2) - dirichlet::far_divergence(theta_total(intensity,
                  intensity_2), digest.cs_case_2(intensity, intensity_2)));
            }
            cs_sum_2(intensity) = running;
          }
          cs_sum_3 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            cs_sum_3 = cs_sum_3 + cs_sum_2(intensity);
          }
        }
        Real cs_sum_6{};
        if (!all(counts_are_large)) {
          for (int intensity = 0; intensity < 3; ++intensity) {
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
              Real running = -0.0;
              HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
                running = running + (0.0 - theta_terms(intensity, intensity_2,
                    intensity_3).lgamma - (digest.cs_case(intensity, intensity_2, intensity_3) - theta(intensity,
                    intensity_2, intensity_3)) * theta_terms(intensity, intensity_2, intensity_3).digamma);
              }
              cs_sum_4(intensity, intensity_2) = running;
            }
          }
          Array<Real, 3> cs_sum_5;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            Real running = -0.0;
            HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
              running = running + (cs_sum_4(intensity, intensity_2) - (digest.cs_case_3(intensity,
                  intensity_2) - theta_total_terms(intensity, intensity_2).lgamma - (digest.cs_case_2(intensity,
                  intensity_2) - theta_total(intensity, intensity_2)) * theta_total_terms(intensity,
                  intensity_2).digamma));
            }
            cs_sum_5(intensity) = running;
          }
          cs_sum_6 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            cs_sum_6 = cs_sum_6 + cs_sum_5(intensity);
          }
        }
        cs = max(select(counts_are_large, cs_sum_3, cs_sum_6), 0.0);
        cs_is_nan = is_nan(cs);
      }
      const Flag cs_fails = digest.stimulus_seen && cs_is_nan;
      if (any(cs_fails)) {
        io.fail(8, cs_fails);
      }

      // 8: readout ps = predictive_surprise()
      io.write(0, select(digest.stimulus_seen, ps, not_a_number));

      // 9: readout bs = bayesian_surprise(theta)
      io.write(1, select(digest.stimulus_seen, bs, not_a_number));

      // 10: readout cs = corrected_surprise(theta)
      io.write(2, select(digest.stimulus_seen, cs, not_a_number));
    }

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          theta(intensity, intensity_2, intensity_3) = theta_after(intensity, intensity_2, intensity_3);
        }
      }
    }

    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta_terms(intensity, intensity_2, intensity_3) = theta_terms_after(intensity, intensity_2, intensity_3);
          }
        }
      }
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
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
  Array<Real, 3, 3, 3> theta;
  Array<Level, 2> past_stimulus;
  Array<DataFlag, 2> past_stimulus_known;
  Level prev_stimulus;
  DataFlag prev_stimulus_known;
  Array<Level, 2> past_stimulus_2;
  Array<DataFlag, 2> past_stimulus_known_2;
  Level prev_stimulus_2;
  DataFlag prev_stimulus_known_2;

  // Kept between stages, or too large for the stack.
  Real theta_retain;
  Real theta_restored;
  Flag theta_test_3;
  Array<Flag, 3, 3, 3> theta_test_4;

  // What each row's data comes to.
  struct Digest {
    DataFlag stimulus_missing;
    DataLevel stimulus;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 6: param tau in [0, 1] = 0.14
    const Real tau = io.param(0);

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(3, theta_fails);
    }
    theta_restored = 1.0 - theta_retain;
    theta_test_3 = theta_retain < 0.0 || theta_restored < 0.0;
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    digest.stimulus_missing = is_nan(stimulus_cell);
    digest.stimulus = as_level(stimulus_cell);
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
    const Level stimulus_level_2 = pick<3>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return 1.0; });

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta(intensity, intensity_2, intensity_3) = 1.0;
          }
        }
      }
    }

    // 4: input stimulus : Intensity
    Array<Real, 3, 3> theta_total;
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          running = running + theta(intensity, intensity_2, intensity_3);
        }
        theta_total(intensity, intensity_2) = running;
      }
    }
    Array<Real, 3, 3, 3> stimulus_ratio;
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          stimulus_ratio(intensity, intensity_2, intensity_3) = theta(intensity, intensity_2,
              intensity_3) / theta_total(intensity, intensity_2);
        }
      }
    }
    const Level stimulus_level = pick<3>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return
        stimulus_ratio(past_stimulus(1), prev_stimulus, intensity); });
    const Level drawn_stimulus = io.comes_from(0, InputSource::model) ? Level(select(stimulus_applies_2,
        stimulus_level_2, stimulus_level)) : Level(digest.stimulus);
    io.write(0, select(drawn_stimulus_known, number(drawn_stimulus), not_a_number));

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    const Flag stimulus_fails = drawn_stimulus_known && is_nan(drawn_stimulus);
    if (any(stimulus_fails)) {
      io.fail(9, stimulus_fails);
    }
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) past_stimulus_known_2(lag_2) = false;
    }
    if (io.starts_sequence()) prev_stimulus_known_2 = false;
    const DataFlag stimulus_seen = drawn_stimulus_known && (past_stimulus_known_2(1) && prev_stimulus_known_2);
    const Flag stimulus_fails_2 = stimulus_seen && filter::vanishes(stimulus_ratio(past_stimulus_2(1), prev_stimulus_2,
        drawn_stimulus));
    if (any(stimulus_fails_2)) {
      io.fail(1, stimulus_fails_2);
    }

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Flag, 3> theta_applies;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta_applies(intensity) = stimulus_seen && past_stimulus_2(1) == intensity;
    }
    Array<Flag, 3> theta_test;
    HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
      theta_test(intensity_2) = prev_stimulus_2 == intensity_2;
    }
    Array<Flag, 3, 3> theta_applies_2;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        theta_applies_2(intensity, intensity_2) = theta_applies(intensity) && theta_test(intensity_2);
      }
    }
    Array<Flag, 3> theta_test_2;
    HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
      theta_test_2(intensity_3) = drawn_stimulus == intensity_3;
    }
    Array<Real, 3, 3, 3> theta_uses;
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          theta_uses(intensity, intensity_2, intensity_3) = select(theta_applies_2(intensity,
              intensity_2) && theta_test_2(intensity_3), 1.0, 0.0);
        }
      }
    }
    Array<Real, 3, 3, 3> theta_after;
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          theta_after(intensity, intensity_2, intensity_3) = mul_add(theta_retain, theta(intensity, intensity_2,
              intensity_3), theta_restored) + theta_uses(intensity, intensity_2, intensity_3);
        }
      }
    }
    Flag theta_fails_2{};
    if (any(theta_test_3)) {
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta_test_4(intensity, intensity_2, intensity_3) = theta_after(intensity, intensity_2, intensity_3) < 0.0;
          }
        }
      }
      Flag theta_test_5 = false;
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta_test_5 = theta_test_5 || theta_test_4(intensity, intensity_2, intensity_3);
          }
        }
      }
      theta_fails_2 = theta_test_3 && theta_test_5;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
            theta_largest = max(theta_largest, select(theta_test_4(intensity, intensity_2, intensity_3),
                theta_after(intensity, intensity_2, intensity_3), -infinity));
          }
        }
      }
    }
    if (any(theta_test_3)) {
      if (any(theta_fails_2)) {
        io.fail(5, theta_fails_2, theta_largest);
      }
    }
    Array<Real, 3, 3> theta_after_total;
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          running = running + theta_after(intensity, intensity_2, intensity_3);
        }
        theta_after_total(intensity, intensity_2) = running;
      }
    }
    Array<Flag, 3, 3> theta_vanishes;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        theta_vanishes(intensity, intensity_2) = filter::vanishes(theta_after_total(intensity, intensity_2));
      }
    }
    Flag theta_fails_3 = false;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        theta_fails_3 = theta_fails_3 || theta_vanishes(intensity, intensity_2);
      }
    }
    if (any(theta_fails_3)) {
      Real theta_largest_2 = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
          theta_largest_2 = max(theta_largest_2, select(theta_vanishes(intensity, intensity_2),
              theta_after_total(intensity, intensity_2), -infinity));
        }
      }
      io.fail(6, theta_fails_3, theta_largest_2);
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

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    Array<Level, 2> stimulus_level_4;
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      stimulus_level_4(lag_2) = select(lag_2 == 0, drawn_stimulus, past_stimulus_2(below(lag_2)));
    }
    Array<DataFlag, 2> stimulus_test_2;
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      stimulus_test_2(lag_2) = select(lag_2 == 0, drawn_stimulus_known, past_stimulus_known_2(below(lag_2)));
    }

    // 33: table theta(Intensity, Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    for (int intensity = 0; intensity < 3; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 3; ++intensity_2) {
        HUNCH_UNROLL for (int intensity_3 = 0; intensity_3 < 3; ++intensity_3) {
          theta(intensity, intensity_2, intensity_3) = theta_after(intensity, intensity_2, intensity_3);
        }
      }
    }

    // 4: input stimulus : Intensity
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus(lag) = stimulus_level_3(lag);
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = stimulus_test(lag);
    prev_stimulus = drawn_stimulus;
    prev_stimulus_known = drawn_stimulus_known;

    // 34: observe stimulus ~ theta(prev(stimulus, 2), prev(stimulus))
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      past_stimulus_2(lag_2) = stimulus_level_4(lag_2);
    }
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      past_stimulus_known_2(lag_2) = stimulus_test_2(lag_2);
    }
    prev_stimulus_2 = drawn_stimulus;
    prev_stimulus_known_2 = drawn_stimulus_known;
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 1, .params = 1, .responses = 0, .readouts = 3, .states = 0};
  static constexpr Footprint footprints[]{{72, 112}, {72, 112}, {72, 112}, {192, 284}, {72, 112}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
