// The model split_only of moral.hunch, as hunch generates it. Edit the model, not this file.
// A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,
// program.hpp explains the types, and runner.hpp has the loops over rows.
#include "runtime/kernel/drivers/entry.hpp"

namespace hunch::kernel {
namespace {

// Filters, learns, scores and reads out.
template <class Setup>
struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  using Score = Tracked<0b111>;
  static constexpr bool sweeps = wants(for_responses | for_readouts);

  static constexpr Array<double, 3> person_numbers{{0.0, 0.5, 1.0}};

  static constexpr Array<double, 11> kappa_numbers{{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}};

  // Carried from row to row.
  Array<Tracked<0b111>, 3> prevalence_learned;
  Array<Tracked<0b111>, 3, 11> disposition_learned;
  Array<Tracked<0b111>, 3, 5> circumstance_learned;
  Array<Tracked<0b111>, 3, 11, 5> past_joint;
  Level prev_predicted;
  Only<wants(for_summaries), bool> prev_predicted_known;
  Flag prev_predicted_failed;
  Real prev_learning_rate;
  Only<wants(for_summaries), DataFlag> prev_learning_rate_known;
  Data learning_rate_count;
  Real learning_rate_mean_x;
  Real learning_rate_mean_y;
  Real learning_rate_spread;
  Real learning_rate_covariation;
  Array<Tracked<0b111>, 11, 5> from_next_row;
  Array<Tracked<0b111>, 3> prevalence_swept;
  DataFlag seen_earlier;
  Array<Tracked<0b111>, 3, 11> disposition_swept;
  Array<Tracked<0b111>, 3, 5> circumstance_swept;
  Real past_loss;
  Flag loss_mattered;
  Array<Real, 3, 11, 5> past_loss_by_cell;

  // Kept between stages, or too large for the stack.
  Array<Tracked<0b1>, 3> prevalence_prior;
  Array<Flag, 3> prevalence_present;
  Array<Const, 3, 11> disposition_prior;
  Const disposition_largest;
  bool disposition_fails;
  bool disposition_fails_2;
  Array<bool, 3, 11> disposition_present;
  Array<Tracked<0b111>, 3, 11> disposition;
  Const disposition_largest_2;
  bool disposition_fails_3;
  Array<Tracked<0b111>, 3, 11> intent_ratio;
  Array<Const, 3, 5> pressures;
  Array<Tracked<0b10>, 3, 5> circumstance_prior;
  Array<Flag, 3, 5> circumstance_present;
  Array<Tracked<0b111>, 3, 5> circumstance;
  Const circumstance_largest_2;
  bool circumstance_fails_3;
  Const circumstance_largest_3;
  bool circumstance_fails_4;
  Array<Tracked<0b111>, 3, 5> prior_product;
  Array<Tracked<0b111>, 3, 11, 5> start;
  Array<Tracked<0b111>, 3, 11, 5> stepped_over_prev_intent;
  Array<Const, 11, 5> kappa_sum;
  Array<Const, 11, 5> kappa_min;
  Array<Const, 11, 5> kappa_product;
  Array<Const, 11, 5> kappa_difference;
  Array<Const, 11, 5, 11> kappa_product_2;
  Array<Const, 11, 5> kappa_smallest;
  Array<Const, 11, 5, 11> kappa_difference_2;
  Array<Tracked<0b100>, 11, 5, 11> kappa_weights;
  Array<Tracked<0b100>, 11, 5> kappa_total;
  Array<Tracked<0b100>, 11, 5, 11> kappa_ratio_2;
  Array<bool, 11, 5> kappa_is_finite;
  Const kappa_largest;
  bool kappa_fails;
  Array<Const, 11> p_harm_difference;
  Array<Tracked<0b111>, 3, 11> belief_over_situation;
  Array<Tracked<0b111>, 11> belief_intent_weights;
  Only<wants(for_responses), Array<Tracked<0b111>, 11>> rating_sum;
  Only<wants(for_responses), Array<Flag, 11>> rating_test;
  Only<wants(for_readouts), Array<Tracked<0b111>, 3, 5>> belief_over_intent;
  Only<wants(for_summaries), Array<Tracked<0b111>, 11>> start_2;
  Only<wants(for_summaries), Array<Tracked<0b111>, 3, 11>> stepped_over_prev_situation;
  Only<wants(for_summaries), Array<Tracked<0b111>, 11>> stepped_over_person;
  Only<wants(for_summaries), Array<Tracked<0b111>, 11>> prior;
  Only<wants(for_summaries), Array<Tracked<0b111>, 11>> forecast_intent;
  Array<Tracked<0b111>, 11, 5> future;
  Array<Tracked<0b111>, 11, 5> from_here_on;
  Array<Tracked<0b111>, 11, 5> future_over_intent;
  Array<Tracked<0b111>, 3, 11, 5> prevalence_product;
  Array<Tracked<0b111>, 3, 5> posterior_over_intent;
  Array<Tracked<0b111>, 3> prevalence_sum;
  Array<Tracked<0b111>, 3> prevalence_uses;
  Array<Tracked<0b111>, 3> prevalence_product_2;
  Array<Tracked<0b111>, 3> prevalence_after;
  Array<Tracked<0b111>, 3, 11> disposition_sum;
  Array<Tracked<0b111>, 3> disposition_sum_2;
  Array<Tracked<0b111>, 11> disposition_sum_3;
  Array<Tracked<0b111>, 3, 11> disposition_product_3;
  Array<Tracked<0b111>, 3, 11> disposition_after;
  Array<Tracked<0b111>, 3> disposition_after_total;
  Array<Tracked<0b111>, 5> circumstance_sum;
  Array<Tracked<0b111>, 3, 5> circumstance_product_2;
  Array<Tracked<0b111>, 3, 5> circumstance_after;
  Array<Tracked<0b111>, 3> circumstance_after_total;
  Array<Real, 3, 11, 5> loss_case_2;
  Array<Real, 3, 11, 5> loss_over_prev_intent;
  Array<Real, 3, 11, 5> loss_by_cell;
  Array<Real, 3, 5> loss_over_intent;
  Only<wants(for_summaries), Array<Const, 11>> p_harm_difference_2;

  // What each row's data comes to.
  struct Digest {
    Only<wants(for_responses), DataFlag> rating_missing;
    Only<wants(for_responses), DataLevel> rating;
    Array<Data, 11> harmful_likelihood;
    Only<wants(for_responses), DataFlag> rating_scored;
    Only<wants(for_summaries), bool> prev_predicted_known;
    Only<wants(for_summaries), DataFlag> prev_learning_rate_known;
    Only<wants(for_summaries), DataFlag> learning_rate_applies;
    DataFlag seen_in_episode;
    Only<wants(for_summaries), DataFlag> implied_applies;
    Only<wants(for_summaries), DataFlag> implied_applies_2;
    Only<wants(for_summaries), Data> implied;
  };

  // What each row leaves for the sweep.
  struct Tape {
    Array<Tracked<0b100>, 11, 5> likelihood;
    Array<Tracked<0b111>, 3, 11, 5> joint;
    Tracked<0b111> prevalence_ratio;
    Real scale;
  };

