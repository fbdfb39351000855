// The model dc_tp1 of dirichlet.hunch, as hunch generates it. Edit the model, not this file.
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
  Array<Real, 2, 2> theta;
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known;
  Only<wants(for_readouts), Array<GammaTerms<Real>, 2, 2>> theta_terms;
  Only<wants(for_readouts), Array<GammaTerms<Real>, 2>> theta_total_terms;

  // Kept between stages, or too large for the stack.
  Real theta_retain;
  Real theta_restored;
  Flag theta_test_3;
  GammaTerms<Const> bs_gamma_terms;
  GammaTerms<Const> bs_gamma_terms_2;

  // What each row's data comes to.
  struct Digest {
    DataLevel stimulus;
    DataLevel prev_stimulus;
    DataFlag stimulus_seen;
    Array<Data, 2, 2> theta_uses;
    Only<wants(for_readouts), Array<Data, 2, 2>> cs_case;
    Only<wants(for_readouts), Array<Data, 2>> cs_case_2;
    Only<wants(for_readouts), Array<Data, 2>> cs_case_3;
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
    // 6: param tau in [0, 1] = 0.14
    const Real tau = io.param(0);

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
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
    const DataFlag stimulus_missing = is_nan(stimulus_cell);

    // 28: observe stimulus ~ theta(prev(stimulus))
    if (io.starts_sequence()) prev_stimulus_known = false;
    digest.stimulus_seen = !stimulus_missing && prev_stimulus_known;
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

    // 10: readout cs = corrected_surprise(theta)
    if constexpr (wants(for_readouts)) {
      if (any(digest.stimulus_seen)) {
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
      }
    }

    // 28: observe stimulus ~ theta(prev(stimulus))
    prev_stimulus = digest.stimulus;
    prev_stimulus_known = !stimulus_missing;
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
    Array<Real, 2> theta_total{};
    Real stimulus_entry{};
    Flag stimulus_vanishes{};
    if (any(digest.stimulus_seen)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          running = running + theta(intensity, intensity_2);
        }
        theta_total(intensity) = running;
      }
      stimulus_entry = theta(digest.prev_stimulus, digest.stimulus) / theta_total(digest.prev_stimulus);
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

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Real, 2, 2> theta_after;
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
          theta_largest = max(theta_largest, select(theta_test_4(intensity, intensity_2), theta_after(intensity,
              intensity_2), -infinity));
        }
      }
    }
    if (any(theta_test_3)) {
      if (any(theta_fails_2)) {
        io.fail(5, theta_fails_2, theta_largest);
      }
    }
    Array<Real, 2> theta_after_total;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      Real running = -0.0;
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
        theta_largest_2 = max(theta_largest_2, select(theta_vanishes(intensity), theta_after_total(intensity),
            -infinity));
      }
      io.fail(6, theta_fails_3, theta_largest_2);
    }

    // 9: readout bs = bayesian_surprise(theta)
    Array<GammaTerms<Real>, 2, 2> theta_terms_after{};
    Array<GammaTerms<Real>, 2> theta_total_terms_after{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
            theta_terms(intensity, intensity_2) = bs_gamma_terms;
          }
        }
      }
      for (int intensity = 0; intensity < 2; ++intensity) {
        for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_terms_after(intensity, intensity_2) = gamma_terms(theta_after(intensity, intensity_2));
        }
      }
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          theta_total_terms(intensity) = bs_gamma_terms_2;
        }
      }
      for (int intensity = 0; intensity < 2; ++intensity) {
        theta_total_terms_after(intensity) = gamma_terms(theta_after_total(intensity));
      }
      Flag counts_are_large{};
      Real bs{};
      Flag bs_is_nan{};
      if (any(digest.stimulus_seen)) {
        counts_are_large = false;
        HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
          counts_are_large = counts_are_large || 1024.0 < theta_total(intensity);
        }
        Real bs_sum_2{};
        if (any(counts_are_large)) {
          Array<Real, 2> bs_sum;
          for (int intensity = 0; intensity < 2; ++intensity) {
            Real running = -0.0;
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
        Real bs_sum_4{};
        if (!all(counts_are_large)) {
          Array<Real, 2> bs_sum_3;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            Real running = -0.0;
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
        io.fail(7, bs_fails);
      }

      // 10: readout cs = corrected_surprise(theta)
      Real cs{};
      Flag cs_is_nan{};
      if (any(digest.stimulus_seen)) {
        Real cs_sum_2{};
        if (any(counts_are_large)) {
          Array<Real, 2> cs_sum;
          for (int intensity = 0; intensity < 2; ++intensity) {
            Real running = -0.0;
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
        Real cs_sum_4{};
        if (!all(counts_are_large)) {
          Array<Real, 2> cs_sum_3;
          HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
            Real running = -0.0;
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
        cs = max(select(counts_are_large, cs_sum_2, cs_sum_4), 0.0);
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

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta(intensity, intensity_2) = theta_after(intensity, intensity_2);
      }
    }

    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
          theta_terms(intensity, intensity_2) = theta_terms_after(intensity, intensity_2);
        }
      }
      HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
        theta_total_terms(intensity) = theta_total_terms_after(intensity);
      }
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Array<Real, 2, 2> theta;
  Level prev_stimulus;
  DataFlag prev_stimulus_known;
  Level prev_stimulus_2;
  DataFlag prev_stimulus_known_2;

  // Kept between stages, or too large for the stack.
  Real theta_retain;
  Real theta_restored;
  Flag theta_test_2;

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

    // 27: table theta(Intensity) -> Intensity ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(3, theta_fails);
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
    Array<Real, 2> theta_total;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      Real running = -0.0;
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        running = running + theta(intensity, intensity_2);
      }
      theta_total(intensity) = running;
    }
    Array<Real, 2, 2> stimulus_ratio;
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

    // 28: observe stimulus ~ theta(prev(stimulus))
    const Flag stimulus_fails = drawn_stimulus_known && is_nan(drawn_stimulus);
    if (any(stimulus_fails)) {
      io.fail(9, stimulus_fails);
    }
    if (io.starts_sequence()) prev_stimulus_known_2 = false;
    const DataFlag stimulus_seen = drawn_stimulus_known && prev_stimulus_known_2;
    const Flag stimulus_fails_2 = stimulus_seen && filter::vanishes(stimulus_ratio(prev_stimulus_2, drawn_stimulus));
    if (any(stimulus_fails_2)) {
      io.fail(1, stimulus_fails_2);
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
    Array<Real, 2, 2> theta_uses;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta_uses(intensity, intensity_2) = select(theta_applies(intensity) && theta_test(intensity_2), 1.0, 0.0);
      }
    }
    Array<Real, 2, 2> theta_after;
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
          theta_largest = max(theta_largest, select(theta_test_3(intensity, intensity_2), theta_after(intensity,
              intensity_2), -infinity));
        }
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(5, theta_fails_2, theta_largest);
      }
    }
    Array<Real, 2> theta_after_total;
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      Real running = -0.0;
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
        theta_largest_2 = max(theta_largest_2, select(theta_vanishes(intensity), theta_after_total(intensity),
            -infinity));
      }
      io.fail(6, theta_fails_3, theta_largest_2);
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 2; ++intensity) {
      HUNCH_UNROLL for (int intensity_2 = 0; intensity_2 < 2; ++intensity_2) {
        theta(intensity, intensity_2) = theta_after(intensity, intensity_2);
      }
    }

    // 4: input stimulus : Intensity
    prev_stimulus = drawn_stimulus;
    prev_stimulus_known = drawn_stimulus_known;

    // 28: observe stimulus ~ theta(prev(stimulus))
    prev_stimulus_2 = drawn_stimulus;
    prev_stimulus_known_2 = drawn_stimulus_known;
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 1, .params = 1, .responses = 0, .readouts = 3, .states = 0};
  static constexpr Footprint footprints[]{{12, 25}, {12, 25}, {12, 25}, {32, 60}, {12, 25}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