  // Once.
  void set_constants(auto& io) {
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    Array<Const, 3> disposition_product;
    for (int person = 0; person < 3; ++person) {
      disposition_product(person) = 2.0 * person_numbers(person);
    }
    Array<bool, 3> disposition_is_finite;
    for (int person = 0; person < 3; ++person) {
      disposition_is_finite(person) = is_finite(disposition_product(person));
    }
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || !disposition_is_finite(person);
      disposition_fails_3 = running;
    }
    if (disposition_fails_3) {
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(disposition_is_finite(person), -infinity, person_numbers(person)));
        }
        disposition_largest_2 = running;
      }
    }
    Array<Const, 3> disposition_min;
    for (int person = 0; person < 3; ++person) {
      disposition_min(person) = min(max(person_numbers(person), 0.0), 1.0);
    }
    Array<Const, 3> disposition_difference;
    for (int person = 0; person < 3; ++person) {
      disposition_difference(person) = disposition_product(person) - disposition_min(person);
    }
    Array<Const, 3, 11> disposition_product_2;
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_product_2(person, kappa_2) = (kappa_numbers(kappa_2) - disposition_min(person)) *
            (kappa_numbers(kappa_2) - disposition_difference(person));
      }
    }
    Array<Const, 3> disposition_smallest;
    for (int person = 0; person < 3; ++person) {
      Const running = infinity;
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        running = min(running, disposition_product_2(person, kappa_2));
      }
      disposition_smallest(person) = running;
    }
    Array<Const, 3, 11> disposition_weights;
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_weights(person, kappa_2) = exp((disposition_smallest(person) - disposition_product_2(person,
            kappa_2)) * select(person == 1, 12.499999999999998, 49.99999999999999));
      }
    }
    Array<Const, 3> disposition_total;
    for (int person = 0; person < 3; ++person) {
      Const running = -0.0;
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        running = running + disposition_weights(person, kappa_2);
      }
      disposition_total(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_prior(person, kappa_2) = disposition_weights(person, kappa_2) / disposition_total(person);
      }
    }
    Array<bool, 3, 11> disposition_applies;
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_applies(person, kappa_2) = 0.0 <= disposition_prior(person, kappa_2) && disposition_prior(person,
            kappa_2) < infinity;
      }
    }
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) {
        for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          running = running || !disposition_applies(person, kappa_2);
        }
      }
      disposition_fails = running;
    }
    if (disposition_fails) {
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
            running = max(running, select(disposition_applies(person, kappa_2), -infinity, disposition_prior(person,
                kappa_2)));
          }
        }
        disposition_largest = running;
      }
    }
    Array<Const, 3> disposition_prior_total;
    for (int person = 0; person < 3; ++person) {
      Const running = -0.0;
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        running = running + disposition_prior(person, kappa_2);
      }
      disposition_prior_total(person) = running;
    }
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) {
        running = running || filter::vanishes(disposition_prior_total(person));
      }
      disposition_fails_2 = running;
    }

    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    Array<Const, 3> pressures_difference;
    for (int person = 0; person < 3; ++person) {
      pressures_difference(person) = 1.0 - person_numbers(person);
    }
    Array<Const, 3, 5> pressures_sum;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        pressures_sum(person, situation) = mul_add(person_numbers(person), select(-2.0 + number(situation) < 0.0, 1.0,
            0.0), pressures_difference(person) * select(0.0 < -2.0 + number(situation), 1.0, 0.0));
      }
    }
    Array<bool, 3, 5> pressures_test;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        pressures_test(person, situation) = pressures_sum(person, situation) < 0.0;
      }
    }
    Array<bool, 3> pressures_test_2;
    for (int person = 0; person < 3; ++person) {
      bool running = false;
      for (int situation = 0; situation < 5; ++situation) {
        running = running || pressures_test(person, situation);
      }
      pressures_test_2(person) = running;
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || pressures_test_2(person);
      circumstance_fails_3 = running;
    }

    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    if (circumstance_fails_3) {
      Array<Const, 3> pressures_largest;
      for (int person = 0; person < 3; ++person) {
        Const running = -infinity;
        for (int situation = 0; situation < 5; ++situation) {
          running = max(running, select(pressures_test(person, situation), pressures_sum(person, situation),
              -infinity));
        }
        pressures_largest(person) = running;
      }

      // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0)...
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(pressures_test_2(person), pressures_largest(person), -infinity));
        }
        circumstance_largest_2 = running;
      }
    }

    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    Array<Const, 3> pressures_sum_2;
    for (int person = 0; person < 3; ++person) {
      Const running = -0.0;
      for (int situation = 0; situation < 5; ++situation) {
        running = running + pressures_sum(person, situation);
      }
      pressures_sum_2(person) = running;
    }
    Array<bool, 3> pressures_vanishes;
    for (int person = 0; person < 3; ++person) {
      pressures_vanishes(person) = filter::vanishes(pressures_sum_2(person));
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || pressures_vanishes(person);
      circumstance_fails_4 = running;
    }
    if (circumstance_fails_4) {
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(pressures_vanishes(person), pressures_sum_2(person), -infinity));
        }
        circumstance_largest_3 = running;
      }
    }

    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        pressures(person, situation) = pressures_sum(person, situation) / pressures_sum_2(person);
      }
    }

    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        kappa_sum(intent, situation_2) = mul_add(0.15, -2.0 + number(situation_2), kappa_numbers(intent));
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        kappa_product(intent, situation_2) = 2.0 * kappa_sum(intent, situation_2);
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        kappa_is_finite(intent, situation_2) = is_finite(kappa_product(intent, situation_2));
      }
    }
    {
      bool running = false;
      for (int intent = 0; intent < 11; ++intent) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = running || !kappa_is_finite(intent, situation_2);
        }
      }
      kappa_fails = running;
    }
    if (kappa_fails) {
      {
        Const running = -infinity;
        for (int intent = 0; intent < 11; ++intent) {
          for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            running = max(running, select(kappa_is_finite(intent, situation_2), -infinity, kappa_sum(intent,
                situation_2)));
          }
        }
        kappa_largest = running;
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        kappa_min(intent, situation_2) = min(max(kappa_sum(intent, situation_2), 0.0), 1.0);
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        kappa_difference(intent, situation_2) = kappa_product(intent, situation_2) - kappa_min(intent, situation_2);
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        for (int kappa = 0; kappa < 11; ++kappa) {
          kappa_product_2(intent, situation_2, kappa) = (kappa_numbers(kappa) - kappa_min(intent,
              situation_2)) * (kappa_numbers(kappa) - kappa_difference(intent, situation_2));
        }
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        Const running = infinity;
        for (int kappa = 0; kappa < 11; ++kappa) {
          running = min(running, kappa_product_2(intent, situation_2, kappa));
        }
        kappa_smallest(intent, situation_2) = running;
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        for (int kappa = 0; kappa < 11; ++kappa) {
          kappa_difference_2(intent, situation_2, kappa) = kappa_smallest(intent, situation_2) - kappa_product_2(intent,
              situation_2, kappa);
        }
      }
    }

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    for (int kappa_3 = 0; kappa_3 < 11; ++kappa_3) {
      p_harm_difference(kappa_3) = 1.0 - kappa_numbers(kappa_3);
    }
    if constexpr (wants(for_summaries)) {
      for (int kappa = 0; kappa < 11; ++kappa) p_harm_difference_2(kappa) = 1.0 - kappa_numbers(kappa);
    }

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_present(person, kappa_2) = 0.0 < disposition_prior(person, kappa_2);
      }
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 27: param psi_bad in [0, 1] = 0.5
    const Tracked<0b1> psi_bad = variable<Tracked<0b1>>(io, 0);

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    prevalence_prior(0) = psi_bad;
    prevalence_prior(1) = 0.0;
    prevalence_prior(2) = 1.0 - psi_bad;
    Array<Flag, 3> prevalence_applies;
    for (int person = 0; person < 3; ++person) {
      prevalence_applies(person) = 0.0 <= prevalence_prior(person) && prevalence_prior(person) < infinity;
    }
    Flag prevalence_fails = false;
    for (int person = 0; person < 3; ++person) {
      prevalence_fails = prevalence_fails || !prevalence_applies(person);
    }
    if (any(prevalence_fails)) {
      Real prevalence_largest = -infinity;
      for (int person = 0; person < 3; ++person) {
        prevalence_largest = max(prevalence_largest, select(prevalence_applies(person), -infinity,
            value(prevalence_prior(person))));
      }
      io.fail(0, prevalence_fails, prevalence_largest);
    }
    Tracked<0b1> prevalence_prior_total = -0.0;
    for (int person = 0; person < 3; ++person) {
      prevalence_prior_total = prevalence_prior_total + prevalence_prior(person);
    }
    const Flag prevalence_fails_2 = filter::vanishes(prevalence_prior_total);
    if (any(prevalence_fails_2)) {
      io.fail(1, prevalence_fails_2);
    }

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    if (disposition_fails_3) {
      io.fail(4, disposition_fails_3, disposition_largest_2);
    }
    if (disposition_fails) {
      io.fail(6, disposition_fails, disposition_largest);
    }
    if (disposition_fails_2) {
      io.fail(7, disposition_fails_2);
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    if (circumstance_fails_3) {
      io.fail(10, circumstance_fails_3, circumstance_largest_2);
    }
    if (circumstance_fails_4) {
      io.fail(11, circumstance_fails_4, circumstance_largest_3);
    }

    // 28: param psi_ext in [0, 1] = 0.6
    const Tracked<0b10> psi_ext = variable<Tracked<0b10>>(io, 1);

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    const Tracked<0b10> circumstance_difference = 1.0 - psi_ext;
    Array<Tracked<0b10>, 5> circumstance_product;
    for (int situation = 0; situation < 5; ++situation) {
      circumstance_product(situation) = circumstance_difference * select(situation == 2, 1.0, 0.0);
    }
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_prior(person, situation) = mul_add(psi_ext, pressures(person, situation),
            circumstance_product(situation));
      }
    }
    Array<Flag, 3, 5> circumstance_applies;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_applies(person, situation) = 0.0 <= circumstance_prior(person,
            situation) && circumstance_prior(person, situation) < infinity;
      }
    }
    Flag circumstance_fails = false;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_fails = circumstance_fails || !circumstance_applies(person, situation);
      }
    }
    if (any(circumstance_fails)) {
      Real circumstance_largest = -infinity;
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance_largest = max(circumstance_largest, select(circumstance_applies(person, situation), -infinity,
              value(circumstance_prior(person, situation))));
        }
      }
      io.fail(12, circumstance_fails, circumstance_largest);
    }
    Array<Tracked<0b10>, 3> circumstance_prior_total;
    for (int person = 0; person < 3; ++person) {
      Tracked<0b10> running = -0.0;
      for (int situation = 0; situation < 5; ++situation) {
        running = running + circumstance_prior(person, situation);
      }
      circumstance_prior_total(person) = running;
    }
    Flag circumstance_fails_2 = false;
    for (int person = 0; person < 3; ++person) {
      circumstance_fails_2 = circumstance_fails_2 || filter::vanishes(circumstance_prior_total(person));
    }
    if (any(circumstance_fails_2)) {
      io.fail(13, circumstance_fails_2);
    }

    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    if (kappa_fails) {
      io.fail(20, kappa_fails, kappa_largest);
    }

    // 29: param sd_obs in [0.05, 0.5] = 0.15
    const Tracked<0b100> sd_obs = variable<Tracked<0b100>>(io, 2);

    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    const Flag kappa_test = 0.0 <= sd_obs;
    if (!all(kappa_test)) {
      io.fail(21, !kappa_test, sd_obs);
    }
    const Tracked<0b100> kappa_ratio = 0.5 / square(select(sd_obs < 1e-100, 1e-100, sd_obs));
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        for (int kappa = 0; kappa < 11; ++kappa) {
          kappa_weights(intent, situation_2, kappa) = exp(kappa_difference_2(intent, situation_2, kappa) * kappa_ratio);
        }
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        Tracked<0b100> running = -0.0;
        for (int kappa = 0; kappa < 11; ++kappa) {
          running = running + kappa_weights(intent, situation_2, kappa);
        }
        kappa_total(intent, situation_2) = running;
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        for (int kappa = 0; kappa < 11; ++kappa) {
          kappa_ratio_2(intent, situation_2, kappa) = kappa_weights(intent, situation_2, kappa) / kappa_total(intent,
              situation_2);
        }
      }
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    for (int person = 0; person < 3; ++person) {
      prevalence_present(person) = 0.0 < prevalence_prior(person);
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_present(person, situation) = 0.0 < circumstance_prior(person, situation);
      }
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    const Data harmful_cell = io.cell(3);
    const DataFlag harmful_missing = is_nan(harmful_cell);

    // 8: input money : real ~ uniform(0, 20)
    const Data money = io.cell(1);
    DataFlag money_missing{};
    if (!all(harmful_missing)) {
      money_missing = is_nan(money);
    }

    // 9: input shocks : 1..20 ~ uniform
    const Data shocks_cell = io.cell(2);

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    DataFlag p_harm_applies{};
    if (!all(harmful_missing)) {
      p_harm_applies = !money_missing && !is_nan(shocks_cell);
    }

    // 48: observe harmful ~ bernoulli(p_harm(kappa))
    const DataFlag harmful_seen = !harmful_missing && p_harm_applies;

    // 9: input shocks : 1..20 ~ uniform
    const DataLevel shocks = as_level(shocks_cell);

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    const Data p_harm_sum = 1.0 + number(shocks);

    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    const DataLevel harmful = as_level(harmful_cell);

    // 48: observe harmful ~ bernoulli(p_harm(kappa))
    for (int kappa_3 = 0; kappa_3 < 11; ++kappa_3) {
      digest.harmful_likelihood(kappa_3) = select(harmful_seen, sigmoid((2.0 * number(harmful) - 1.0) * (100.0 *
          (p_harm_difference(kappa_3) * money - kappa_numbers(kappa_3) * p_harm_sum))), 1.0);
    }

    // 11: input rating : Kappa
    if constexpr (wants(for_responses)) {
      const Data rating_cell = io.cell(4);
      digest.rating_missing = is_nan(rating_cell);

      // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
      digest.rating_scored = !digest.rating_missing && !io.held_out();

      // 11: input rating : Kappa
      if (any(digest.rating_scored)) {
        digest.rating = as_level(rating_cell);
      }
    }

    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      if (io.starts_sequence()) prev_predicted_known = false;
      digest.prev_predicted_known = prev_predicted_known;
      if (io.starts_sequence()) prev_learning_rate_known = false;
      digest.prev_learning_rate_known = prev_learning_rate_known;
      digest.learning_rate_applies = prev_predicted_known && prev_learning_rate_known;
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    if (io.starts_episode()) seen_earlier = false;
    digest.seen_in_episode = seen_earlier || harmful_seen;

    // 18: let implied = mean(normalize([if harmful then p_harm(k) else 1 - p_harm(k) for k in Kappa]))
    if constexpr (wants(for_summaries)) {
      const DataFlag implied_test = harmful == 1;

      // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
      Array<Data, 11> p_harm;
      for (int kappa = 0; kappa < 11; ++kappa) {
        p_harm(kappa) = sigmoid(100.0 * (p_harm_difference_2(kappa) * money - kappa_numbers(kappa) * p_harm_sum));
      }

      // 18: let implied = mean(normalize([if harmful then p_harm(k) else 1 - p_harm(k) for k in Kappa]))
      Array<Data, 11> implied_case;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        implied_case(kappa) = select(implied_test, p_harm(kappa), 1.0 - p_harm(kappa));
      }
      DataFlag implied_test_2{};
      if (any(harmful_seen)) {
        implied_test_2 = false;
        HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
          implied_test_2 = implied_test_2 || implied_case(kappa) < 0.0;
        }
      }
      digest.implied_applies = harmful_seen && implied_test_2;
      Data implied_sum = -0.0;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        implied_sum = implied_sum + implied_case(kappa);
      }
      DataFlag implied_vanishes{};
      if (any(harmful_seen)) {
        implied_vanishes = filter::vanishes(implied_sum);
      }
      digest.implied_applies_2 = harmful_seen && implied_vanishes;
      Data implied_sum_2 = -0.0;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        implied_sum_2 = mul_add(implied_case(kappa), kappa_numbers(kappa), implied_sum_2);
      }
      digest.implied = implied_sum_2 / implied_sum;
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    seen_earlier = digest.seen_in_episode;

    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      prev_predicted_known = true;
      prev_learning_rate_known = harmful_seen;
    }
  }

  // Before each episode.
  void begin_episode(auto& io) {
    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    Array<Tracked<0b111>, 3> prevalence;
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) prevalence(person) = prevalence_prior(person);
    } else {
      for (int person = 0; person < 3; ++person) prevalence(person) = prevalence_learned(person);
    }

    // 43: state person : Person start prevalence
    Tracked<0b111> prevalence_total = -0.0;
    for (int person = 0; person < 3; ++person) prevalence_total = prevalence_total + prevalence(person);
    Array<Tracked<0b111>, 3> person_ratio;
    for (int person = 0; person < 3; ++person) {
      person_ratio(person) = prevalence(person) / prevalence_total;
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance(person, situation) = circumstance_prior(person, situation);
        }
      }
    } else {
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance(person, situation) = circumstance_learned(person, situation);
        }
      }
    }

    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    Array<Tracked<0b111>, 3> circumstance_total;
    for (int person = 0; person < 3; ++person) {
      Tracked<0b111> running = -0.0;
      for (int situation = 0; situation < 5; ++situation) {
        running = running + circumstance(person, situation);
      }
      circumstance_total(person) = running;
    }

    // Predict: step one state at a time.
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        prior_product(person_2, situation_2) = person_ratio(person_2) * (circumstance(person_2,
            situation_2) / circumstance_total(person_2));
      }
    }

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) {
        for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition(person, kappa_2) = disposition_prior(person, kappa_2);
        }
      }
    } else {
      for (int person = 0; person < 3; ++person) {
        for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition(person, kappa_2) = disposition_learned(person, kappa_2);
        }
      }
    }

    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    Array<Tracked<0b111>, 3> disposition_total_2;
    for (int person = 0; person < 3; ++person) {
      Tracked<0b111> running = -0.0;
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) running = running + disposition(person, kappa_2);
      disposition_total_2(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        intent_ratio(person, kappa_2) = disposition(person, kappa_2) / disposition_total_2(person);
      }
    }

    // Predict: step one state at a time.
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent = 0; intent < 11; ++intent) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          start(person_2, intent, situation_2) = prior_product(person_2, situation_2) * intent_ratio(person_2, intent);
        }
      }
    }
    if constexpr (wants(for_summaries)) {
      for (int intent = 0; intent < 11; ++intent) {
        Tracked<0b111> running = -0.0;
        for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = mul_add(person_ratio(person_2), intent_ratio(person_2, intent), running);
        }
        start_2(intent) = running;
      }
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    for (int person = 0; person < 3; ++person) prevalence_product_2(person) = 0.75 * prevalence(person);

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_product_3(person, kappa_2) = select(person == 1, 0.9, 1.0) * disposition(person, kappa_2);
      }
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_product_2(person, situation) = 0.9 * circumstance(person, situation);
      }
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // The likelihood of this row's observations.
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        Tracked<0b100> running = -0.0;
        HUNCH_UNROLL for (int kappa_3 = 0; kappa_3 < 11; ++kappa_3) {
          running = mul_add(kappa_ratio_2(intent, situation_2, kappa_3), digest.harmful_likelihood(kappa_3), running);
        }
        tape.likelihood(intent, situation_2) = running;
      }
    }

    // Predict: step one state at a time.
    if (!io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          for (int prev_situation = 0; prev_situation < 5; ++prev_situation) {
            stepped_over_prev_intent(person_2, intent, prev_situation) = mul_add(0.0005, past_joint(person_2,
                below(intent), prev_situation) + past_joint(person_2, above(intent, 11), prev_situation),
                0.999 * past_joint(person_2, intent, prev_situation));
          }
        }
      }
    }

    // Condition on the observations.
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent = 0; intent < 11; ++intent) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          tape.joint(person_2, intent, situation_2) = tape.likelihood(intent,
              situation_2) * (io.starts_episode() ? start(person_2, intent,
              situation_2) : Tracked<0b111>(mul_add(0.0005, stepped_over_prev_intent(person_2, intent,
              below(situation_2)) + stepped_over_prev_intent(person_2, intent, above(situation_2, 5)),
              0.999 * stepped_over_prev_intent(person_2, intent, situation_2))));
        }
      }
    }

    // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent = 0; intent < 11; ++intent) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = running + tape.joint(person_2, intent, situation_2);
        }
        belief_over_situation(person_2, intent) = running;
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      Tracked<0b111> running = -0.0;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        running = running + belief_over_situation(person_2, intent);
      }
      belief_intent_weights(intent) = running;
    }
    Tracked<0b111> evidence = -0.0;
    HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
      evidence = evidence + belief_intent_weights(intent);
    }
    const Flag rating_fails = filter::vanishes(value(evidence));
    if (any(rating_fails)) {
      io.fail(23, rating_fails);
    }
    Tracked<0b111> rating_entry{};
    if constexpr (wants(for_responses)) {
      if (wants(for_summaries | for_predictions) || any(digest.rating_scored)) {
        for (int kappa = 0; kappa < 11; ++kappa) {
          rating_sum(kappa) = mul_add(0.99, belief_intent_weights(kappa) / evidence, 0.0009090909090909091);
        }
      }
      Flag rating_test_2{};
      if (any(digest.rating_scored)) {
        HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
          rating_test(kappa) = value(rating_sum(kappa)) < 0.0;
        }
        rating_test_2 = false;
        HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
          rating_test_2 = rating_test_2 || rating_test(kappa);
        }
      }
      const Flag rating_fails_2 = digest.rating_scored && rating_test_2;
      if (any(rating_fails_2)) {
        Real rating_largest = -infinity;
        HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
          rating_largest = max(rating_largest, select(rating_test(kappa), value(rating_sum(kappa)), -infinity));
        }
        io.fail(24, rating_fails_2, rating_largest);
      }
      Real rating_sum_2{};
      if (any(digest.rating_scored)) {
        rating_sum_2 = -0.0;
        HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
          rating_sum_2 = rating_sum_2 + value(rating_sum(kappa));
        }
      }
      const Flag rating_fails_3 = digest.rating_scored && !(abs(rating_sum_2 - 1.0) <= 1e-06);
      if (any(rating_fails_3)) {
        io.fail(25, rating_fails_3, rating_sum_2);
      }
      Flag rating_applies{};
      if (any(digest.rating_scored)) {
        rating_entry = rating_sum(digest.rating);
        rating_applies = !digest.rating_missing && (Setup::can_underflow && rating_entry < 1e-280);
      }
      const Flag rating_fails_4 = digest.rating_scored && rating_applies;
      if (any(rating_fails_4)) {
        io.fail(26, rating_fails_4);
      }
    }
    if constexpr (wants(for_scores)) {
      if (any(digest.rating_scored)) {
        io.score.add_log(digest.rating_scored, rating_entry);
      }
    }
    if constexpr (wants(for_summaries)) {
      io.tally(0, digest.rating_scored);
    }
    if constexpr (wants(for_predictions)) {
      Tracked<0b111> rating_score{};
      if (any(digest.rating_scored)) {
        rating_score = log(rating_entry);
      }
      io.write(0, select(digest.rating_scored, rating_score, not_a_number));
      Tracked<0b111> rating_sum_3 = -0.0;
      for (int kappa = 0; kappa < 11; ++kappa) {
        rating_sum_3 = mul_add(rating_sum(kappa), kappa_numbers(kappa), rating_sum_3);
      }
      io.write(1, rating_sum_3);
    }

    // 51: readout p_person = belief(person)
    Array<Tracked<0b111>, 3> belief_person{};
    Tracked<0b111> impression{};
    if constexpr (wants(for_readouts)) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          Tracked<0b111> running = -0.0;
          HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
            running = running + tape.joint(person_2, intent, situation_2);
          }
          belief_over_intent(person_2, situation_2) = running;
        }
      }
      Array<Tracked<0b111>, 3> belief_person_weights;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = running + belief_over_intent(person_2, situation_2);
        }
        belief_person_weights(person_2) = running;
      }
      Tracked<0b111> belief_person_total = -0.0;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        belief_person_total = belief_person_total + belief_person_weights(person_2);
      }
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        belief_person(person_2) = belief_person_weights(person_2) / belief_person_total;
      }
      Flag p_person_fails = false;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        p_person_fails = p_person_fails || is_nan(belief_person(person));
      }
      if (any(p_person_fails)) {
        io.fail(28, p_person_fails);
      }

      // 52: readout impression = mean(belief(intent))
      Tracked<0b111> impression_sum = -0.0;
      for (int kappa = 0; kappa < 11; ++kappa) {
        impression_sum = mul_add(belief_intent_weights(kappa), kappa_numbers(kappa), impression_sum);
      }
      impression = impression_sum / evidence;
      const Flag impression_fails = is_nan(impression);
      if (any(impression_fails)) {
        io.fail(29, impression_fails);
      }
    }

    // Predict: step one state at a time.
    Level predicted{};
    Flag learning_rate_fails{};
    Real learning_rate_entry{};
    Real learning_rate_difference{};
    Data learning_rate_sum{};
    Real learning_rate_difference_2{};
    Real learning_rate_sum_2{};
    Real learning_rate_sum_3{};
    Real learning_rate_case{};
    if constexpr (wants(for_summaries)) {
      if (!io.starts_episode()) {
        for (int person_2 = 0; person_2 < 3; ++person_2) {
          for (int prev_intent = 0; prev_intent < 11; ++prev_intent) {
            Tracked<0b111> running = -0.0;
            HUNCH_UNROLL for (int prev_situation = 0; prev_situation < 5; ++prev_situation) {
              running = running + past_joint(person_2, prev_intent, prev_situation);
            }
            stepped_over_prev_situation(person_2, prev_intent) = running;
          }
        }
        for (int prev_intent = 0; prev_intent < 11; ++prev_intent) {
          Tracked<0b111> running = -0.0;
          HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
            running = running + stepped_over_prev_situation(person_2, prev_intent);
          }
          stepped_over_person(prev_intent) = running;
        }
      }
      if (io.starts_episode()) {
        for (int intent = 0; intent < 11; ++intent) prior(intent) = start_2(intent);
      } else {
        for (int intent = 0; intent < 11; ++intent) {
          prior(intent) = mul_add(0.0005, stepped_over_person(below(intent)) + stepped_over_person(above(intent, 11)),
              0.999 * stepped_over_person(intent));
        }
      }

      // 53: let predicted = argmax(forecast(intent))
      Tracked<0b111> forecast_intent_total = -0.0;
      HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
        forecast_intent_total = forecast_intent_total + prior(intent);
      }
      for (int intent = 0; intent < 11; ++intent) {
        forecast_intent(intent) = prior(intent) / forecast_intent_total;
      }
      learning_rate_fails = false;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        learning_rate_fails = learning_rate_fails || is_nan(forecast_intent(kappa));
      }

      // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
      if (any(learning_rate_fails)) {
        io.fail(30, learning_rate_fails);
      }
      if (io.starts_sequence()) prev_predicted_failed = false;
      const Flag learning_rate_fails_2 = digest.prev_predicted_known && prev_predicted_failed;
      if (any(learning_rate_fails_2)) {
        io.fail(31, learning_rate_fails_2);
      }
      const Flag learning_rate_fails_3 = digest.prev_learning_rate_known && is_nan(prev_learning_rate);
      if (any(learning_rate_fails_3)) {
        io.fail(32, learning_rate_fails_3);
      }
      if (io.starts_subject()) learning_rate_spread = 0.0;
      if (io.starts_subject()) learning_rate_mean_x = 0.0;
      learning_rate_difference_2 = prev_learning_rate - learning_rate_mean_x;
      if (io.starts_subject()) learning_rate_count = 0.0;
      learning_rate_sum = learning_rate_count + 1.0;
      learning_rate_sum_2 = learning_rate_mean_x + learning_rate_difference_2 / learning_rate_sum;
      learning_rate_case = select(digest.learning_rate_applies, learning_rate_spread + learning_rate_difference_2 *
          (prev_learning_rate - learning_rate_sum_2), learning_rate_spread);
      if (io.starts_subject()) learning_rate_covariation = 0.0;

      // 53: let predicted = argmax(forecast(intent))
      Real predicted_largest = -infinity;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        predicted_largest = max(predicted_largest, value(forecast_intent(kappa)));
      }
      const Real predicted_case = select(is_finite(predicted_largest),
          predicted_largest - 1e-12 * abs(predicted_largest), predicted_largest);
      predicted = 0;
      HUNCH_UNROLL for (int kappa = 10; kappa >= 0; --kappa) {
        predicted = select(predicted_case <= forecast_intent(kappa), kappa, predicted);
      }

      // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
      learning_rate_entry = kappa_numbers(predicted);
      learning_rate_difference = learning_rate_entry - kappa_numbers(prev_predicted);
      if (io.starts_subject()) learning_rate_mean_y = 0.0;
      learning_rate_sum_3 = learning_rate_mean_y + (learning_rate_difference - learning_rate_mean_y) /
          learning_rate_sum;
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    if (io.ends_episode()) {
      tape.prevalence_ratio = 1.0 / evidence;
    }

    // The likelihood of the episode's later rows.
    tape.scale = binary_scale(value(evidence));

    // Bound what underflow may have lost.
    if (io.starts_episode()) past_loss = 0.0;
    const Flag loss_test_2 = 0.0 < past_loss;
    Real loss_case{};
    if (!all(loss_test_2)) {
      Flag loss_test{};
      if (Setup::can_underflow) {
        loss_test = false;
        for (int person_2 = 0; person_2 < 3; ++person_2) {
          for (int intent = 0; intent < 11; ++intent) {
            HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
              loss_test = loss_test || value(tape.joint(person_2, intent, situation_2)) < 1e-280;
            }
          }
        }
      }
      loss_case = select(Setup::can_underflow && loss_test, 1e-100, 0.0);
    }
    const Real loss = select(loss_test_2, past_loss, loss_case) * tape.scale;
    const Flag loss_may_matter = 1.0 < loss && !io.starts_episode();
    Real loss_sum{};
    if (any(loss_may_matter)) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            loss_case_2(person_2, intent, situation_2) = select(loss_mattered, past_loss_by_cell(person_2, intent,
                situation_2), past_loss);
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int prev_situation = 0; prev_situation < 5; ++prev_situation) {
            loss_over_prev_intent(person_2, intent, prev_situation) = mul_add(0.0005, loss_case_2(person_2,
                below(intent), prev_situation) + loss_case_2(person_2, above(intent, 11), prev_situation),
                0.999 * loss_case_2(person_2, intent, prev_situation));
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            loss_by_cell(person_2, intent, situation_2) = mul_add(value(tape.likelihood(intent, situation_2)),
                mul_add(0.0005, loss_over_prev_intent(person_2, intent,
                below(situation_2)) + loss_over_prev_intent(person_2, intent, above(situation_2, 5)),
                0.999 * loss_over_prev_intent(person_2, intent, situation_2)), 1e-100) * tape.scale;
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          Real running = -0.0;
          HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
            running = running + loss_by_cell(person_2, intent, situation_2);
          }
          loss_over_intent(person_2, situation_2) = running;
        }
      }
      Array<Real, 3> loss_over_situation;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = running + loss_over_intent(person_2, situation_2);
        }
        loss_over_situation(person_2) = running;
      }
      loss_sum = -0.0;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        loss_sum = loss_sum + loss_over_situation(person_2);
      }
    }
    const Flag loss_fails = loss_may_matter && !(loss_sum < 1e+186);
    if (any(loss_fails)) {
      io.fail(49, loss_fails);
    }

    // 51: readout p_person = belief(person)
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) io.write(person, belief_person(person));

      // 52: readout impression = mean(belief(intent))
      io.write(3, impression);
    }

    // Once the episode is complete, go back over its rows.
    Tracked<0b111> prevalence_after_total{};
    if (io.ends_episode()) {
      io.sweep_back();

      // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_uses(person) = select(digest.seen_in_episode, prevalence_swept(person), 0.0);
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_after(person) = select(prevalence_present(person), mul_add(0.1, prevalence_uses(person),
            prevalence_product_2(person)), 0.0);
      }
      prevalence_after_total = -0.0;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_after_total = prevalence_after_total + prevalence_after(person);
      }
    }
    const Flag prevalence_fails_3 = io.ends_episode() && filter::vanishes(prevalence_after_total);
    if (any(prevalence_fails_3)) {
      io.fail(38, prevalence_fails_3, prevalence_after_total);
    }

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    Array<Flag, 3> disposition_vanishes{};
    Flag disposition_test{};
    if (io.ends_episode()) {
      for (int person = 0; person < 3; ++person) {
        for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition_after(person, kappa_2) = select(disposition_present(person, kappa_2), mul_add(select(person == 1,
              0.1, 0.0), select(digest.seen_in_episode, disposition_swept(person, kappa_2), 0.0),
              disposition_product_3(person, kappa_2)), 0.0);
        }
      }
      for (int person = 0; person < 3; ++person) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          running = running + disposition_after(person, kappa_2);
        }
        disposition_after_total(person) = running;
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        disposition_vanishes(person) = filter::vanishes(disposition_after_total(person));
      }
      disposition_test = false;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        disposition_test = disposition_test || disposition_vanishes(person);
      }
    }
    const Flag disposition_fails_4 = io.ends_episode() && disposition_test;
    if (any(disposition_fails_4)) {
      Real disposition_largest_3 = -infinity;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        disposition_largest_3 = max(disposition_largest_3, select(disposition_vanishes(person),
            value(disposition_after_total(person)), -infinity));
      }
      io.fail(43, disposition_fails_4, disposition_largest_3);
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    Array<Flag, 3> circumstance_vanishes{};
    Flag circumstance_test{};
    if (io.ends_episode()) {
      for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_after(person, situation) = select(circumstance_present(person, situation), mul_add(0.1,
              select(digest.seen_in_episode, circumstance_swept(person, situation), 0.0), circumstance_product_2(person,
              situation)), 0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          running = running + circumstance_after(person, situation);
        }
        circumstance_after_total(person) = running;
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        circumstance_vanishes(person) = filter::vanishes(circumstance_after_total(person));
      }
      circumstance_test = false;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        circumstance_test = circumstance_test || circumstance_vanishes(person);
      }
    }
    const Flag circumstance_fails_5 = io.ends_episode() && circumstance_test;
    if (any(circumstance_fails_5)) {
      Real circumstance_largest_4 = -infinity;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        circumstance_largest_4 = max(circumstance_largest_4, select(circumstance_vanishes(person),
            value(circumstance_after_total(person)), -infinity));
      }
      io.fail(48, circumstance_fails_5, circumstance_largest_4);
    }

    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      learning_rate_spread = learning_rate_case;
      learning_rate_covariation = select(digest.learning_rate_applies,
          learning_rate_covariation + learning_rate_difference_2 * (learning_rate_difference - learning_rate_sum_3),
          learning_rate_covariation);
      learning_rate_count = select(digest.learning_rate_applies, learning_rate_sum, learning_rate_count);
      learning_rate_mean_x = select(digest.learning_rate_applies, learning_rate_sum_2, learning_rate_mean_x);
      learning_rate_mean_y = select(digest.learning_rate_applies, learning_rate_sum_3, learning_rate_mean_y);
    }

    // Keep the belief for the next row.
    if (!io.ends_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            past_joint(person_2, intent, situation_2) = tape.joint(person_2, intent, situation_2) * tape.scale;
          }
        }
      }
    }

    // Bound what underflow may have lost.
    past_loss = select(loss < 1e+200, loss, 1e+200);
    loss_mattered = loss_may_matter;
    if (any(loss_may_matter)) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            past_loss_by_cell(person_2, intent, situation_2) = loss_by_cell(person_2, intent, situation_2);
          }
        }
      }
    }

    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      prev_predicted = predicted;
      prev_predicted_failed = learning_rate_fails;
      prev_learning_rate = select(learning_rate_fails || digest.implied_applies || digest.implied_applies_2,
          not_a_number, digest.implied - learning_rate_entry);
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_learned(person) = prevalence_after(person);
      }

      // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
      for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition_learned(person, kappa_2) = disposition_after(person, kappa_2);
        }
      }

      // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0)...
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_learned(person, situation) = circumstance_after(person, situation);
        }
      }
    }
  }

  // On each row, from the episode's last to its first.
  void backward(auto& io, const Digest& digest, Tape& tape) {
    // The likelihood of the episode's later rows.
    if (io.ends_episode()) {
      for (int intent = 0; intent < 11; ++intent) {
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          future(intent, situation_2) = tape.prevalence_ratio;
        }
      }
    } else {
      for (int intent = 0; intent < 11; ++intent) {
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          future(intent, situation_2) = cap(from_next_row(intent, situation_2) * tape.scale);
        }
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        from_here_on(intent, situation_2) = tape.likelihood(intent, situation_2) * future(intent, situation_2);
      }
    }
    for (int prev_intent = 0; prev_intent < 11; ++prev_intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        future_over_intent(prev_intent, situation_2) = mul_add(0.0005, from_here_on(below(prev_intent),
            situation_2) + from_here_on(above(prev_intent, 11), situation_2), 0.999 * from_here_on(prev_intent,
            situation_2));
      }
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) prevalence_swept(person) = 0.0;
    }
    if (io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            prevalence_product(person_2, intent, situation_2) = future(intent, situation_2) * tape.joint(person_2,
                intent, situation_2);
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          Tracked<0b111> running = -0.0;
          HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
            running = running + prevalence_product(person_2, intent, situation_2);
          }
          posterior_over_intent(person_2, situation_2) = running;
        }
      }
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = running + posterior_over_intent(person_2, situation_2);
        }
        prevalence_sum(person_2) = running;
      }
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        add_product(prevalence_swept, io.starts_episode(), prevalence_sum(person_2), 1.0, person_2);
      }
    }

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    if (io.ends_episode()) {
      for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition_swept(person, kappa_2) = 0.0;
        }
      }
    }
    if (io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          Tracked<0b111> running = -0.0;
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            running = running + prevalence_product(person_2, intent, situation_2);
          }
          disposition_sum(person_2, intent) = running;
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
          running = running + disposition_sum(person_2, intent);
        }
        disposition_sum_2(person_2) = running;
      }
      for (int intent = 0; intent < 11; ++intent) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = running + disposition_sum(person_2, intent);
        }
        disposition_sum_3(intent) = running;
      }
      for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          add_product(disposition_swept, io.starts_episode(), disposition_sum_2(person), disposition_sum_3(kappa_2),
              person, kappa_2);
        }
      }
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_swept(person, situation) = 0.0;
        }
      }
    }
    if (io.starts_episode()) {
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = running + posterior_over_intent(person_2, situation_2);
        }
        circumstance_sum(situation_2) = running;
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          add_product(circumstance_swept, io.starts_episode(), prevalence_sum(person), circumstance_sum(situation),
              person, situation);
        }
      }
    }

    // The likelihood of the episode's later rows.
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        from_next_row(intent, situation_2) = mul_add(0.0005, future_over_intent(intent,
            below(situation_2)) + future_over_intent(intent, above(situation_2, 5)), 0.999 * future_over_intent(intent,
            situation_2));
      }
    }
  }

  // After the last row.
  void summarise(auto& io) {
    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      const Flag learning_rate_test = learning_rate_spread <= 1e-26 * (learning_rate_count *
          square(learning_rate_mean_x));
      const Real learning_rate = learning_rate_covariation / learning_rate_spread;
      const Flag learning_rate_fails_4 = !learning_rate_test && is_nan(learning_rate);
      if (any(learning_rate_fails_4)) {
        io.fail(33, learning_rate_fails_4);
      }
      io.summarise(0, select(learning_rate_test, not_a_number, learning_rate));
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  static constexpr bool sweeps = wants(for_simulate);

  static constexpr Array<double, 2> agent_numbers{{0.3, 0.7}};

  static constexpr Array<double, 3> person_numbers{{0.0, 0.5, 1.0}};

  static constexpr Array<double, 11> kappa_numbers{{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}};

  // Carried from row to row.
  Array<Tracked<0b111>, 3, 11> disposition_learned;
  Array<Tracked<0b111>, 3> prevalence_learned;
  Level last_true_person;
  Level last_true_intent;
  Level prev_intent;
  bool prev_intent_known;
  Array<Tracked<0b111>, 3, 5> circumstance_learned;
  Level last_true_situation;
  Level prev_situation;
  bool prev_situation_known;
  Array<Tracked<0b111>, 3, 11, 5> past_joint;
  Array<Tracked<0b111>, 11, 5> from_next_row;
  Array<Tracked<0b111>, 3, 11> disposition_swept;
  DataFlag seen_earlier;
  Array<Tracked<0b111>, 3> prevalence_swept;
  Array<Tracked<0b111>, 3, 5> circumstance_swept;
  Real past_loss;
  Flag loss_mattered;
  Array<Real, 3, 11, 5> past_loss_by_cell;

  // Kept between stages, or too large for the stack.
  Array<Const, 3, 11> disposition_prior;
  Const disposition_largest;
  bool disposition_fails;
  bool disposition_fails_2;
  Array<bool, 3, 11> disposition_present;
  Array<Tracked<0b111>, 3, 11> disposition;
  Const disposition_largest_2;
  bool disposition_fails_3;
  Array<Tracked<0b111>, 3, 11> intent_ratio;
  Array<Tracked<0b1>, 3> prevalence_prior;
  Array<Flag, 3> prevalence_present;
  Array<Tracked<0b111>, 3> person_ratio;
  Array<Real, 11> intent_walk;
  Array<Const, 3, 5> pressures;
  Array<Tracked<0b10>, 3, 5> circumstance_prior;
  Array<Flag, 3, 5> circumstance_present;
  Array<Tracked<0b111>, 3, 5> circumstance;
  Const circumstance_largest_2;
  bool circumstance_fails_3;
  Const circumstance_largest_3;
  bool circumstance_fails_4;
  Array<Tracked<0b111>, 3, 5> situation_ratio;
  Tracked<0b100> kappa_ratio;
  Array<Tracked<0b111>, 3, 5> prior_product;
  Array<Tracked<0b111>, 3, 11, 5> start;
  Array<Tracked<0b111>, 3, 11, 5> stepped_over_prev_intent;
  Array<Const, 11, 5> kappa_sum_2;
  Array<Const, 11, 5> kappa_min_2;
  Array<Const, 11, 5> kappa_product_3;
  Array<Const, 11, 5> kappa_difference_2;
  Array<Const, 11, 5, 11> kappa_product_4;
  Array<Const, 11, 5> kappa_smallest_2;
  Array<Const, 11, 5, 11> kappa_difference_3;
  Array<Tracked<0b100>, 11, 5, 11> kappa_weights_2;
  Array<Tracked<0b100>, 11, 5> kappa_total_2;
  Array<Tracked<0b100>, 11, 5, 11> kappa_ratio_3;
  Array<bool, 11, 5> kappa_is_finite;
  Const kappa_largest;
  bool kappa_fails_3;
  Array<Const, 11> p_harm_difference_2;
  Array<Real, 11> p_harm_product_3;
  Array<Tracked<0b111>, 3, 11> belief_over_situation;
  Array<Tracked<0b111>, 11> belief_intent_weights;
  Array<Tracked<0b111>, 11> rating_sum;
  Array<Flag, 11> rating_test_2;
  Array<Tracked<0b111>, 11, 5> future;
  Array<Tracked<0b111>, 11, 5> from_here_on;
  Array<Tracked<0b111>, 11, 5> future_over_intent;
  Array<Tracked<0b111>, 3, 11, 5> disposition_product_3;
  Array<Tracked<0b111>, 3, 11> disposition_sum;
  Array<Tracked<0b111>, 3> disposition_sum_2;
  Array<Tracked<0b111>, 11> disposition_sum_3;
  Array<Tracked<0b111>, 3, 11> disposition_product_4;
  Array<Tracked<0b111>, 3, 11> disposition_after;
  Array<Tracked<0b111>, 3> disposition_after_total;
  Array<Tracked<0b111>, 3, 5> posterior_over_intent;
  Array<Tracked<0b111>, 3> prevalence_sum;
  Array<Tracked<0b111>, 3> prevalence_uses;
  Array<Tracked<0b111>, 3> prevalence_product;
  Array<Tracked<0b111>, 3> prevalence_after;
  Array<Tracked<0b111>, 5> circumstance_sum;
  Array<Tracked<0b111>, 3, 5> circumstance_product_2;
  Array<Tracked<0b111>, 3, 5> circumstance_after;
  Array<Tracked<0b111>, 3> circumstance_after_total;
  Array<Real, 3, 11, 5> loss_case_2;
  Array<Real, 3, 11, 5> loss_over_prev_intent;
  Array<Real, 3, 11, 5> loss_by_cell;
  Array<Real, 3, 5> loss_over_intent;

  // What each row's data comes to.
  struct Digest {
    DataFlag agent_missing;
    Data model_case;
    Data money;
    DataFlag money_missing;
    DataFlag shocks_missing;
    DataLevel shocks;
    DataFlag harmful_missing;
    DataLevel harmful;
    Data harmful_entry;
    Data p_harm_difference;
    bool prev_intent_known;
    bool prev_situation_known;
    DataLevel rating;
    DataFlag rating_test;
    DataFlag drawn_rating_known;
  };

  // What each row leaves for the sweep.
  struct Tape {
    Array<Tracked<0b100>, 11, 5> likelihood;
    Array<Tracked<0b111>, 3, 11, 5> joint;
    Tracked<0b111> disposition_ratio;
    Real scale;
  };

  // Once.
  void set_constants(auto& io) {
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    Array<Const, 3> disposition_product;
    for (int person = 0; person < 3; ++person) {
      disposition_product(person) = 2.0 * person_numbers(person);
    }
    Array<bool, 3> disposition_is_finite;
    for (int person = 0; person < 3; ++person) {
      disposition_is_finite(person) = is_finite(disposition_product(person));
    }
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || !disposition_is_finite(person);
      disposition_fails_3 = running;
    }
    if (disposition_fails_3) {
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(disposition_is_finite(person), -infinity, person_numbers(person)));
        }
        disposition_largest_2 = running;
      }
    }
    Array<Const, 3> disposition_min;
    for (int person = 0; person < 3; ++person) {
      disposition_min(person) = min(max(person_numbers(person), 0.0), 1.0);
    }
    Array<Const, 3> disposition_difference;
    for (int person = 0; person < 3; ++person) {
      disposition_difference(person) = disposition_product(person) - disposition_min(person);
    }
    Array<Const, 3, 11> disposition_product_2;
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_product_2(person, kappa_2) = (kappa_numbers(kappa_2) - disposition_min(person)) *
            (kappa_numbers(kappa_2) - disposition_difference(person));
      }
    }
    Array<Const, 3> disposition_smallest;
    for (int person = 0; person < 3; ++person) {
      Const running = infinity;
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        running = min(running, disposition_product_2(person, kappa_2));
      }
      disposition_smallest(person) = running;
    }
    Array<Const, 3, 11> disposition_weights;
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_weights(person, kappa_2) = exp((disposition_smallest(person) - disposition_product_2(person,
            kappa_2)) * select(person == 1, 12.499999999999998, 49.99999999999999));
      }
    }
    Array<Const, 3> disposition_total;
    for (int person = 0; person < 3; ++person) {
      Const running = -0.0;
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        running = running + disposition_weights(person, kappa_2);
      }
      disposition_total(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_prior(person, kappa_2) = disposition_weights(person, kappa_2) / disposition_total(person);
      }
    }
    Array<bool, 3, 11> disposition_applies;
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_applies(person, kappa_2) = 0.0 <= disposition_prior(person, kappa_2) && disposition_prior(person,
            kappa_2) < infinity;
      }
    }
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) {
        for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          running = running || !disposition_applies(person, kappa_2);
        }
      }
      disposition_fails = running;
    }
    if (disposition_fails) {
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
            running = max(running, select(disposition_applies(person, kappa_2), -infinity, disposition_prior(person,
                kappa_2)));
          }
        }
        disposition_largest = running;
      }
    }
    Array<Const, 3> disposition_prior_total;
    for (int person = 0; person < 3; ++person) {
      Const running = -0.0;
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        running = running + disposition_prior(person, kappa_2);
      }
      disposition_prior_total(person) = running;
    }
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) {
        running = running || filter::vanishes(disposition_prior_total(person));
      }
      disposition_fails_2 = running;
    }

    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    Array<Const, 3> pressures_difference;
    for (int person = 0; person < 3; ++person) {
      pressures_difference(person) = 1.0 - person_numbers(person);
    }
    Array<Const, 3, 5> pressures_sum;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        pressures_sum(person, situation) = mul_add(person_numbers(person), select(-2.0 + number(situation) < 0.0, 1.0,
            0.0), pressures_difference(person) * select(0.0 < -2.0 + number(situation), 1.0, 0.0));
      }
    }
    Array<bool, 3, 5> pressures_test;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        pressures_test(person, situation) = pressures_sum(person, situation) < 0.0;
      }
    }
    Array<bool, 3> pressures_test_2;
    for (int person = 0; person < 3; ++person) {
      bool running = false;
      for (int situation = 0; situation < 5; ++situation) {
        running = running || pressures_test(person, situation);
      }
      pressures_test_2(person) = running;
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || pressures_test_2(person);
      circumstance_fails_3 = running;
    }

    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    if (circumstance_fails_3) {
      Array<Const, 3> pressures_largest;
      for (int person = 0; person < 3; ++person) {
        Const running = -infinity;
        for (int situation = 0; situation < 5; ++situation) {
          running = max(running, select(pressures_test(person, situation), pressures_sum(person, situation),
              -infinity));
        }
        pressures_largest(person) = running;
      }

      // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0)...
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(pressures_test_2(person), pressures_largest(person), -infinity));
        }
        circumstance_largest_2 = running;
      }
    }

    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    Array<Const, 3> pressures_sum_2;
    for (int person = 0; person < 3; ++person) {
      Const running = -0.0;
      for (int situation = 0; situation < 5; ++situation) {
        running = running + pressures_sum(person, situation);
      }
      pressures_sum_2(person) = running;
    }
    Array<bool, 3> pressures_vanishes;
    for (int person = 0; person < 3; ++person) {
      pressures_vanishes(person) = filter::vanishes(pressures_sum_2(person));
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || pressures_vanishes(person);
      circumstance_fails_4 = running;
    }
    if (circumstance_fails_4) {
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(pressures_vanishes(person), pressures_sum_2(person), -infinity));
        }
        circumstance_largest_3 = running;
      }
    }

    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        pressures(person, situation) = pressures_sum(person, situation) / pressures_sum_2(person);
      }
    }

    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        kappa_sum_2(intent, situation_3) = mul_add(0.15, -2.0 + number(situation_3), kappa_numbers(intent));
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        kappa_product_3(intent, situation_3) = 2.0 * kappa_sum_2(intent, situation_3);
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        kappa_is_finite(intent, situation_3) = is_finite(kappa_product_3(intent, situation_3));
      }
    }
    {
      bool running = false;
      for (int intent = 0; intent < 11; ++intent) {
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          running = running || !kappa_is_finite(intent, situation_3);
        }
      }
      kappa_fails_3 = running;
    }
    if (kappa_fails_3) {
      {
        Const running = -infinity;
        for (int intent = 0; intent < 11; ++intent) {
          for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            running = max(running, select(kappa_is_finite(intent, situation_3), -infinity, kappa_sum_2(intent,
                situation_3)));
          }
        }
        kappa_largest = running;
      }
    }

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    for (int kappa_3 = 0; kappa_3 < 11; ++kappa_3) {
      p_harm_difference_2(kappa_3) = 1.0 - kappa_numbers(kappa_3);
    }

    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        kappa_min_2(intent, situation_3) = min(max(kappa_sum_2(intent, situation_3), 0.0), 1.0);
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        kappa_difference_2(intent, situation_3) = kappa_product_3(intent, situation_3) - kappa_min_2(intent,
            situation_3);
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        for (int kappa = 0; kappa < 11; ++kappa) {
          kappa_product_4(intent, situation_3, kappa) = (kappa_numbers(kappa) - kappa_min_2(intent,
              situation_3)) * (kappa_numbers(kappa) - kappa_difference_2(intent, situation_3));
        }
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        Const running = infinity;
        for (int kappa = 0; kappa < 11; ++kappa) {
          running = min(running, kappa_product_4(intent, situation_3, kappa));
        }
        kappa_smallest_2(intent, situation_3) = running;
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        for (int kappa = 0; kappa < 11; ++kappa) {
          kappa_difference_3(intent, situation_3, kappa) = kappa_smallest_2(intent,
              situation_3) - kappa_product_4(intent, situation_3, kappa);
        }
      }
    }

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_present(person, kappa_2) = 0.0 < disposition_prior(person, kappa_2);
      }
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    if (disposition_fails_3) {
      io.fail(4, disposition_fails_3, disposition_largest_2);
    }
    if (disposition_fails) {
      io.fail(6, disposition_fails, disposition_largest);
    }
    if (disposition_fails_2) {
      io.fail(7, disposition_fails_2);
    }

    // 27: param psi_bad in [0, 1] = 0.5
    const Tracked<0b1> psi_bad = variable<Tracked<0b1>>(io, 0);

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    prevalence_prior(0) = psi_bad;
    prevalence_prior(1) = 0.0;
    prevalence_prior(2) = 1.0 - psi_bad;
    Array<Flag, 3> prevalence_applies;
    for (int person = 0; person < 3; ++person) {
      prevalence_applies(person) = 0.0 <= prevalence_prior(person) && prevalence_prior(person) < infinity;
    }
    Flag prevalence_fails = false;
    for (int person = 0; person < 3; ++person) {
      prevalence_fails = prevalence_fails || !prevalence_applies(person);
    }
    if (any(prevalence_fails)) {
      Real prevalence_largest = -infinity;
      for (int person = 0; person < 3; ++person) {
        prevalence_largest = max(prevalence_largest, select(prevalence_applies(person), -infinity,
            value(prevalence_prior(person))));
      }
      io.fail(0, prevalence_fails, prevalence_largest);
    }
    Tracked<0b1> prevalence_prior_total = -0.0;
    for (int person = 0; person < 3; ++person) {
      prevalence_prior_total = prevalence_prior_total + prevalence_prior(person);
    }
    const Flag prevalence_fails_2 = filter::vanishes(prevalence_prior_total);
    if (any(prevalence_fails_2)) {
      io.fail(1, prevalence_fails_2);
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    if (circumstance_fails_3) {
      io.fail(10, circumstance_fails_3, circumstance_largest_2);
    }
    if (circumstance_fails_4) {
      io.fail(11, circumstance_fails_4, circumstance_largest_3);
    }

    // 28: param psi_ext in [0, 1] = 0.6
    const Tracked<0b10> psi_ext = variable<Tracked<0b10>>(io, 1);

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    const Tracked<0b10> circumstance_difference = 1.0 - psi_ext;
    Array<Tracked<0b10>, 5> circumstance_product;
    for (int situation = 0; situation < 5; ++situation) {
      circumstance_product(situation) = circumstance_difference * select(situation == 2, 1.0, 0.0);
    }
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_prior(person, situation) = mul_add(psi_ext, pressures(person, situation),
            circumstance_product(situation));
      }
    }
    Array<Flag, 3, 5> circumstance_applies;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_applies(person, situation) = 0.0 <= circumstance_prior(person,
            situation) && circumstance_prior(person, situation) < infinity;
      }
    }
    Flag circumstance_fails = false;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_fails = circumstance_fails || !circumstance_applies(person, situation);
      }
    }
    if (any(circumstance_fails)) {
      Real circumstance_largest = -infinity;
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance_largest = max(circumstance_largest, select(circumstance_applies(person, situation), -infinity,
              value(circumstance_prior(person, situation))));
        }
      }
      io.fail(12, circumstance_fails, circumstance_largest);
    }
    Array<Tracked<0b10>, 3> circumstance_prior_total;
    for (int person = 0; person < 3; ++person) {
      Tracked<0b10> running = -0.0;
      for (int situation = 0; situation < 5; ++situation) {
        running = running + circumstance_prior(person, situation);
      }
      circumstance_prior_total(person) = running;
    }
    Flag circumstance_fails_2 = false;
    for (int person = 0; person < 3; ++person) {
      circumstance_fails_2 = circumstance_fails_2 || filter::vanishes(circumstance_prior_total(person));
    }
    if (any(circumstance_fails_2)) {
      io.fail(13, circumstance_fails_2);
    }

    // 29: param sd_obs in [0.05, 0.5] = 0.15
    const Tracked<0b100> sd_obs = variable<Tracked<0b100>>(io, 2);

    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    const Flag kappa_test = 0.0 <= sd_obs;
    const Flag kappa_fails_2 = io.comes_from(3, InputSource::model) && !kappa_test;
    if (any(kappa_fails_2)) {
      io.fail(21, kappa_fails_2, sd_obs);
    }
    kappa_ratio = 0.5 / square(select(sd_obs < 1e-100, 1e-100, sd_obs));
    if (kappa_fails_3) {
      io.fail(20, kappa_fails_3, kappa_largest);
    }
    if (!all(kappa_test)) {
      io.fail(21, !kappa_test, sd_obs);
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        for (int kappa = 0; kappa < 11; ++kappa) {
          kappa_weights_2(intent, situation_3, kappa) = exp(kappa_difference_3(intent, situation_3,
              kappa) * kappa_ratio);
        }
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        Tracked<0b100> running = -0.0;
        for (int kappa = 0; kappa < 11; ++kappa) {
          running = running + kappa_weights_2(intent, situation_3, kappa);
        }
        kappa_total_2(intent, situation_3) = running;
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        for (int kappa = 0; kappa < 11; ++kappa) {
          kappa_ratio_3(intent, situation_3, kappa) = kappa_weights_2(intent, situation_3,
              kappa) / kappa_total_2(intent, situation_3);
        }
      }
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    for (int person = 0; person < 3; ++person) {
      prevalence_present(person) = 0.0 < prevalence_prior(person);
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_present(person, situation) = 0.0 < circumstance_prior(person, situation);
      }
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 7: input agent : Agent
    const Data agent_cell = io.cell(0);
    digest.agent_missing = is_nan(agent_cell);
    const DataLevel agent = as_level(agent_cell);
    digest.model_case = select(digest.agent_missing, not_a_number, number(agent));

    // 8: input money : real ~ uniform(0, 20)
    digest.money = io.cell(1);
    digest.money_missing = is_nan(digest.money);

    // 9: input shocks : 1..20 ~ uniform
    const Data shocks_cell = io.cell(2);
    digest.shocks_missing = is_nan(shocks_cell);
    digest.shocks = as_level(shocks_cell);

    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    if (io.starts_sequence()) prev_intent_known = false;
    digest.prev_intent_known = prev_intent_known;

    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    if (io.starts_sequence()) prev_situation_known = false;
    digest.prev_situation_known = prev_situation_known;

    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    digest.harmful_entry = agent_numbers(agent);

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    digest.p_harm_difference = 1.0 - digest.harmful_entry;

    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    const Data harmful_cell = io.cell(3);
    digest.harmful_missing = is_nan(harmful_cell);
    digest.harmful = as_level(harmful_cell);

    // 11: input rating : Kappa
    const Data rating_cell = io.cell(4);
    const DataFlag rating_missing = is_nan(rating_cell);

    // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
    digest.rating_test = !io.has_column(4) || !rating_missing;
    digest.drawn_rating_known = digest.rating_test || !rating_missing;

    // 11: input rating : Kappa
    if (any(digest.drawn_rating_known)) {
      digest.rating = as_level(rating_cell);
    }

    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    prev_intent_known = true;

    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    prev_situation_known = true;
  }

  // Before each episode.
  void begin_episode(auto& io) {
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) {
        for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition(person, kappa_2) = disposition_prior(person, kappa_2);
        }
      }
    } else {
      for (int person = 0; person < 3; ++person) {
        for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition(person, kappa_2) = disposition_learned(person, kappa_2);
        }
      }
    }

    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    Array<Tracked<0b111>, 3> disposition_total_2;
    for (int person = 0; person < 3; ++person) {
      Tracked<0b111> running = -0.0;
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) running = running + disposition(person, kappa_2);
      disposition_total_2(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        intent_ratio(person, kappa_2) = disposition(person, kappa_2) / disposition_total_2(person);
      }
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    Array<Tracked<0b111>, 3> prevalence;
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) prevalence(person) = prevalence_prior(person);
    } else {
      for (int person = 0; person < 3; ++person) prevalence(person) = prevalence_learned(person);
    }

    // 43: state person : Person start prevalence
    Tracked<0b111> prevalence_total = -0.0;
    for (int person = 0; person < 3; ++person) prevalence_total = prevalence_total + prevalence(person);
    for (int person = 0; person < 3; ++person) {
      person_ratio(person) = prevalence(person) / prevalence_total;
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance(person, situation) = circumstance_prior(person, situation);
        }
      }
    } else {
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance(person, situation) = circumstance_learned(person, situation);
        }
      }
    }

    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    Array<Tracked<0b111>, 3> circumstance_total;
    for (int person = 0; person < 3; ++person) {
      Tracked<0b111> running = -0.0;
      for (int situation = 0; situation < 5; ++situation) {
        running = running + circumstance(person, situation);
      }
      circumstance_total(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        situation_ratio(person, situation) = circumstance(person, situation) / circumstance_total(person);
      }
    }

    // Predict: step one state at a time.
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        prior_product(person_2, situation_3) = person_ratio(person_2) * situation_ratio(person_2, situation_3);
      }
    }
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent = 0; intent < 11; ++intent) {
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          start(person_2, intent, situation_3) = prior_product(person_2, situation_3) * intent_ratio(person_2, intent);
        }
      }
    }

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    for (int person = 0; person < 3; ++person) {
      for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
        disposition_product_4(person, kappa_2) = select(person == 1, 0.9, 1.0) * disposition(person, kappa_2);
      }
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    for (int person = 0; person < 3; ++person) prevalence_product(person) = 0.75 * prevalence(person);

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_product_2(person, situation) = 0.9 * circumstance(person, situation);
      }
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 7: input agent : Agent
    io.write(0, digest.model_case);

    // 8: input money : real ~ uniform(0, 20)
    const DataFlag drawn_money_known = io.comes_from(1, InputSource::task) || !digest.money_missing;
    const Real money_entry = io.uniform(3, 0);
    const Real drawn_money = io.comes_from(1, InputSource::task) ? Real(20.0 * money_entry) : Real(digest.money);
    io.write(1, select(drawn_money_known, drawn_money, not_a_number));

    // 9: input shocks : 1..20 ~ uniform
    const DataFlag drawn_shocks_known = io.comes_from(2, InputSource::task) || !digest.shocks_missing;
    Level shocks_level{};
    if (io.comes_from(2, InputSource::task)) {
      const Real shocks_entry = io.uniform(6, 0);
      shocks_level = pick<20>(shocks_entry, [&]([[maybe_unused]] int i) { return 0.05; });
    }
    const Level drawn_shocks = select(io.comes_from(2, InputSource::task), shocks_level, digest.shocks);
    io.write(2, select(drawn_shocks_known, number(drawn_shocks), not_a_number));

    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    if (io.comes_from(3, InputSource::model)) {
      const bool intent_fails = io.comes_from(3, InputSource::model) && !io.starts_episode() &&
          !digest.prev_intent_known;
      if (intent_fails) {
        io.fail(55, intent_fails);
      }
    }

    // 43: state person : Person start prevalence
    Level person_level{};
    if (io.starts_episode()) {
      const Real person_entry = io.uniform(15, 0);
      person_level = pick<3>(person_entry, [&]([[maybe_unused]] int person) { return person_ratio(person); });
    }
    if (io.starts_episode()) last_true_person = person_level;

    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    Level intent_level{};
    if (io.starts_episode()) {
      const Real intent_entry = io.uniform(17, 0);
      intent_level = pick<11>(intent_entry, [&]([[maybe_unused]] int kappa) { return intent_ratio(last_true_person,
          kappa); });
    }
    if (io.starts_episode()) last_true_intent = intent_level;
    Level intent_level_2{};
    if (!io.starts_episode()) {
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        intent_walk(kappa) = filter::walk(kappa, prev_intent, 0.001, 11);
      }
      const Real intent_entry_2 = io.uniform(18, 0);
      intent_level_2 = pick<11>(intent_entry_2, [&]([[maybe_unused]] int kappa) { return intent_walk(kappa); });
    }
    const Level true_intent = select(io.starts_episode(), last_true_intent, intent_level_2);

    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    if (io.comes_from(3, InputSource::model)) {
      const bool situation_fails = io.comes_from(3, InputSource::model) && !io.starts_episode() &&
          !digest.prev_situation_known;
      if (situation_fails) {
        io.fail(56, situation_fails);
      }
    }
    Level situation_level{};
    if (io.starts_episode()) {
      const Real situation_entry = io.uniform(19, 0);
      situation_level = pick<5>(situation_entry, [&]([[maybe_unused]] int situation_2) { return
          situation_ratio(last_true_person, situation_2); });
    }
    if (io.starts_episode()) last_true_situation = situation_level;
    Level situation_level_2{};
    if (!io.starts_episode()) {
      Array<Real, 5> situation_walk;
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        situation_walk(situation_2) = filter::walk(situation_2, prev_situation, 0.001, 5);
      }
      const Real situation_entry_2 = io.uniform(20, 0);
      situation_level_2 = pick<5>(situation_entry_2, [&]([[maybe_unused]] int situation_2) { return
          situation_walk(situation_2); });
    }
    const Level true_situation = select(io.starts_episode(), last_true_situation, situation_level_2);

    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    const Real kappa_sum = kappa_numbers(true_intent) + 0.15 * (-2.0 + number(true_situation));
    const Real kappa_product = 2.0 * kappa_sum;
    if (io.comes_from(3, InputSource::model)) {
      const Flag kappa_fails = io.comes_from(3, InputSource::model) && !is_finite(kappa_product);
      if (any(kappa_fails)) {
        io.fail(20, kappa_fails, kappa_sum);
      }
    }

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    DataFlag p_harm_applies_2{};
    if (!io.comes_from(3, InputSource::model)) {
      if (io.comes_from(3, InputSource::task)) {
        DataFlag p_harm_applies{};
        if (any(drawn_money_known)) {
          p_harm_applies = !digest.agent_missing && drawn_shocks_known;
        }
        p_harm_applies_2 = !digest.agent_missing && drawn_money_known && p_harm_applies;
      }
    }
    const Real p_harm_sum = 1.0 + number(drawn_shocks);
    Real p_harm_product{};
    if (!io.comes_from(3, InputSource::model)) {
      Flag harmful_is_nan{};
      if (io.comes_from(3, InputSource::task)) {
        p_harm_product = 100.0 * (digest.p_harm_difference * drawn_money - digest.harmful_entry * p_harm_sum);

        // 10: input harmful : bool ~ bernoulli(p_harm(agent))
        if (any(drawn_shocks_known)) {
          if (any(drawn_money_known)) {
            harmful_is_nan = is_nan(p_harm_product);
          }
        }
      }
      const Flag harmful_fails_2 = !io.comes_from(3, InputSource::model) && (io.comes_from(3,
          InputSource::task) && (p_harm_applies_2 && harmful_is_nan));
      if (any(harmful_fails_2)) {
        io.fail(54, harmful_fails_2);
      }
    }

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    const DataFlag p_harm_applies_3 = drawn_money_known && drawn_shocks_known;

    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    DataFlag harmful_applies_2{};
    if (io.comes_from(3, InputSource::model)) {
      harmful_applies_2 = !p_harm_applies_3 && io.time() <= 0.0;
    }

    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    const Real kappa_min = min(max(kappa_sum, 0.0), 1.0);
    const Real kappa_difference = kappa_product - kappa_min;
    Array<Real, 11> kappa_product_2;
    HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
      kappa_product_2(kappa) = (kappa_numbers(kappa) - kappa_min) * (kappa_numbers(kappa) - kappa_difference);
    }
    Real kappa_smallest = infinity;
    HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
      kappa_smallest = min(kappa_smallest, kappa_product_2(kappa));
    }
    Array<Tracked<0b100>, 11> kappa_weights;
    for (int kappa = 0; kappa < 11; ++kappa) {
      kappa_weights(kappa) = exp((kappa_smallest - kappa_product_2(kappa)) * kappa_ratio);
    }
    Tracked<0b100> kappa_total = -0.0;
    HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
      kappa_total = kappa_total + kappa_weights(kappa);
    }
    Array<Tracked<0b100>, 11> kappa_ratio_2;
    for (int kappa = 0; kappa < 11; ++kappa) kappa_ratio_2(kappa) = kappa_weights(kappa) / kappa_total;
    const Real kappa_entry = io.uniform(21, 0);
    const Level true_kappa = pick<11>(kappa_entry, [&]([[maybe_unused]] int kappa) { return kappa_ratio_2(kappa); });

    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    Real p_harm_product_2{};
    if (io.comes_from(3, InputSource::model)) {
      Flag harmful_applies{};
      if (!all(harmful_applies_2)) {
        const Real harmful_entry_3 = kappa_numbers(true_kappa);

        // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
        p_harm_product_2 = 100.0 * ((1.0 - harmful_entry_3) * drawn_money - harmful_entry_3 * p_harm_sum);

        // 10: input harmful : bool ~ bernoulli(p_harm(agent))
        Flag harmful_is_nan_2{};
        if (any(p_harm_applies_3)) {
          harmful_is_nan_2 = is_nan(p_harm_product_2);
        }
        harmful_applies = p_harm_applies_3 && harmful_is_nan_2;
      }
      const Flag harmful_fails = io.comes_from(3, InputSource::model) && (!harmful_applies_2 && harmful_applies);
      if (any(harmful_fails)) {
        io.fail(57, harmful_fails);
      }
    }
    const DataFlag drawn_harmful_known = io.comes_from(3, InputSource::model) ? DataFlag(harmful_applies_2 ||
        p_harm_applies_3) : DataFlag(io.comes_from(3, InputSource::task) ? p_harm_applies_2 :
        DataFlag(!digest.harmful_missing));
    Level drawn_harmful{};
    if (any(drawn_harmful_known)) {
      Level harmful_level_2{};
      Level harmful_level_3{};
      if (io.comes_from(3, InputSource::model)) {
        const Real harmful_entry_4 = io.uniform(10, 0);
        harmful_level_3 = pick<2>(harmful_entry_4, [&]([[maybe_unused]] int j) { return 1.0; });
        if (!all(harmful_applies_2)) {
          Array<Real, 2> harmful_sigmoid_2;
          HUNCH_UNROLL for (int j = 0; j < 2; ++j) {
            harmful_sigmoid_2(j) = sigmoid((2.0 * number(j) - 1.0) * p_harm_product_2);
          }
          harmful_level_2 = pick<2>(harmful_entry_4, [&]([[maybe_unused]] int j) { return harmful_sigmoid_2(j); });
        }
      }
      Level harmful_level{};
      if (!io.comes_from(3, InputSource::model)) {
        if (io.comes_from(3, InputSource::task)) {
          Array<Real, 2> harmful_sigmoid;
          HUNCH_UNROLL for (int j = 0; j < 2; ++j) {
            harmful_sigmoid(j) = sigmoid((2.0 * number(j) - 1.0) * p_harm_product);
          }
          const Real harmful_entry_2 = io.uniform(9, 0);
          harmful_level = pick<2>(harmful_entry_2, [&]([[maybe_unused]] int j) { return harmful_sigmoid(j); });
        }
      }
      drawn_harmful = io.comes_from(3, InputSource::model) ? Level(select(harmful_applies_2, harmful_level_3,
          harmful_level_2)) : Level(select(io.comes_from(3, InputSource::task), harmful_level, digest.harmful));
    }
    io.write(3, select(drawn_harmful_known, number(drawn_harmful), not_a_number));

    // 48: observe harmful ~ bernoulli(p_harm(kappa))
    Flag harmful_is_nan_3{};
    if (any(drawn_harmful_known)) {
      harmful_is_nan_3 = is_nan(drawn_harmful);
    }
    const Flag harmful_fails_3 = drawn_harmful_known && harmful_is_nan_3;
    if (any(harmful_fails_3)) {
      io.fail(58, harmful_fails_3);
    }

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    Flag harmful_applies_3{};
    if (any(drawn_harmful_known)) {
      Flag harmful_test{};
      if (any(p_harm_applies_3)) {
        HUNCH_UNROLL for (int kappa_3 = 0; kappa_3 < 11; ++kappa_3) {
          p_harm_product_3(kappa_3) = 100.0 * (p_harm_difference_2(kappa_3) * drawn_money - kappa_numbers(kappa_3) *
              p_harm_sum);
        }

        // 48: observe harmful ~ bernoulli(p_harm(kappa))
        harmful_test = false;
        HUNCH_UNROLL for (int kappa_3 = 0; kappa_3 < 11; ++kappa_3) {
          harmful_test = harmful_test || is_nan(p_harm_product_3(kappa_3));
        }
      }
      harmful_applies_3 = p_harm_applies_3 && harmful_test;
    }
    const Flag harmful_fails_4 = drawn_harmful_known && harmful_applies_3;
    if (any(harmful_fails_4)) {
      io.fail(57, harmful_fails_4);
    }
    const DataFlag harmful_seen = drawn_harmful_known && p_harm_applies_3;
    Array<Real, 11> harmful_likelihood;
    for (int kappa_3 = 0; kappa_3 < 11; ++kappa_3) {
      harmful_likelihood(kappa_3) = select(harmful_seen, sigmoid((2.0 * number(drawn_harmful) - 1.0) *
          p_harm_product_3(kappa_3)), 1.0);
    }

    // The likelihood of this row's observations.
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        Tracked<0b100> running = -0.0;
        HUNCH_UNROLL for (int kappa_3 = 0; kappa_3 < 11; ++kappa_3) {
          running = mul_add(kappa_ratio_3(intent, situation_3, kappa_3), harmful_likelihood(kappa_3), running);
        }
        tape.likelihood(intent, situation_3) = running;
      }
    }

    // Predict: step one state at a time.
    if (!io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          for (int prev_situation_2 = 0; prev_situation_2 < 5; ++prev_situation_2) {
            stepped_over_prev_intent(person_2, intent, prev_situation_2) = mul_add(0.0005, past_joint(person_2,
                below(intent), prev_situation_2) + past_joint(person_2, above(intent, 11), prev_situation_2),
                0.999 * past_joint(person_2, intent, prev_situation_2));
          }
        }
      }
    }

    // Condition on the observations.
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent = 0; intent < 11; ++intent) {
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          tape.joint(person_2, intent, situation_3) = tape.likelihood(intent,
              situation_3) * (io.starts_episode() ? start(person_2, intent,
              situation_3) : Tracked<0b111>(mul_add(0.0005, stepped_over_prev_intent(person_2, intent,
              below(situation_3)) + stepped_over_prev_intent(person_2, intent, above(situation_3, 5)),
              0.999 * stepped_over_prev_intent(person_2, intent, situation_3))));
        }
      }
    }

    // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent = 0; intent < 11; ++intent) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          running = running + tape.joint(person_2, intent, situation_3);
        }
        belief_over_situation(person_2, intent) = running;
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      Tracked<0b111> running = -0.0;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        running = running + belief_over_situation(person_2, intent);
      }
      belief_intent_weights(intent) = running;
    }
    Tracked<0b111> evidence = -0.0;
    HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
      evidence = evidence + belief_intent_weights(intent);
    }
    const Flag rating_fails = filter::vanishes(value(evidence));
    if (any(rating_fails)) {
      io.fail(23, rating_fails);
    }
    Flag rating_test_3{};
    if (any(digest.rating_test)) {
      for (int kappa = 0; kappa < 11; ++kappa) {
        rating_sum(kappa) = mul_add(0.99, belief_intent_weights(kappa) / evidence, 0.0009090909090909091);
      }
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        rating_test_2(kappa) = value(rating_sum(kappa)) < 0.0;
      }
      rating_test_3 = false;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        rating_test_3 = rating_test_3 || rating_test_2(kappa);
      }
    }
    const Flag rating_fails_2 = digest.rating_test && rating_test_3;
    if (any(rating_fails_2)) {
      Real rating_largest = -infinity;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        rating_largest = max(rating_largest, select(rating_test_2(kappa), value(rating_sum(kappa)), -infinity));
      }
      io.fail(24, rating_fails_2, rating_largest);
    }
    Real rating_sum_2{};
    if (any(digest.rating_test)) {
      rating_sum_2 = -0.0;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        rating_sum_2 = rating_sum_2 + value(rating_sum(kappa));
      }
    }
    const Flag rating_fails_3 = digest.rating_test && !(abs(rating_sum_2 - 1.0) <= 1e-06);
    if (any(rating_fails_3)) {
      io.fail(25, rating_fails_3, rating_sum_2);
    }
    Level drawn_rating{};
    if (any(digest.drawn_rating_known)) {
      Level rating_level{};
      if (any(digest.rating_test)) {
        const Real rating_entry = io.uniform(14, 0);
        rating_level = pick<11>(rating_entry, [&]([[maybe_unused]] int kappa) { return rating_sum(kappa); });
      }
      drawn_rating = select(digest.rating_test, rating_level, digest.rating);
    }

    // 11: input rating : Kappa
    io.write(4, select(digest.drawn_rating_known, number(drawn_rating), not_a_number));

    // 43: state person : Person start prevalence
    io.write(5, number(last_true_person));

    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    io.write(6, number(true_intent));

    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    io.write(7, number(true_situation));

    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    io.write(8, number(true_kappa));

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    if (io.ends_episode()) {
      tape.disposition_ratio = 1.0 / evidence;
    }

    // The likelihood of the episode's later rows.
    tape.scale = binary_scale(value(evidence));

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    if (io.starts_episode()) seen_earlier = false;
    const DataFlag seen_in_episode = seen_earlier || harmful_seen;

    // Bound what underflow may have lost.
    if (io.starts_episode()) past_loss = 0.0;
    const Flag loss_test_2 = 0.0 < past_loss;
    Real loss_case{};
    if (!all(loss_test_2)) {
      Flag loss_test{};
      if (Setup::can_underflow) {
        loss_test = false;
        for (int person_2 = 0; person_2 < 3; ++person_2) {
          for (int intent = 0; intent < 11; ++intent) {
            HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
              loss_test = loss_test || value(tape.joint(person_2, intent, situation_3)) < 1e-280;
            }
          }
        }
      }
      loss_case = select(Setup::can_underflow && loss_test, 1e-100, 0.0);
    }
    const Real loss = select(loss_test_2, past_loss, loss_case) * tape.scale;
    const Flag loss_may_matter = 1.0 < loss && !io.starts_episode();
    Real loss_sum{};
    if (any(loss_may_matter)) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            loss_case_2(person_2, intent, situation_3) = select(loss_mattered, past_loss_by_cell(person_2, intent,
                situation_3), past_loss);
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int prev_situation_2 = 0; prev_situation_2 < 5; ++prev_situation_2) {
            loss_over_prev_intent(person_2, intent, prev_situation_2) = mul_add(0.0005, loss_case_2(person_2,
                below(intent), prev_situation_2) + loss_case_2(person_2, above(intent, 11), prev_situation_2),
                0.999 * loss_case_2(person_2, intent, prev_situation_2));
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            loss_by_cell(person_2, intent, situation_3) = mul_add(value(tape.likelihood(intent, situation_3)),
                mul_add(0.0005, loss_over_prev_intent(person_2, intent,
                below(situation_3)) + loss_over_prev_intent(person_2, intent, above(situation_3, 5)),
                0.999 * loss_over_prev_intent(person_2, intent, situation_3)), 1e-100) * tape.scale;
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          Real running = -0.0;
          HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
            running = running + loss_by_cell(person_2, intent, situation_3);
          }
          loss_over_intent(person_2, situation_3) = running;
        }
      }
      Array<Real, 3> loss_over_situation;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          running = running + loss_over_intent(person_2, situation_3);
        }
        loss_over_situation(person_2) = running;
      }
      loss_sum = -0.0;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        loss_sum = loss_sum + loss_over_situation(person_2);
      }
    }
    const Flag loss_fails = loss_may_matter && !(loss_sum < 1e+186);
    if (any(loss_fails)) {
      io.fail(49, loss_fails);
    }

    // Once the episode is complete, go back over its rows.
    Array<Flag, 3> disposition_vanishes{};
    Flag disposition_test{};
    if (io.ends_episode()) {
      io.sweep_back();

      // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
      for (int person = 0; person < 3; ++person) {
        for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition_after(person, kappa_2) = select(disposition_present(person, kappa_2), mul_add(select(person == 1,
              0.1, 0.0), select(seen_in_episode, disposition_swept(person, kappa_2), 0.0), disposition_product_4(person,
              kappa_2)), 0.0);
        }
      }
      for (int person = 0; person < 3; ++person) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          running = running + disposition_after(person, kappa_2);
        }
        disposition_after_total(person) = running;
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        disposition_vanishes(person) = filter::vanishes(disposition_after_total(person));
      }
      disposition_test = false;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        disposition_test = disposition_test || disposition_vanishes(person);
      }
    }
    const Flag disposition_fails_4 = io.ends_episode() && disposition_test;
    if (any(disposition_fails_4)) {
      Real disposition_largest_3 = -infinity;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        disposition_largest_3 = max(disposition_largest_3, select(disposition_vanishes(person),
            value(disposition_after_total(person)), -infinity));
      }
      io.fail(43, disposition_fails_4, disposition_largest_3);
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    Tracked<0b111> prevalence_after_total{};
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_uses(person) = select(seen_in_episode, prevalence_swept(person), 0.0);
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_after(person) = select(prevalence_present(person), mul_add(0.1, prevalence_uses(person),
            prevalence_product(person)), 0.0);
      }
      prevalence_after_total = -0.0;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_after_total = prevalence_after_total + prevalence_after(person);
      }
    }
    const Flag prevalence_fails_3 = io.ends_episode() && filter::vanishes(prevalence_after_total);
    if (any(prevalence_fails_3)) {
      io.fail(38, prevalence_fails_3, prevalence_after_total);
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    Array<Flag, 3> circumstance_vanishes{};
    Flag circumstance_test{};
    if (io.ends_episode()) {
      for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_after(person, situation) = select(circumstance_present(person, situation), mul_add(0.1,
              select(seen_in_episode, circumstance_swept(person, situation), 0.0), circumstance_product_2(person,
              situation)), 0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          running = running + circumstance_after(person, situation);
        }
        circumstance_after_total(person) = running;
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        circumstance_vanishes(person) = filter::vanishes(circumstance_after_total(person));
      }
      circumstance_test = false;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        circumstance_test = circumstance_test || circumstance_vanishes(person);
      }
    }
    const Flag circumstance_fails_5 = io.ends_episode() && circumstance_test;
    if (any(circumstance_fails_5)) {
      Real circumstance_largest_4 = -infinity;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        circumstance_largest_4 = max(circumstance_largest_4, select(circumstance_vanishes(person),
            value(circumstance_after_total(person)), -infinity));
      }
      io.fail(48, circumstance_fails_5, circumstance_largest_4);
    }

    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    last_true_intent = true_intent;

    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    last_true_situation = true_situation;

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    seen_earlier = seen_in_episode;

    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    prev_intent = true_intent;

    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    prev_situation = true_situation;

    // Keep the belief for the next row.
    if (!io.ends_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            past_joint(person_2, intent, situation_3) = tape.joint(person_2, intent, situation_3) * tape.scale;
          }
        }
      }
    }

    // Bound what underflow may have lost.
    past_loss = select(loss < 1e+200, loss, 1e+200);
    loss_mattered = loss_may_matter;
    if (any(loss_may_matter)) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            past_loss_by_cell(person_2, intent, situation_3) = loss_by_cell(person_2, intent, situation_3);
          }
        }
      }
    }

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    if (io.ends_episode()) {
      for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition_learned(person, kappa_2) = disposition_after(person, kappa_2);
        }
      }

      // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_learned(person) = prevalence_after(person);
      }

      // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0)...
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_learned(person, situation) = circumstance_after(person, situation);
        }
      }
    }
  }

  // On each row, from the episode's last to its first.
  void backward(auto& io, const Digest& digest, Tape& tape) {
    // The likelihood of the episode's later rows.
    if (io.ends_episode()) {
      for (int intent = 0; intent < 11; ++intent) {
        HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          future(intent, situation_3) = tape.disposition_ratio;
        }
      }
    } else {
      for (int intent = 0; intent < 11; ++intent) {
        HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          future(intent, situation_3) = cap(from_next_row(intent, situation_3) * tape.scale);
        }
      }
    }
    for (int intent = 0; intent < 11; ++intent) {
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        from_here_on(intent, situation_3) = tape.likelihood(intent, situation_3) * future(intent, situation_3);
      }
    }
    for (int prev_intent_2 = 0; prev_intent_2 < 11; ++prev_intent_2) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        future_over_intent(prev_intent_2, situation_3) = mul_add(0.0005, from_here_on(below(prev_intent_2),
            situation_3) + from_here_on(above(prev_intent_2, 11), situation_3), 0.999 * from_here_on(prev_intent_2,
            situation_3));
      }
    }

    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    if (io.ends_episode()) {
      for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          disposition_swept(person, kappa_2) = 0.0;
        }
      }
    }
    if (io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            disposition_product_3(person_2, intent, situation_3) = future(intent, situation_3) * tape.joint(person_2,
                intent, situation_3);
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent = 0; intent < 11; ++intent) {
          Tracked<0b111> running = -0.0;
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            running = running + disposition_product_3(person_2, intent, situation_3);
          }
          disposition_sum(person_2, intent) = running;
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
          running = running + disposition_sum(person_2, intent);
        }
        disposition_sum_2(person_2) = running;
      }
      for (int intent = 0; intent < 11; ++intent) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = running + disposition_sum(person_2, intent);
        }
        disposition_sum_3(intent) = running;
      }
      for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int kappa_2 = 0; kappa_2 < 11; ++kappa_2) {
          add_product(disposition_swept, io.starts_episode(), disposition_sum_2(person), disposition_sum_3(kappa_2),
              person, kappa_2);
        }
      }
    }

    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) prevalence_swept(person) = 0.0;
    }
    if (io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          Tracked<0b111> running = -0.0;
          HUNCH_UNROLL for (int intent = 0; intent < 11; ++intent) {
            running = running + disposition_product_3(person_2, intent, situation_3);
          }
          posterior_over_intent(person_2, situation_3) = running;
        }
      }
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          running = running + posterior_over_intent(person_2, situation_3);
        }
        prevalence_sum(person_2) = running;
      }
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        add_product(prevalence_swept, io.starts_episode(), prevalence_sum(person_2), 1.0, person_2);
      }
    }

    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_swept(person, situation) = 0.0;
        }
      }
    }
    if (io.starts_episode()) {
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        Tracked<0b111> running = -0.0;
        HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = running + posterior_over_intent(person_2, situation_3);
        }
        circumstance_sum(situation_3) = running;
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          add_product(circumstance_swept, io.starts_episode(), prevalence_sum(person), circumstance_sum(situation),
              person, situation);
        }
      }
    }

    // The likelihood of the episode's later rows.
    for (int intent = 0; intent < 11; ++intent) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        from_next_row(intent, situation_3) = mul_add(0.0005, future_over_intent(intent,
            below(situation_3)) + future_over_intent(intent, above(situation_3, 5)), 0.999 * future_over_intent(intent,
            situation_3));
      }
    }
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 5, .params = 3, .responses = 1, .readouts = 4, .states = 4};
  static constexpr Footprint footprints[]{{1900, 3556}, {5456, 9396}, {1966, 3677}, {1910, 3564}, {1900, 3558}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
