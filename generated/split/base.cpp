// The model base of split.hunch, as hunch generates it. Edit the model, not this file.
// A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,
// program.hpp explains the types, and runner.hpp has the loops over rows.
#include "runtime/kernel/drivers/entry.hpp"

namespace hunch::kernel {
namespace {

// Filters, learns, scores and reads out.
template <class Setup>
struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  static constexpr bool sweeps = wants(for_responses | for_readouts);

  static constexpr Array<double, 3> person_numbers{{0.0, 0.5, 1.0}};

  static constexpr Array<double, 5> intent_numbers{{0.0, 0.25, 0.5, 0.75, 1.0}};

  static constexpr Array<double, 11> behaviour_numbers{{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}};

  // Carried from row to row.
  Array<Real, 3> prevalence_learned;
  Array<Real, 3, 5> disposition_learned;
  Array<Real, 3, 5> circumstance_learned;
  Array<Real, 3, 5, 5> past_joint;
  Real past_mass;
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
  Real uncertainty_total;
  Const uncertainty_count;
  Array<Real, 5, 5> from_next_row;
  Array<Real, 3> prevalence_swept;
  DataFlag seen_earlier;
  Array<Real, 3, 5> disposition_swept;
  Array<Real, 3, 5> circumstance_swept;
  Real past_loss;
  Flag loss_mattered;
  Array<Real, 3, 5, 5> past_loss_by_cell;

  // Kept between stages, or too large for the stack.
  Array<Real, 3> prevalence_prior;
  Array<Flag, 3> prevalence_present;
  Array<Const, 3, 5> intents_difference_2;
  Array<Real, 3, 5> intents;
  Array<Flag, 3, 5> disposition_present;
  Const disposition_largest_2;
  bool disposition_fails_3;
  Array<Real, 3, 5> intent_ratio;
  Array<Const, 3, 5> pressures;
  Array<Real, 3, 5> situations;
  Array<Flag, 3, 5> circumstance_present;
  Const circumstance_largest_2;
  bool circumstance_fails_3;
  Const circumstance_largest_3;
  bool circumstance_fails_4;
  Real sd_obs;
  Array<Real, 5, 5, 11> behaviour_product_3;
  Array<Real, 5, 5, 11> behaviour_weights;
  Array<Real, 5, 5, 11> behaviour_ratio_2;
  Flag behaviour_test;
  Real behaviour_largest;
  Flag expected_behaviour_fails;
  Real sd_cue;
  Array<Const, 5, 5> cue_difference_2;
  Array<Real, 5, 5> cue_ratio_2;
  Flag cue_test;
  Const cue_largest;
  bool cue_test_2;
  Array<Real, 3, 5, 5> start;
  Array<Real, 3, 5, 5> stepped_over_prev_intent;
  Only<wants(for_readouts), Array<Real, 5>> start_2;
  Only<wants(for_readouts), Array<Real, 3, 5>> stepped_over_prev_situation;
  Only<wants(for_summaries | for_readouts), Array<Real, 5, 5>> start_3;
  Only<wants(for_summaries | for_readouts), Array<Real, 5, 5>> stepped_over_person_2;
  Only<wants(for_summaries | for_readouts), Array<Real, 5, 5>> stepped_over_prev_intent_2;
  Only<wants(for_summaries | for_readouts), Array<Real, 5, 11>> forecast_over_intent;
  Only<wants(for_readouts), Array<Real, 3>> learned_intent;
  Only<wants(for_readouts), Array<Real, 3>> learned_situation;
  Array<Real, 3, 5, 5> prevalence_product;
  Array<Real, 3, 5> posterior_over_intent;
  Array<Real, 3> prevalence_product_2;
  Array<Real, 3, 5> disposition_sum;
  Array<Real, 3, 5> disposition_uses;
  Array<Real, 3, 5> disposition_product;
  Array<Real, 3, 5> disposition_after;
  Array<Real, 3, 5> circumstance_uses;
  Array<Real, 3, 5> circumstance_product;
  Array<Real, 3, 5> circumstance_after;
  Array<Real, 3, 5, 5> loss_case_2;
  Array<Real, 3, 5, 5> loss_over_prev_intent;
  Array<Real, 3, 5, 5> loss_by_cell;
  Array<Real, 3, 5> loss_over_intent;
  Flag learning_rate_test_2;

  // What each row's data comes to.
  struct Digest {
    DataFlag behaviour_missing;
    DataLevel behaviour;
    DataFlag cue_missing;
    DataLevel cue;
    DataFlag anything_seen;
    Only<wants(for_summaries), bool> prev_predicted_known;
    Only<wants(for_summaries), DataFlag> prev_learning_rate_known;
    Only<wants(for_summaries), DataFlag> learning_rate_applies;
    DataFlag seen_in_episode;
    Only<wants(for_summaries), Data> learning_rate_entry_2;
  };

  // What each row leaves for the sweep.
  struct Tape {
    Array<Real, 5, 5> likelihood;
    Array<Real, 3, 5, 5> joint;
    Real prevalence_ratio;
    Real scale;
  };

  // Once.
  void set_constants(auto& io) {
    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    Array<Const, 3> intents_product;
    for (int person = 0; person < 3; ++person) intents_product(person) = 2.0 * person_numbers(person);
    Array<bool, 3> intents_is_finite;
    for (int person = 0; person < 3; ++person) {
      intents_is_finite(person) = is_finite(intents_product(person));
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || !intents_is_finite(person);
      disposition_fails_3 = running;
    }
    if (disposition_fails_3) {
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(intents_is_finite(person), -infinity, person_numbers(person)));
        }
        disposition_largest_2 = running;
      }
    }

    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    Array<Const, 3> intents_min;
    for (int person = 0; person < 3; ++person) {
      intents_min(person) = min(max(person_numbers(person), 0.0), 1.0);
    }
    Array<Const, 3> intents_difference;
    for (int person = 0; person < 3; ++person) {
      intents_difference(person) = intents_product(person) - intents_min(person);
    }
    Array<Const, 3, 5> intents_product_2;
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intents_product_2(person, intent_2) = (intent_numbers(intent_2) - intents_min(person)) *
            (intent_numbers(intent_2) - intents_difference(person));
      }
    }
    Array<Const, 3> intents_smallest;
    for (int person = 0; person < 3; ++person) {
      Const running = infinity;
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        running = min(running, intents_product_2(person, intent_2));
      }
      intents_smallest(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intents_difference_2(person, intent_2) = intents_smallest(person) - intents_product_2(person, intent_2);
      }
    }

    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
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

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || pressures_test_2(person);
      circumstance_fails_3 = running;
    }

    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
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

      // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(pressures_test_2(person), pressures_largest(person), -infinity));
        }
        circumstance_largest_2 = running;
      }
    }

    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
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

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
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

    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        pressures(person, situation) = pressures_sum(person, situation) / pressures_sum_2(person);
      }
    }

    // 43: observe cue ~ gaussian(situation, sd_cue)
    {
      bool running = false;
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        running = running || !is_finite(2.0 * (-2.0 + number(situation_2)));
      }
      cue_test_2 = running;
    }
    if (cue_test_2) {
      {
        Const running = -infinity;
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = max(running, select(is_finite(2.0 * (-2.0 + number(situation_2))), -infinity,
              -2.0 + number(situation_2)));
        }
        cue_largest = running;
      }
    }
    Array<Const, 5> cue_difference;
    for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
      cue_difference(situation_2) = 2.0 * (-2.0 + number(situation_2)) - min(max(-2.0 + number(situation_2), -2.0),
          2.0);
    }
    Array<Const, 5, 5> cue_product;
    for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        cue_product(situation_2, situation_3) = (-2.0 + number(situation_3) - min(max(-2.0 + number(situation_2), -2.0),
            2.0)) * (-2.0 + number(situation_3) - cue_difference(situation_2));
      }
    }
    Array<Const, 5> cue_smallest;
    for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
      Const running = infinity;
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        running = min(running, cue_product(situation_2, situation_3));
      }
      cue_smallest(situation_2) = running;
    }
    for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        cue_difference_2(situation_2, situation_3) = cue_smallest(situation_2) - cue_product(situation_2, situation_3);
      }
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 11: param psi_split in [0, 1] = 0.25
    const Real psi_split = io.param(0);

    // 12: param psi_bad in [0, 1] = 0.5
    const Real psi_bad = io.param(1);

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    prevalence_prior(0) = psi_split * psi_bad;
    prevalence_prior(1) = 1.0 - psi_split;
    prevalence_prior(2) = psi_split * (1.0 - psi_bad);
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
            prevalence_prior(person)));
      }
      io.fail(0, prevalence_fails, prevalence_largest);
    }
    Real prevalence_prior_total = -0.0;
    for (int person = 0; person < 3; ++person) {
      prevalence_prior_total = prevalence_prior_total + prevalence_prior(person);
    }
    const Flag prevalence_fails_2 = filter::vanishes(prevalence_prior_total);
    if (any(prevalence_fails_2)) {
      io.fail(1, prevalence_fails_2);
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    if (disposition_fails_3) {
      io.fail(4, disposition_fails_3, disposition_largest_2);
    }

    // 15: param sd_int in [0.05, 0.5] = 0.2
    const Real sd_int = io.param(4);

    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    Array<Real, 3> intents_case;
    for (int person = 0; person < 3; ++person) intents_case(person) = select(person == 1, sd_int, 0.1);
    Array<Flag, 3> intents_test;
    for (int person = 0; person < 3; ++person) intents_test(person) = 0.0 <= intents_case(person);

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    Flag disposition_fails_4 = false;
    for (int person = 0; person < 3; ++person) {
      disposition_fails_4 = disposition_fails_4 || !intents_test(person);
    }
    if (any(disposition_fails_4)) {
      Real disposition_largest_3 = -infinity;
      for (int person = 0; person < 3; ++person) {
        disposition_largest_3 = max(disposition_largest_3, select(intents_test(person), -infinity,
            intents_case(person)));
      }
      io.fail(5, disposition_fails_4, disposition_largest_3);
    }

    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    Array<Real, 3> intents_ratio;
    for (int person = 0; person < 3; ++person) {
      intents_ratio(person) = 0.5 / square(select(intents_case(person) < 1e-100, 1e-100, intents_case(person)));
    }
    Array<Real, 3, 5> intents_weights;
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intents_weights(person, intent_2) = exp(intents_difference_2(person, intent_2) * intents_ratio(person));
      }
    }
    Array<Real, 3> intents_total;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        running = running + intents_weights(person, intent_2);
      }
      intents_total(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intents(person, intent_2) = intents_weights(person, intent_2) / intents_total(person);
      }
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    Array<Flag, 3, 5> disposition_applies;
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        disposition_applies(person, intent_2) = 0.0 <= intents(person, intent_2) && intents(person,
            intent_2) < infinity;
      }
    }
    Flag disposition_fails = false;
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        disposition_fails = disposition_fails || !disposition_applies(person, intent_2);
      }
    }
    if (any(disposition_fails)) {
      Real disposition_largest = -infinity;
      for (int person = 0; person < 3; ++person) {
        for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_largest = max(disposition_largest, select(disposition_applies(person, intent_2), -infinity,
              intents(person, intent_2)));
        }
      }
      io.fail(6, disposition_fails, disposition_largest);
    }
    Array<Real, 3> intents_total_2;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) running = running + intents(person, intent_2);
      intents_total_2(person) = running;
    }
    Flag disposition_fails_2 = false;
    for (int person = 0; person < 3; ++person) {
      disposition_fails_2 = disposition_fails_2 || filter::vanishes(intents_total_2(person));
    }
    if (any(disposition_fails_2)) {
      io.fail(7, disposition_fails_2);
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    if (circumstance_fails_3) {
      io.fail(12, circumstance_fails_3, circumstance_largest_2);
    }
    if (circumstance_fails_4) {
      io.fail(13, circumstance_fails_4, circumstance_largest_3);
    }

    // 13: param psi_ext in [0, 1] = 0.6
    const Real psi_ext = io.param(2);

    // 26: let situations(p: Person) : real[Situation] = psi_ext * pressures(p) + (1 - psi_ext) * point(0)
    const Real situations_difference = 1.0 - psi_ext;
    Array<Real, 5> situations_product;
    for (int situation = 0; situation < 5; ++situation) {
      situations_product(situation) = situations_difference * select(situation == 2, 1.0, 0.0);
    }
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        situations(person, situation) = mul_add(psi_ext, pressures(person, situation), situations_product(situation));
      }
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    Array<Flag, 3, 5> circumstance_applies;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_applies(person, situation) = 0.0 <= situations(person, situation) && situations(person,
            situation) < infinity;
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
              situations(person, situation)));
        }
      }
      io.fail(14, circumstance_fails, circumstance_largest);
    }
    Array<Real, 3> situations_total;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
      for (int situation = 0; situation < 5; ++situation) {
        running = running + situations(person, situation);
      }
      situations_total(person) = running;
    }
    Flag circumstance_fails_2 = false;
    for (int person = 0; person < 3; ++person) {
      circumstance_fails_2 = circumstance_fails_2 || filter::vanishes(situations_total(person));
    }
    if (any(circumstance_fails_2)) {
      io.fail(15, circumstance_fails_2);
    }

    // 17: param fav in [0, 0.5] = 0.15
    const Real fav = io.param(6);

    // 18: param unfav in [0, 0.5] = 0.15
    const Real unfav = io.param(7);

    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    Array<Real, 5> behaviour_product;
    for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
      behaviour_product(situation_2) = (-2.0 + number(situation_2)) * select(0.0 < -2.0 + number(situation_2), fav,
          unfav);
    }
    Array<Real, 5, 5> behaviour_sum;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        behaviour_sum(intent_3, situation_2) = intent_numbers(intent_3) + behaviour_product(situation_2);
      }
    }
    Array<Real, 5, 5> behaviour_product_2;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        behaviour_product_2(intent_3, situation_2) = 2.0 * behaviour_sum(intent_3, situation_2);
      }
    }
    Array<Flag, 5, 5> behaviour_is_finite;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        behaviour_is_finite(intent_3, situation_2) = is_finite(behaviour_product_2(intent_3, situation_2));
      }
    }
    {
      Flag running = false;
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = running || !behaviour_is_finite(intent_3, situation_2);
        }
      }
      expected_behaviour_fails = running;
    }
    if (any(expected_behaviour_fails)) {
      {
        Real running = -infinity;
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            running = max(running, select(behaviour_is_finite(intent_3, situation_2), -infinity, behaviour_sum(intent_3,
                situation_2)));
          }
        }
        behaviour_largest = running;
      }
    }

    // 14: param sd_obs in [0.05, 0.5] = 0.15
    sd_obs = io.param(3);

    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    behaviour_test = 0.0 <= sd_obs;

    // 16: param sd_cue in [0.1, 100] = 30
    sd_cue = io.param(5);

    // 43: observe cue ~ gaussian(situation, sd_cue)
    cue_test = 0.0 <= sd_cue;
    const Real cue_ratio = 0.5 / square(select(sd_cue < 1e-100, 1e-100, sd_cue));
    Array<Real, 5, 5> cue_weights;
    for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        cue_weights(situation_2, situation_3) = exp(cue_difference_2(situation_2, situation_3) * cue_ratio);
      }
    }
    Array<Real, 5> cue_total;
    for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
      Real running = -0.0;
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        running = running + cue_weights(situation_2, situation_3);
      }
      cue_total(situation_2) = running;
    }
    for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        cue_ratio_2(situation_2, situation_3) = cue_weights(situation_2, situation_3) / cue_total(situation_2);
      }
    }

    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    Array<Real, 5, 5> behaviour_min;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        behaviour_min(intent_3, situation_2) = min(max(behaviour_sum(intent_3, situation_2), 0.0), 1.0);
      }
    }
    Array<Real, 5, 5> behaviour_difference;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        behaviour_difference(intent_3, situation_2) = behaviour_product_2(intent_3,
            situation_2) - behaviour_min(intent_3, situation_2);
      }
    }
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_product_3(intent_3, situation_2, behaviour_2) = (behaviour_numbers(behaviour_2) -
              behaviour_min(intent_3, situation_2)) * (behaviour_numbers(behaviour_2) - behaviour_difference(intent_3,
              situation_2));
        }
      }
    }
    Array<Real, 5, 5> behaviour_smallest;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        Real running = infinity;
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          running = min(running, behaviour_product_3(intent_3, situation_2, behaviour_2));
        }
        behaviour_smallest(intent_3, situation_2) = running;
      }
    }
    const Real behaviour_ratio = 0.5 / square(select(sd_obs < 1e-100, 1e-100, sd_obs));
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_weights(intent_3, situation_2, behaviour_2) = exp((behaviour_smallest(intent_3,
              situation_2) - behaviour_product_3(intent_3, situation_2, behaviour_2)) * behaviour_ratio);
        }
      }
    }
    Array<Real, 5, 5> behaviour_total;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        Real running = -0.0;
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          running = running + behaviour_weights(intent_3, situation_2, behaviour_2);
        }
        behaviour_total(intent_3, situation_2) = running;
      }
    }
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_ratio_2(intent_3, situation_2, behaviour_2) = behaviour_weights(intent_3, situation_2,
              behaviour_2) / behaviour_total(intent_3, situation_2);
        }
      }
    }

    // 49: readout expected_behaviour = mean(forecast(behaviour))
    if constexpr (wants(for_readouts)) {
      if (any(expected_behaviour_fails)) {
        io.fail(20, expected_behaviour_fails, behaviour_largest);
      }
      if (!all(behaviour_test)) {
        io.fail(21, !behaviour_test, sd_obs);
      }
    }

    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    if constexpr (wants(for_summaries)) {
      if (any(expected_behaviour_fails)) {
        io.fail(20, expected_behaviour_fails, behaviour_largest);
      }
      if (!all(behaviour_test)) {
        io.fail(21, !behaviour_test, sd_obs);
      }
      learning_rate_test_2 = expected_behaviour_fails || !behaviour_test;
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    for (int person = 0; person < 3; ++person) {
      prevalence_present(person) = 0.0 < prevalence_prior(person);
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        disposition_present(person, intent_2) = 0.0 < intents(person, intent_2);
      }
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_present(person, situation) = 0.0 < situations(person, situation);
      }
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 8: input behaviour : Behaviour
    const Data behaviour_cell = io.cell(0);
    digest.behaviour_missing = is_nan(behaviour_cell);

    // 9: input cue : Situation
    const Data cue_cell = io.cell(1);
    digest.cue_missing = is_nan(cue_cell);

    // 43: observe cue ~ gaussian(situation, sd_cue)
    if (cue_test_2) {
      const DataFlag cue_fails = !digest.cue_missing && cue_test_2;
      if (any(cue_fails)) {
        io.fail(22, cue_fails, cue_largest);
      }
    }

    // 9: input cue : Situation
    digest.cue = as_level(cue_cell);

    // 8: input behaviour : Behaviour
    digest.behaviour = as_level(behaviour_cell);
    digest.anything_seen = !digest.behaviour_missing || !digest.cue_missing;

    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    if constexpr (wants(for_summaries)) {
      if (io.starts_sequence()) prev_predicted_known = false;
      digest.prev_predicted_known = prev_predicted_known;
      if (io.starts_sequence()) prev_learning_rate_known = false;
      digest.prev_learning_rate_known = prev_learning_rate_known;
      digest.learning_rate_applies = prev_predicted_known && prev_learning_rate_known;
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    if (io.starts_episode()) seen_earlier = false;
    digest.seen_in_episode = seen_earlier || digest.anything_seen;

    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    if constexpr (wants(for_summaries)) {
      digest.learning_rate_entry_2 = behaviour_numbers(digest.behaviour);
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    seen_earlier = digest.seen_in_episode;

    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    if constexpr (wants(for_summaries)) {
      prev_predicted_known = true;
      prev_learning_rate_known = !digest.behaviour_missing;
    }
  }

  // Before each episode.
  void begin_episode(auto& io) {
    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    Array<Real, 3> prevalence;
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) prevalence(person) = prevalence_prior(person);
    } else {
      for (int person = 0; person < 3; ++person) prevalence(person) = prevalence_learned(person);
    }

    // 38: state person : Person start prevalence
    Real prevalence_total = -0.0;
    for (int person = 0; person < 3; ++person) prevalence_total = prevalence_total + prevalence(person);
    Array<Real, 3> person_ratio;
    for (int person = 0; person < 3; ++person) {
      person_ratio(person) = prevalence(person) / prevalence_total;
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    Array<Real, 3, 5> disposition;
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) {
        for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition(person, intent_2) = intents(person, intent_2);
        }
      }
    } else {
      for (int person = 0; person < 3; ++person) {
        for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition(person, intent_2) = disposition_learned(person, intent_2);
        }
      }
    }

    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    Array<Real, 3> disposition_total;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) running = running + disposition(person, intent_2);
      disposition_total(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intent_ratio(person, intent_2) = disposition(person, intent_2) / disposition_total(person);
      }
    }

    // Predict: step one state at a time.
    Array<Real, 3, 5> prior_product;
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        prior_product(person_2, intent_3) = person_ratio(person_2) * intent_ratio(person_2, intent_3);
      }
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    Array<Real, 3, 5> circumstance;
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance(person, situation) = situations(person, situation);
        }
      }
    } else {
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance(person, situation) = circumstance_learned(person, situation);
        }
      }
    }

    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    Array<Real, 3> circumstance_total;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
      for (int situation = 0; situation < 5; ++situation) {
        running = running + circumstance(person, situation);
      }
      circumstance_total(person) = running;
    }
    Array<Real, 3, 5> situation_ratio;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        situation_ratio(person, situation) = circumstance(person, situation) / circumstance_total(person);
      }
    }

    // Predict: step one state at a time.
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          start(person_2, intent_3, situation_2) = prior_product(person_2, intent_3) * situation_ratio(person_2,
              situation_2);
        }
      }
    }
    if constexpr (wants(for_readouts)) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        Real running = -0.0;
        for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = running + prior_product(person_2, intent_3);
        }
        start_2(intent_3) = running;
      }
    }
    if constexpr (wants(for_summaries | for_readouts)) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          Real running = -0.0;
          for (int person_2 = 0; person_2 < 3; ++person_2) {
            running = running + start(person_2, intent_3, situation_2);
          }
          start_3(intent_3, situation_2) = running;
        }
      }
    }

    // 51: readout learned_intent = [mean(disposition(p)) for p in Person]
    if constexpr (wants(for_readouts)) {
      Array<Real, 3> learned_intent_sum;
      for (int person = 0; person < 3; ++person) {
        Real running = -0.0;
        for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          running = mul_add(disposition(person, intent_2), intent_numbers(intent_2), running);
        }
        learned_intent_sum(person) = running;
      }
      for (int person = 0; person < 3; ++person) {
        learned_intent(person) = learned_intent_sum(person) / disposition_total(person);
      }
      Flag learned_intent_fails = false;
      for (int person = 0; person < 3; ++person) {
        learned_intent_fails = learned_intent_fails || is_nan(learned_intent(person));
      }
      if (any(learned_intent_fails)) {
        io.fail(31, learned_intent_fails);
      }

      // 52: readout learned_situation = [mean(circumstance(p)) for p in Person]
      Array<Real, 3> learned_situation_sum;
      for (int person = 0; person < 3; ++person) {
        Real running = -0.0;
        for (int situation = 0; situation < 5; ++situation) {
          running = mul_add(circumstance(person, situation), -2.0 + number(situation), running);
        }
        learned_situation_sum(person) = running;
      }
      for (int person = 0; person < 3; ++person) {
        learned_situation(person) = learned_situation_sum(person) / circumstance_total(person);
      }
      Flag learned_situation_fails = false;
      for (int person = 0; person < 3; ++person) {
        learned_situation_fails = learned_situation_fails || is_nan(learned_situation(person));
      }
      if (any(learned_situation_fails)) {
        io.fail(32, learned_situation_fails);
      }

      // 53: readout good_disposition = disposition(good)
      Flag good_disposition_fails = false;
      for (int intent = 0; intent < 5; ++intent) {
        good_disposition_fails = good_disposition_fails || is_nan(intent_ratio(2, intent));
      }
      if (any(good_disposition_fails)) {
        io.fail(33, good_disposition_fails);
      }
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    for (int person = 0; person < 3; ++person) prevalence_product_2(person) = 0.75 * prevalence(person);

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        disposition_product(person, intent_2) = select(person == 1, 0.9, 1.0) * disposition(person, intent_2);
      }
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_product(person, situation) = 0.9 * circumstance(person, situation);
      }
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    if (any(expected_behaviour_fails)) {
      const Flag behaviour_fails = !digest.behaviour_missing && expected_behaviour_fails;
      if (any(behaviour_fails)) {
        io.fail(20, behaviour_fails, behaviour_largest);
      }
    }
    if (!all(behaviour_test)) {
      const Flag behaviour_fails_2 = !digest.behaviour_missing && !behaviour_test;
      if (any(behaviour_fails_2)) {
        io.fail(21, behaviour_fails_2, sd_obs);
      }
    }

    // 43: observe cue ~ gaussian(situation, sd_cue)
    if (!all(cue_test)) {
      const Flag cue_fails_2 = !digest.cue_missing && !cue_test;
      if (any(cue_fails_2)) {
        io.fail(23, cue_fails_2, sd_cue);
      }
    }
    Array<Real, 5> cue_likelihood;
    HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
      cue_likelihood(situation_2) = select(digest.cue_missing, 1.0, cue_ratio_2(situation_2, digest.cue));
    }

    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    Array<Real, 5, 5> behaviour_likelihood;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        behaviour_likelihood(intent_3, situation_2) = select(digest.behaviour_missing, 1.0, behaviour_ratio_2(intent_3,
            situation_2, digest.behaviour));
      }
    }

    // The likelihood of this row's observations.
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        tape.likelihood(intent_3, situation_2) = cue_likelihood(situation_2) * behaviour_likelihood(intent_3,
            situation_2);
      }
    }

    // Predict: step one state at a time.
    if (!io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int prev_situation = 0; prev_situation < 5; ++prev_situation) {
            stepped_over_prev_intent(person_2, intent_3, prev_situation) = mul_add(0.0005, past_joint(person_2,
                below(intent_3), prev_situation) + past_joint(person_2, above(intent_3, 5), prev_situation),
                0.999 * past_joint(person_2, intent_3, prev_situation));
          }
        }
      }
    }

    // Condition on the observations.
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          tape.joint(person_2, intent_3, situation_2) = tape.likelihood(intent_3,
              situation_2) * (io.starts_episode() ? start(person_2, intent_3, situation_2) : Real(mul_add(0.0005,
              stepped_over_prev_intent(person_2, intent_3, below(situation_2)) + stepped_over_prev_intent(person_2,
              intent_3, above(situation_2, 5)), 0.999 * stepped_over_prev_intent(person_2, intent_3, situation_2))));
        }
      }
    }
    Array<Real, 3, 5> joint_over_intent;
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          running = running + tape.joint(person_2, intent_3, situation_2);
        }
        joint_over_intent(person_2, situation_2) = running;
      }
    }
    Array<Real, 3> joint_over_situation;
    HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
      Real running = -0.0;
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        running = running + joint_over_intent(person_2, situation_2);
      }
      joint_over_situation(person_2) = running;
    }
    Real evidence = -0.0;
    HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
      evidence = evidence + joint_over_situation(person_2);
    }
    const Flag evidence_fails = filter::vanishes(evidence);
    if (any(evidence_fails)) {
      io.fail(24, evidence_fails);
    }

    // 45: readout p_person = belief(person)
    Array<Real, 3> belief_person{};
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        belief_person(person_2) = joint_over_situation(person_2) / evidence;
      }
      Flag p_person_fails = false;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        p_person_fails = p_person_fails || is_nan(belief_person(person));
      }
      if (any(p_person_fails)) {
        io.fail(25, p_person_fails);
      }
    }

    // 46: readout p_intent = belief(intent)
    Array<Real, 5> belief_intent{};
    if constexpr (wants(for_summaries | for_readouts)) {
      Array<Real, 3, 5> belief_over_situation;
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          Real running = -0.0;
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            running = running + tape.joint(person_2, intent_3, situation_2);
          }
          belief_over_situation(person_2, intent_3) = running;
        }
      }
      Array<Real, 5> belief_intent_weights;
      HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        Real running = -0.0;
        HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = running + belief_over_situation(person_2, intent_3);
        }
        belief_intent_weights(intent_3) = running;
      }
      Real belief_intent_total = -0.0;
      HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        belief_intent_total = belief_intent_total + belief_intent_weights(intent_3);
      }
      HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        belief_intent(intent_3) = belief_intent_weights(intent_3) / belief_intent_total;
      }
    }
    Array<Real, 5> belief_situation{};
    Real expected_intent{};
    if constexpr (wants(for_readouts)) {
      Flag p_intent_fails = false;
      HUNCH_UNROLL for (int intent = 0; intent < 5; ++intent) {
        p_intent_fails = p_intent_fails || is_nan(belief_intent(intent));
      }
      if (any(p_intent_fails)) {
        io.fail(26, p_intent_fails);
      }

      // 47: readout p_situation = belief(situation)
      Array<Real, 5> belief_situation_weights;
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = running + joint_over_intent(person_2, situation_2);
        }
        belief_situation_weights(situation_2) = running;
      }
      Real belief_situation_total = -0.0;
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        belief_situation_total = belief_situation_total + belief_situation_weights(situation_2);
      }
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        belief_situation(situation_2) = belief_situation_weights(situation_2) / belief_situation_total;
      }
      Flag p_situation_fails = false;
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        p_situation_fails = p_situation_fails || is_nan(belief_situation(situation_3));
      }
      if (any(p_situation_fails)) {
        io.fail(27, p_situation_fails);
      }

      // Predict: step one state at a time.
      Array<Real, 5> stepped_over_person{};
      if (!io.starts_episode()) {
        for (int person_2 = 0; person_2 < 3; ++person_2) {
          for (int prev_intent = 0; prev_intent < 5; ++prev_intent) {
            Real running = -0.0;
            HUNCH_UNROLL for (int prev_situation = 0; prev_situation < 5; ++prev_situation) {
              running = running + past_joint(person_2, prev_intent, prev_situation);
            }
            stepped_over_prev_situation(person_2, prev_intent) = running;
          }
        }
        HUNCH_UNROLL for (int prev_intent = 0; prev_intent < 5; ++prev_intent) {
          Real running = -0.0;
          HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
            running = running + stepped_over_prev_situation(person_2, prev_intent);
          }
          stepped_over_person(prev_intent) = running;
        }
      }
      Array<Real, 5> prior;
      if (io.starts_episode()) {
        HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) prior(intent_3) = start_2(intent_3);
      } else {
        HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          prior(intent_3) = mul_add(0.0005, stepped_over_person(below(intent_3)) + stepped_over_person(above(intent_3,
              5)), 0.999 * stepped_over_person(intent_3));
        }
      }

      // 48: readout expected_intent = mean(forecast(intent))
      Real expected_intent_sum = -0.0;
      HUNCH_UNROLL for (int intent = 0; intent < 5; ++intent) {
        expected_intent_sum = mul_add(prior(intent), intent_numbers(intent), expected_intent_sum);
      }
      Real forecast_intent_total = -0.0;
      HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        forecast_intent_total = forecast_intent_total + prior(intent_3);
      }
      expected_intent = expected_intent_sum / forecast_intent_total;
      const Flag expected_intent_fails = is_nan(expected_intent);
      if (any(expected_intent_fails)) {
        io.fail(28, expected_intent_fails);
      }
    }

    // Predict: step one state at a time.
    Array<Real, 11> forecast_behaviour{};
    if constexpr (wants(for_summaries | for_readouts)) {
      if (!io.starts_episode()) {
        for (int prev_intent = 0; prev_intent < 5; ++prev_intent) {
          HUNCH_UNROLL for (int prev_situation = 0; prev_situation < 5; ++prev_situation) {
            Real running = -0.0;
            HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
              running = running + past_joint(person_2, prev_intent, prev_situation);
            }
            stepped_over_person_2(prev_intent, prev_situation) = running;
          }
        }
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int prev_situation = 0; prev_situation < 5; ++prev_situation) {
            stepped_over_prev_intent_2(intent_3, prev_situation) = mul_add(0.0005,
                stepped_over_person_2(below(intent_3), prev_situation) + stepped_over_person_2(above(intent_3, 5),
                prev_situation), 0.999 * stepped_over_person_2(intent_3, prev_situation));
          }
        }
      }
      Array<Real, 5, 5> prior_2;
      if (io.starts_episode()) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            prior_2(intent_3, situation_2) = start_3(intent_3, situation_2);
          }
        }
      } else {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            prior_2(intent_3, situation_2) = mul_add(0.0005, stepped_over_prev_intent_2(intent_3,
                below(situation_2)) + stepped_over_prev_intent_2(intent_3, above(situation_2, 5)),
                0.999 * stepped_over_prev_intent_2(intent_3, situation_2));
          }
        }
      }

      // 49: readout expected_behaviour = mean(forecast(behaviour))
      Array<Real, 5> expected_behaviour_sum;
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        Real running = -0.0;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = running + prior_2(intent_3, situation_2);
        }
        expected_behaviour_sum(intent_3) = running;
      }
      Real forecast_intent_situation_total = -0.0;
      HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        forecast_intent_situation_total = forecast_intent_situation_total + expected_behaviour_sum(intent_3);
      }
      Array<Real, 5, 5> forecast_intent_situation;
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          forecast_intent_situation(intent_3, situation_2) = prior_2(intent_3,
              situation_2) / forecast_intent_situation_total;
        }
      }
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          Real running = -0.0;
          HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
            running = mul_add(behaviour_ratio_2(intent_3, situation_2, behaviour_2), forecast_intent_situation(intent_3,
                situation_2), running);
          }
          forecast_over_intent(situation_2, behaviour_2) = running;
        }
      }
      for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = running + forecast_over_intent(situation_2, behaviour_2);
        }
        forecast_behaviour(behaviour_2) = running;
      }
    }
    Real expected_behaviour{};
    Real surprise{};
    if constexpr (wants(for_readouts)) {
      expected_behaviour = -0.0;
      HUNCH_UNROLL for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
        expected_behaviour = mul_add(forecast_behaviour(behaviour_2), behaviour_numbers(behaviour_2),
            expected_behaviour);
      }
      const Flag expected_behaviour_fails_2 = is_nan(expected_behaviour);
      if (any(expected_behaviour_fails_2)) {
        io.fail(29, expected_behaviour_fails_2);
      }

      // 50: readout surprise = predictive_surprise()
      if (io.starts_episode()) past_mass = 1.0;
      Flag surprise_is_nan{};
      if (any(digest.anything_seen)) {
        surprise = 0.0 - log(evidence / past_mass);
        surprise_is_nan = is_nan(surprise);
      }
      const Flag surprise_fails = digest.anything_seen && surprise_is_nan;
      if (any(surprise_fails)) {
        io.fail(30, surprise_fails);
      }
    }

    // 56: let predicted = argmax(forecast(behaviour))
    Level predicted{};
    Flag learning_rate_fails{};
    Real learning_rate_entry{};
    Real learning_rate_difference{};
    Data learning_rate_sum{};
    Real learning_rate_difference_2{};
    Real learning_rate_sum_2{};
    Real learning_rate_sum_3{};
    Real learning_rate_case{};
    Real uncertainty_difference{};
    if constexpr (wants(for_summaries)) {
      learning_rate_fails = false;
      HUNCH_UNROLL for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
        learning_rate_fails = learning_rate_fails || is_nan(forecast_behaviour(behaviour_2));
      }

      // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
      if (any(learning_rate_fails)) {
        io.fail(34, learning_rate_fails);
      }
      if (io.starts_sequence()) prev_predicted_failed = false;
      const Flag learning_rate_fails_2 = digest.prev_predicted_known && prev_predicted_failed;
      if (any(learning_rate_fails_2)) {
        io.fail(35, learning_rate_fails_2);
      }
      const Flag learning_rate_fails_3 = digest.prev_learning_rate_known && is_nan(prev_learning_rate);
      if (any(learning_rate_fails_3)) {
        io.fail(36, learning_rate_fails_3);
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

      // 56: let predicted = argmax(forecast(behaviour))
      Real predicted_largest = -infinity;
      HUNCH_UNROLL for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
        predicted_largest = max(predicted_largest, forecast_behaviour(behaviour_2));
      }
      const Real predicted_case = select(is_finite(predicted_largest),
          predicted_largest - 1e-12 * abs(predicted_largest), predicted_largest);
      predicted = 0;
      HUNCH_UNROLL for (int behaviour_2 = 10; behaviour_2 >= 0; --behaviour_2) {
        predicted = select(predicted_case <= forecast_behaviour(behaviour_2), behaviour_2, predicted);
      }

      // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
      learning_rate_entry = behaviour_numbers(predicted);
      learning_rate_difference = learning_rate_entry - behaviour_numbers(prev_predicted);
      if (io.starts_subject()) learning_rate_mean_y = 0.0;
      learning_rate_sum_3 = learning_rate_mean_y + (learning_rate_difference - learning_rate_mean_y) /
          learning_rate_sum;

      // 58: summary uncertainty = average(entropy(belief(intent)))
      Real uncertainty_sum = -0.0;
      for (int intent = 0; intent < 5; ++intent) {
        uncertainty_sum = uncertainty_sum + xlogy(belief_intent(intent), belief_intent(intent));
      }
      uncertainty_difference = 0.0 - uncertainty_sum;
      const Flag uncertainty_fails = is_nan(uncertainty_difference);
      if (any(uncertainty_fails)) {
        io.fail(38, uncertainty_fails);
      }
      if (io.starts_subject()) uncertainty_total = 0.0;
      if (io.starts_subject()) uncertainty_count = 0.0;
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    if (io.ends_episode()) {
      tape.prevalence_ratio = 1.0 / evidence;
    }

    // The likelihood of the episode's later rows.
    tape.scale = binary_scale(evidence);

    // Bound what underflow may have lost.
    if (io.starts_episode()) past_loss = 0.0;
    const Flag loss_test_2 = 0.0 < past_loss;
    Real loss_case{};
    if (!all(loss_test_2)) {
      Flag loss_test{};
      if (Setup::can_underflow) {
        loss_test = false;
        for (int person_2 = 0; person_2 < 3; ++person_2) {
          for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
            HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
              loss_test = loss_test || tape.joint(person_2, intent_3, situation_2) < 1e-280;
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
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            loss_case_2(person_2, intent_3, situation_2) = select(loss_mattered, past_loss_by_cell(person_2, intent_3,
                situation_2), past_loss);
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int prev_situation = 0; prev_situation < 5; ++prev_situation) {
            loss_over_prev_intent(person_2, intent_3, prev_situation) = mul_add(0.0005, loss_case_2(person_2,
                below(intent_3), prev_situation) + loss_case_2(person_2, above(intent_3, 5), prev_situation),
                0.999 * loss_case_2(person_2, intent_3, prev_situation));
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            loss_by_cell(person_2, intent_3, situation_2) = mul_add(tape.likelihood(intent_3, situation_2),
                mul_add(0.0005, loss_over_prev_intent(person_2, intent_3,
                below(situation_2)) + loss_over_prev_intent(person_2, intent_3, above(situation_2, 5)),
                0.999 * loss_over_prev_intent(person_2, intent_3, situation_2)), 1e-100) * tape.scale;
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          Real running = -0.0;
          HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
            running = running + loss_by_cell(person_2, intent_3, situation_2);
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
      io.fail(55, loss_fails);
    }

    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    Flag learning_rate_test_3{};
    if constexpr (wants(for_summaries)) {
      learning_rate_test_3 = learning_rate_test_2 || learning_rate_fails;
    }

    // 45: readout p_person = belief(person)
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) io.write(person, belief_person(person));

      // 46: readout p_intent = belief(intent)
      HUNCH_UNROLL for (int intent = 0; intent < 5; ++intent) io.write(3 + intent, belief_intent(intent));

      // 47: readout p_situation = belief(situation)
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        io.write(8 + situation_3, belief_situation(situation_3));
      }

      // 48: readout expected_intent = mean(forecast(intent))
      io.write(13, expected_intent);

      // 49: readout expected_behaviour = mean(forecast(behaviour))
      io.write(14, expected_behaviour);

      // 50: readout surprise = predictive_surprise()
      io.write(15, select(digest.anything_seen, surprise, not_a_number));

      // 51: readout learned_intent = [mean(disposition(p)) for p in Person]
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        io.write(16 + person, learned_intent(person));
      }

      // 52: readout learned_situation = [mean(circumstance(p)) for p in Person]
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        io.write(19 + person, learned_situation(person));
      }

      // 53: readout good_disposition = disposition(good)
      HUNCH_UNROLL for (int intent = 0; intent < 5; ++intent) {
        io.write(22 + intent, intent_ratio(2, intent));
      }
    }

    // Once the episode is complete, go back over its rows.
    Array<Real, 3> prevalence_after{};
    Real prevalence_after_total{};
    if (io.ends_episode()) {
      io.sweep_back();

      // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
      Array<Real, 3> prevalence_uses;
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
      io.fail(44, prevalence_fails_3, prevalence_after_total);
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    Array<Real, 3> disposition_after_total{};
    Array<Flag, 3> disposition_vanishes{};
    Flag disposition_test{};
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_uses(person, intent_2) = select(digest.seen_in_episode, disposition_swept(person, intent_2), 0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_after(person, intent_2) = select(disposition_present(person, intent_2),
              mul_add(select(person == 1, 0.1, 0.0), disposition_uses(person, intent_2), disposition_product(person,
              intent_2)), 0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          running = running + disposition_after(person, intent_2);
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
    const Flag disposition_fails_5 = io.ends_episode() && disposition_test;
    if (any(disposition_fails_5)) {
      Real disposition_largest_4 = -infinity;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        disposition_largest_4 = max(disposition_largest_4, select(disposition_vanishes(person),
            disposition_after_total(person), -infinity));
      }
      io.fail(49, disposition_fails_5, disposition_largest_4);
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    Array<Real, 3> circumstance_after_total{};
    Array<Flag, 3> circumstance_vanishes{};
    Flag circumstance_test{};
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_uses(person, situation) = select(digest.seen_in_episode, circumstance_swept(person, situation),
              0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_after(person, situation) = select(circumstance_present(person, situation), mul_add(0.1,
              circumstance_uses(person, situation), circumstance_product(person, situation)), 0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        Real running = -0.0;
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
            circumstance_after_total(person), -infinity));
      }
      io.fail(54, circumstance_fails_5, circumstance_largest_4);
    }

    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    if constexpr (wants(for_summaries)) {
      learning_rate_spread = learning_rate_case;
      learning_rate_covariation = select(digest.learning_rate_applies,
          learning_rate_covariation + learning_rate_difference_2 * (learning_rate_difference - learning_rate_sum_3),
          learning_rate_covariation);
      learning_rate_count = select(digest.learning_rate_applies, learning_rate_sum, learning_rate_count);
      learning_rate_mean_x = select(digest.learning_rate_applies, learning_rate_sum_2, learning_rate_mean_x);
      learning_rate_mean_y = select(digest.learning_rate_applies, learning_rate_sum_3, learning_rate_mean_y);

      // 58: summary uncertainty = average(entropy(belief(intent)))
      uncertainty_total = uncertainty_total + uncertainty_difference;
      uncertainty_count = uncertainty_count + 1.0;
    }

    // Keep the belief for the next row.
    if (!io.ends_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            past_joint(person_2, intent_3, situation_2) = tape.joint(person_2, intent_3, situation_2) * tape.scale;
          }
        }
      }
    }

    // Bound what underflow may have lost.
    past_loss = select(loss < 1e+200, loss, 1e+200);
    loss_mattered = loss_may_matter;
    if (any(loss_may_matter)) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            past_loss_by_cell(person_2, intent_3, situation_2) = loss_by_cell(person_2, intent_3, situation_2);
          }
        }
      }
    }

    // 50: readout surprise = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      past_mass = evidence * tape.scale;
    }

    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    if constexpr (wants(for_summaries)) {
      prev_predicted = predicted;
      prev_predicted_failed = learning_rate_test_3;
      prev_learning_rate = select(learning_rate_test_3, not_a_number,
          digest.learning_rate_entry_2 - learning_rate_entry);
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_learned(person) = prevalence_after(person);
      }

      // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_learned(person, intent_2) = disposition_after(person, intent_2);
        }
      }

      // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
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
    Array<Real, 5, 5> future;
    if (io.ends_episode()) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          future(intent_3, situation_2) = tape.prevalence_ratio;
        }
      }
    } else {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          future(intent_3, situation_2) = cap(from_next_row(intent_3, situation_2) * tape.scale);
        }
      }
    }
    Array<Real, 5, 5> from_here_on;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        from_here_on(intent_3, situation_2) = tape.likelihood(intent_3, situation_2) * future(intent_3, situation_2);
      }
    }
    Array<Real, 5, 5> future_over_intent;
    for (int prev_intent = 0; prev_intent < 5; ++prev_intent) {
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        future_over_intent(prev_intent, situation_2) = mul_add(0.0005, from_here_on(below(prev_intent),
            situation_2) + from_here_on(above(prev_intent, 5), situation_2), 0.999 * from_here_on(prev_intent,
            situation_2));
      }
    }
    Array<Real, 5, 5> future_copy;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        future_copy(intent_3, situation_2) = mul_add(0.0005, future_over_intent(intent_3,
            below(situation_2)) + future_over_intent(intent_3, above(situation_2, 5)),
            0.999 * future_over_intent(intent_3, situation_2));
      }
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) prevalence_swept(person) = 0.0;
    }
    Array<Real, 3> prevalence_sum{};
    if (io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            prevalence_product(person_2, intent_3, situation_2) = future(intent_3, situation_2) * tape.joint(person_2,
                intent_3, situation_2);
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          Real running = -0.0;
          HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
            running = running + prevalence_product(person_2, intent_3, situation_2);
          }
          posterior_over_intent(person_2, situation_2) = running;
        }
      }
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          running = running + posterior_over_intent(person_2, situation_2);
        }
        prevalence_sum(person_2) = running;
      }
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        add_product(prevalence_swept, io.starts_episode(), prevalence_sum(person_2), 1.0, person_2);
      }
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_swept(person, intent_2) = 0.0;
        }
      }
    }
    if (io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          Real running = -0.0;
          HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
            running = running + prevalence_product(person_2, intent_3, situation_2);
          }
          disposition_sum(person_2, intent_3) = running;
        }
      }
      Array<Real, 3> disposition_sum_2;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          running = running + disposition_sum(person_2, intent_3);
        }
        disposition_sum_2(person_2) = running;
      }
      Array<Real, 5> disposition_sum_3;
      HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        Real running = -0.0;
        HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = running + disposition_sum(person_2, intent_3);
        }
        disposition_sum_3(intent_3) = running;
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          add_product(disposition_swept, io.starts_episode(), disposition_sum_2(person), disposition_sum_3(intent_2),
              person, intent_2);
        }
      }
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_swept(person, situation) = 0.0;
        }
      }
    }
    if (io.starts_episode()) {
      Array<Real, 5> circumstance_sum;
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        Real running = -0.0;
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
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        from_next_row(intent_3, situation_2) = future_copy(intent_3, situation_2);
      }
    }
  }

  // After the last row.
  void summarise(auto& io) {
    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    if constexpr (wants(for_summaries)) {
      const Flag learning_rate_test = learning_rate_spread <= 1e-26 * (learning_rate_count *
          square(learning_rate_mean_x));
      const Real learning_rate = learning_rate_covariation / learning_rate_spread;
      const Flag learning_rate_fails_4 = !learning_rate_test && is_nan(learning_rate);
      if (any(learning_rate_fails_4)) {
        io.fail(37, learning_rate_fails_4);
      }
      io.summarise(0, select(learning_rate_test, not_a_number, learning_rate));

      // 58: summary uncertainty = average(entropy(belief(intent)))
      const bool uncertainty_test = 0.0 < uncertainty_count;
      const Real uncertainty = uncertainty_total / uncertainty_count;
      const Flag uncertainty_fails_2 = uncertainty_test && is_nan(uncertainty);
      if (any(uncertainty_fails_2)) {
        io.fail(39, uncertainty_fails_2);
      }
      io.summarise(1, select(uncertainty_test, uncertainty, not_a_number));
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  static constexpr bool sweeps = wants(for_simulate);

  static constexpr Array<double, 3> person_numbers{{0.0, 0.5, 1.0}};

  static constexpr Array<double, 5> intent_numbers{{0.0, 0.25, 0.5, 0.75, 1.0}};

  static constexpr Array<double, 11> behaviour_numbers{{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}};

  // Carried from row to row.
  Array<Real, 3, 5> disposition_learned;
  Array<Real, 3> prevalence_learned;
  Level last_true_person;
  Level last_true_intent;
  Level prev_intent;
  bool prev_intent_known;
  Array<Real, 3, 5> circumstance_learned;
  Level last_true_situation;
  Level prev_situation;
  bool prev_situation_known;
  Array<Real, 3, 5, 5> past_joint;
  Array<Real, 5, 5> from_next_row;
  Array<Real, 3, 5> disposition_swept;
  DataFlag seen_earlier;
  Array<Real, 3> prevalence_swept;
  Array<Real, 3, 5> circumstance_swept;
  Real past_loss;
  Flag loss_mattered;
  Array<Real, 3, 5, 5> past_loss_by_cell;

  // Kept between stages, or too large for the stack.
  Array<Const, 3, 5> intents_difference_2;
  Array<Real, 3, 5> intents;
  Array<Flag, 3, 5> disposition_present;
  Const disposition_largest_2;
  bool disposition_fails_3;
  Array<Real, 3, 5> intent_ratio;
  Array<Real, 3> prevalence_prior;
  Array<Flag, 3> prevalence_present;
  Array<Real, 3> person_ratio;
  bool states_are_drawn;
  Array<Const, 3, 5> pressures;
  Array<Real, 3, 5> situations;
  Array<Flag, 3, 5> circumstance_present;
  Const circumstance_largest_2;
  bool circumstance_fails_3;
  Const circumstance_largest_3;
  bool circumstance_fails_4;
  Array<Real, 3, 5> situation_ratio;
  Real fav;
  Real unfav;
  Real sd_obs;
  Array<Real, 11> behaviour_product_2;
  Real behaviour_ratio;
  Array<Real, 11> behaviour_weights;
  Array<Real, 11> behaviour_ratio_2;
  Flag behaviour_test;
  Real sd_cue;
  Real cue_ratio;
  Flag cue_test;
  Array<Real, 3, 5, 5> start;
  Array<Real, 3, 5, 5> stepped_over_prev_intent;
  Array<Real, 5, 5, 11> behaviour_product_5;
  Array<Real, 5, 5, 11> behaviour_weights_2;
  Array<Real, 5, 5, 11> behaviour_ratio_3;
  Real behaviour_largest;
  Flag behaviour_test_2;
  Array<Const, 5, 5> cue_difference_3;
  Array<Real, 5, 5> cue_ratio_3;
  Const cue_largest;
  bool cue_test_2;
  Array<Real, 3, 5, 5> disposition_product;
  Array<Real, 3, 5> disposition_sum;
  Array<Real, 3, 5> disposition_uses;
  Array<Real, 3, 5> disposition_product_2;
  Array<Real, 3, 5> disposition_after;
  Array<Real, 3, 5> posterior_over_intent;
  Array<Real, 3> prevalence_product;
  Array<Real, 3, 5> circumstance_uses;
  Array<Real, 3, 5> circumstance_product;
  Array<Real, 3, 5> circumstance_after;
  Array<Real, 3, 5, 5> loss_case_2;
  Array<Real, 3, 5, 5> loss_over_prev_intent;
  Array<Real, 3, 5, 5> loss_by_cell;
  Array<Real, 3, 5> loss_over_intent;

  // What each row's data comes to.
  struct Digest {
    DataFlag behaviour_missing;
    DataLevel behaviour;
    bool prev_intent_known;
    bool prev_situation_known;
    DataFlag cue_missing;
    DataLevel cue;
  };

  // What each row leaves for the sweep.
  struct Tape {
    Array<Real, 5, 5> likelihood;
    Array<Real, 3, 5, 5> joint;
    Real disposition_ratio;
    Real scale;
  };

  // Once.
  void set_constants(auto& io) {
    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    Array<Const, 3> intents_product;
    for (int person = 0; person < 3; ++person) intents_product(person) = 2.0 * person_numbers(person);
    Array<bool, 3> intents_is_finite;
    for (int person = 0; person < 3; ++person) {
      intents_is_finite(person) = is_finite(intents_product(person));
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || !intents_is_finite(person);
      disposition_fails_3 = running;
    }
    if (disposition_fails_3) {
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(intents_is_finite(person), -infinity, person_numbers(person)));
        }
        disposition_largest_2 = running;
      }
    }

    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    Array<Const, 3> intents_min;
    for (int person = 0; person < 3; ++person) {
      intents_min(person) = min(max(person_numbers(person), 0.0), 1.0);
    }
    Array<Const, 3> intents_difference;
    for (int person = 0; person < 3; ++person) {
      intents_difference(person) = intents_product(person) - intents_min(person);
    }
    Array<Const, 3, 5> intents_product_2;
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intents_product_2(person, intent_2) = (intent_numbers(intent_2) - intents_min(person)) *
            (intent_numbers(intent_2) - intents_difference(person));
      }
    }
    Array<Const, 3> intents_smallest;
    for (int person = 0; person < 3; ++person) {
      Const running = infinity;
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        running = min(running, intents_product_2(person, intent_2));
      }
      intents_smallest(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intents_difference_2(person, intent_2) = intents_smallest(person) - intents_product_2(person, intent_2);
      }
    }

    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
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

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    {
      bool running = false;
      for (int person = 0; person < 3; ++person) running = running || pressures_test_2(person);
      circumstance_fails_3 = running;
    }

    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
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

      // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
      {
        Const running = -infinity;
        for (int person = 0; person < 3; ++person) {
          running = max(running, select(pressures_test_2(person), pressures_largest(person), -infinity));
        }
        circumstance_largest_2 = running;
      }
    }

    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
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

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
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

    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        pressures(person, situation) = pressures_sum(person, situation) / pressures_sum_2(person);
      }
    }

    // 43: observe cue ~ gaussian(situation, sd_cue)
    {
      bool running = false;
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        running = running || !is_finite(2.0 * (-2.0 + number(situation_3)));
      }
      cue_test_2 = running;
    }
    if (cue_test_2) {
      {
        Const running = -infinity;
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          running = max(running, select(is_finite(2.0 * (-2.0 + number(situation_3))), -infinity,
              -2.0 + number(situation_3)));
        }
        cue_largest = running;
      }
    }
    Array<Const, 5> cue_difference_2;
    for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
      cue_difference_2(situation_3) = 2.0 * (-2.0 + number(situation_3)) - min(max(-2.0 + number(situation_3), -2.0),
          2.0);
    }
    Array<Const, 5, 5> cue_product_3;
    for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        cue_product_3(situation_3, situation_2) = (-2.0 + number(situation_2) - min(max(-2.0 + number(situation_3),
            -2.0), 2.0)) * (-2.0 + number(situation_2) - cue_difference_2(situation_3));
      }
    }
    Array<Const, 5> cue_smallest_2;
    for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
      Const running = infinity;
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        running = min(running, cue_product_3(situation_3, situation_2));
      }
      cue_smallest_2(situation_3) = running;
    }
    for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        cue_difference_3(situation_3, situation_2) = cue_smallest_2(situation_3) - cue_product_3(situation_3,
            situation_2);
      }
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    if (disposition_fails_3) {
      io.fail(4, disposition_fails_3, disposition_largest_2);
    }

    // 15: param sd_int in [0.05, 0.5] = 0.2
    const Real sd_int = io.param(4);

    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    Array<Real, 3> intents_case;
    for (int person = 0; person < 3; ++person) intents_case(person) = select(person == 1, sd_int, 0.1);
    Array<Flag, 3> intents_test;
    for (int person = 0; person < 3; ++person) intents_test(person) = 0.0 <= intents_case(person);

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    Flag disposition_fails_4 = false;
    for (int person = 0; person < 3; ++person) {
      disposition_fails_4 = disposition_fails_4 || !intents_test(person);
    }
    if (any(disposition_fails_4)) {
      Real disposition_largest_3 = -infinity;
      for (int person = 0; person < 3; ++person) {
        disposition_largest_3 = max(disposition_largest_3, select(intents_test(person), -infinity,
            intents_case(person)));
      }
      io.fail(5, disposition_fails_4, disposition_largest_3);
    }

    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    Array<Real, 3> intents_ratio;
    for (int person = 0; person < 3; ++person) {
      intents_ratio(person) = 0.5 / square(select(intents_case(person) < 1e-100, 1e-100, intents_case(person)));
    }
    Array<Real, 3, 5> intents_weights;
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intents_weights(person, intent_2) = exp(intents_difference_2(person, intent_2) * intents_ratio(person));
      }
    }
    Array<Real, 3> intents_total;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        running = running + intents_weights(person, intent_2);
      }
      intents_total(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intents(person, intent_2) = intents_weights(person, intent_2) / intents_total(person);
      }
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    Array<Flag, 3, 5> disposition_applies;
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        disposition_applies(person, intent_2) = 0.0 <= intents(person, intent_2) && intents(person,
            intent_2) < infinity;
      }
    }
    Flag disposition_fails = false;
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        disposition_fails = disposition_fails || !disposition_applies(person, intent_2);
      }
    }
    if (any(disposition_fails)) {
      Real disposition_largest = -infinity;
      for (int person = 0; person < 3; ++person) {
        for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_largest = max(disposition_largest, select(disposition_applies(person, intent_2), -infinity,
              intents(person, intent_2)));
        }
      }
      io.fail(6, disposition_fails, disposition_largest);
    }
    Array<Real, 3> intents_total_2;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) running = running + intents(person, intent_2);
      intents_total_2(person) = running;
    }
    Flag disposition_fails_2 = false;
    for (int person = 0; person < 3; ++person) {
      disposition_fails_2 = disposition_fails_2 || filter::vanishes(intents_total_2(person));
    }
    if (any(disposition_fails_2)) {
      io.fail(7, disposition_fails_2);
    }

    // 11: param psi_split in [0, 1] = 0.25
    const Real psi_split = io.param(0);

    // 12: param psi_bad in [0, 1] = 0.5
    const Real psi_bad = io.param(1);

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    prevalence_prior(0) = psi_split * psi_bad;
    prevalence_prior(1) = 1.0 - psi_split;
    prevalence_prior(2) = psi_split * (1.0 - psi_bad);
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
            prevalence_prior(person)));
      }
      io.fail(0, prevalence_fails, prevalence_largest);
    }
    Real prevalence_prior_total = -0.0;
    for (int person = 0; person < 3; ++person) {
      prevalence_prior_total = prevalence_prior_total + prevalence_prior(person);
    }
    const Flag prevalence_fails_2 = filter::vanishes(prevalence_prior_total);
    if (any(prevalence_fails_2)) {
      io.fail(1, prevalence_fails_2);
    }

    // 38: state person : Person start prevalence
    states_are_drawn = io.comes_from(0, InputSource::model) || io.comes_from(1, InputSource::model);

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    if (circumstance_fails_3) {
      io.fail(12, circumstance_fails_3, circumstance_largest_2);
    }
    if (circumstance_fails_4) {
      io.fail(13, circumstance_fails_4, circumstance_largest_3);
    }

    // 13: param psi_ext in [0, 1] = 0.6
    const Real psi_ext = io.param(2);

    // 26: let situations(p: Person) : real[Situation] = psi_ext * pressures(p) + (1 - psi_ext) * point(0)
    const Real situations_difference = 1.0 - psi_ext;
    Array<Real, 5> situations_product;
    for (int situation = 0; situation < 5; ++situation) {
      situations_product(situation) = situations_difference * select(situation == 2, 1.0, 0.0);
    }
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        situations(person, situation) = mul_add(psi_ext, pressures(person, situation), situations_product(situation));
      }
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    Array<Flag, 3, 5> circumstance_applies;
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_applies(person, situation) = 0.0 <= situations(person, situation) && situations(person,
            situation) < infinity;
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
              situations(person, situation)));
        }
      }
      io.fail(14, circumstance_fails, circumstance_largest);
    }
    Array<Real, 3> situations_total;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
      for (int situation = 0; situation < 5; ++situation) {
        running = running + situations(person, situation);
      }
      situations_total(person) = running;
    }
    Flag circumstance_fails_2 = false;
    for (int person = 0; person < 3; ++person) {
      circumstance_fails_2 = circumstance_fails_2 || filter::vanishes(situations_total(person));
    }
    if (any(circumstance_fails_2)) {
      io.fail(15, circumstance_fails_2);
    }

    // 17: param fav in [0, 0.5] = 0.15
    fav = io.param(6);

    // 18: param unfav in [0, 0.5] = 0.15
    unfav = io.param(7);

    // 14: param sd_obs in [0.05, 0.5] = 0.15
    sd_obs = io.param(3);

    // 8: input behaviour : Behaviour
    behaviour_test = 0.0 <= sd_obs;
    const Flag behaviour_fails_2 = io.comes_from(0, InputSource::model) && !behaviour_test;
    if (any(behaviour_fails_2)) {
      io.fail(21, behaviour_fails_2, sd_obs);
    }
    behaviour_ratio = 0.5 / square(select(sd_obs < 1e-100, 1e-100, sd_obs));

    // 16: param sd_cue in [0.1, 100] = 30
    sd_cue = io.param(5);

    // 9: input cue : Situation
    cue_test = 0.0 <= sd_cue;
    const Flag cue_fails_2 = io.comes_from(1, InputSource::model) && !cue_test;
    if (any(cue_fails_2)) {
      io.fail(23, cue_fails_2, sd_cue);
    }
    cue_ratio = 0.5 / square(select(sd_cue < 1e-100, 1e-100, sd_cue));

    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    Array<Real, 5> behaviour_product_3;
    for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
      behaviour_product_3(situation_3) = (-2.0 + number(situation_3)) * select(0.0 < -2.0 + number(situation_3), fav,
          unfav);
    }
    Array<Real, 5, 5> behaviour_sum_3;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        behaviour_sum_3(intent_3, situation_3) = intent_numbers(intent_3) + behaviour_product_3(situation_3);
      }
    }
    Array<Real, 5, 5> behaviour_product_4;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        behaviour_product_4(intent_3, situation_3) = 2.0 * behaviour_sum_3(intent_3, situation_3);
      }
    }
    Array<Flag, 5, 5> behaviour_is_finite;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        behaviour_is_finite(intent_3, situation_3) = is_finite(behaviour_product_4(intent_3, situation_3));
      }
    }
    {
      Flag running = false;
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          running = running || !behaviour_is_finite(intent_3, situation_3);
        }
      }
      behaviour_test_2 = running;
    }
    if (any(behaviour_test_2)) {
      {
        Real running = -infinity;
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            running = max(running, select(behaviour_is_finite(intent_3, situation_3), -infinity,
                behaviour_sum_3(intent_3, situation_3)));
          }
        }
        behaviour_largest = running;
      }
    }

    // 43: observe cue ~ gaussian(situation, sd_cue)
    Array<Real, 5, 5> cue_weights_2;
    for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        cue_weights_2(situation_3, situation_2) = exp(cue_difference_3(situation_3, situation_2) * cue_ratio);
      }
    }
    Array<Real, 5> cue_total_2;
    for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
      Real running = -0.0;
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        running = running + cue_weights_2(situation_3, situation_2);
      }
      cue_total_2(situation_3) = running;
    }
    for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
      for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
        cue_ratio_3(situation_3, situation_2) = cue_weights_2(situation_3, situation_2) / cue_total_2(situation_3);
      }
    }

    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    Array<Real, 5, 5> behaviour_min_2;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        behaviour_min_2(intent_3, situation_3) = min(max(behaviour_sum_3(intent_3, situation_3), 0.0), 1.0);
      }
    }
    Array<Real, 5, 5> behaviour_difference_2;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        behaviour_difference_2(intent_3, situation_3) = behaviour_product_4(intent_3,
            situation_3) - behaviour_min_2(intent_3, situation_3);
      }
    }
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_product_5(intent_3, situation_3, behaviour_2) = (behaviour_numbers(behaviour_2) -
              behaviour_min_2(intent_3, situation_3)) * (behaviour_numbers(behaviour_2) -
              behaviour_difference_2(intent_3, situation_3));
        }
      }
    }
    Array<Real, 5, 5> behaviour_smallest_2;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        Real running = infinity;
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          running = min(running, behaviour_product_5(intent_3, situation_3, behaviour_2));
        }
        behaviour_smallest_2(intent_3, situation_3) = running;
      }
    }
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_weights_2(intent_3, situation_3, behaviour_2) = exp((behaviour_smallest_2(intent_3,
              situation_3) - behaviour_product_5(intent_3, situation_3, behaviour_2)) * behaviour_ratio);
        }
      }
    }
    Array<Real, 5, 5> behaviour_total_2;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        Real running = -0.0;
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          running = running + behaviour_weights_2(intent_3, situation_3, behaviour_2);
        }
        behaviour_total_2(intent_3, situation_3) = running;
      }
    }
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_ratio_3(intent_3, situation_3, behaviour_2) = behaviour_weights_2(intent_3, situation_3,
              behaviour_2) / behaviour_total_2(intent_3, situation_3);
        }
      }
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        disposition_present(person, intent_2) = 0.0 < intents(person, intent_2);
      }
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    for (int person = 0; person < 3; ++person) {
      prevalence_present(person) = 0.0 < prevalence_prior(person);
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_present(person, situation) = 0.0 < situations(person, situation);
      }
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    if (io.starts_sequence()) prev_intent_known = false;
    digest.prev_intent_known = prev_intent_known;

    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    if (io.starts_sequence()) prev_situation_known = false;
    digest.prev_situation_known = prev_situation_known;

    // 8: input behaviour : Behaviour
    const Data behaviour_cell = io.cell(0);
    digest.behaviour_missing = is_nan(behaviour_cell);
    digest.behaviour = as_level(behaviour_cell);

    // 9: input cue : Situation
    const Data cue_cell = io.cell(1);
    digest.cue_missing = is_nan(cue_cell);
    digest.cue = as_level(cue_cell);

    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    prev_intent_known = true;

    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    prev_situation_known = true;
  }

  // Before each episode.
  void begin_episode(auto& io) {
    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    Array<Real, 3, 5> disposition;
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) {
        for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition(person, intent_2) = intents(person, intent_2);
        }
      }
    } else {
      for (int person = 0; person < 3; ++person) {
        for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition(person, intent_2) = disposition_learned(person, intent_2);
        }
      }
    }

    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    Array<Real, 3> disposition_total;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) running = running + disposition(person, intent_2);
      disposition_total(person) = running;
    }
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        intent_ratio(person, intent_2) = disposition(person, intent_2) / disposition_total(person);
      }
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    Array<Real, 3> prevalence;
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) prevalence(person) = prevalence_prior(person);
    } else {
      for (int person = 0; person < 3; ++person) prevalence(person) = prevalence_learned(person);
    }

    // 38: state person : Person start prevalence
    Real prevalence_total = -0.0;
    for (int person = 0; person < 3; ++person) prevalence_total = prevalence_total + prevalence(person);
    for (int person = 0; person < 3; ++person) {
      person_ratio(person) = prevalence(person) / prevalence_total;
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    Array<Real, 3, 5> circumstance;
    if (io.starts_sequence()) {
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance(person, situation) = situations(person, situation);
        }
      }
    } else {
      for (int person = 0; person < 3; ++person) {
        for (int situation = 0; situation < 5; ++situation) {
          circumstance(person, situation) = circumstance_learned(person, situation);
        }
      }
    }

    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    Array<Real, 3> circumstance_total;
    for (int person = 0; person < 3; ++person) {
      Real running = -0.0;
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
    Array<Real, 3, 5> prior_product;
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        prior_product(person_2, intent_3) = person_ratio(person_2) * intent_ratio(person_2, intent_3);
      }
    }
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          start(person_2, intent_3, situation_3) = prior_product(person_2, intent_3) * situation_ratio(person_2,
              situation_3);
        }
      }
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    for (int person = 0; person < 3; ++person) {
      for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
        disposition_product_2(person, intent_2) = select(person == 1, 0.9, 1.0) * disposition(person, intent_2);
      }
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    for (int person = 0; person < 3; ++person) prevalence_product(person) = 0.75 * prevalence(person);

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    for (int person = 0; person < 3; ++person) {
      for (int situation = 0; situation < 5; ++situation) {
        circumstance_product(person, situation) = 0.9 * circumstance(person, situation);
      }
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    if (states_are_drawn) {
      const bool intent_fails = states_are_drawn && !io.starts_episode() && !digest.prev_intent_known;
      if (intent_fails) {
        io.fail(56, intent_fails);
      }
    }

    // 38: state person : Person start prevalence
    Level person_level{};
    if (io.starts_episode()) {
      const Real person_entry = io.uniform(6, 0);
      person_level = pick<3>(person_entry, [&]([[maybe_unused]] int person) { return person_ratio(person); });
    }
    if (io.starts_episode()) last_true_person = person_level;

    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    Level intent_level{};
    if (io.starts_episode()) {
      const Real intent_entry = io.uniform(8, 0);
      intent_level = pick<5>(intent_entry, [&]([[maybe_unused]] int intent) { return intent_ratio(last_true_person,
          intent); });
    }
    if (io.starts_episode()) last_true_intent = intent_level;
    Level intent_level_2{};
    if (!io.starts_episode()) {
      Array<Real, 5> intent_walk;
      HUNCH_UNROLL for (int intent = 0; intent < 5; ++intent) {
        intent_walk(intent) = filter::walk(intent, prev_intent, 0.001, 5);
      }
      const Real intent_entry_2 = io.uniform(9, 0);
      intent_level_2 = pick<5>(intent_entry_2, [&]([[maybe_unused]] int intent) { return intent_walk(intent); });
    }
    const Level true_intent = select(io.starts_episode(), last_true_intent, intent_level_2);

    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    if (states_are_drawn) {
      const bool situation_fails = states_are_drawn && !io.starts_episode() && !digest.prev_situation_known;
      if (situation_fails) {
        io.fail(57, situation_fails);
      }
    }
    Level situation_level{};
    if (io.starts_episode()) {
      const Real situation_entry = io.uniform(10, 0);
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
      const Real situation_entry_2 = io.uniform(11, 0);
      situation_level_2 = pick<5>(situation_entry_2, [&]([[maybe_unused]] int situation_2) { return
          situation_walk(situation_2); });
    }
    const Level true_situation = select(io.starts_episode(), last_true_situation, situation_level_2);

    // 8: input behaviour : Behaviour
    const Real behaviour_sum = -2.0 + number(true_situation);
    Real behaviour_sum_2{};
    Real behaviour_product{};
    if (io.comes_from(0, InputSource::model)) {
      behaviour_sum_2 = intent_numbers(true_intent) + behaviour_sum * select(0.0 < behaviour_sum, fav, unfav);
      behaviour_product = 2.0 * behaviour_sum_2;
      const Flag behaviour_fails = io.comes_from(0, InputSource::model) && !is_finite(behaviour_product);
      if (any(behaviour_fails)) {
        io.fail(20, behaviour_fails, behaviour_sum_2);
      }
    }
    const DataFlag drawn_behaviour_known = io.comes_from(0, InputSource::model) || !digest.behaviour_missing;
    Level drawn_behaviour{};
    if (any(drawn_behaviour_known)) {
      Level behaviour_level{};
      if (io.comes_from(0, InputSource::model)) {
        const Real behaviour_min = min(max(behaviour_sum_2, 0.0), 1.0);
        const Real behaviour_difference = behaviour_product - behaviour_min;
        HUNCH_UNROLL for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_product_2(behaviour_2) = (behaviour_numbers(behaviour_2) - behaviour_min) *
              (behaviour_numbers(behaviour_2) - behaviour_difference);
        }
        Real behaviour_smallest = infinity;
        HUNCH_UNROLL for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_smallest = min(behaviour_smallest, behaviour_product_2(behaviour_2));
        }
        for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_weights(behaviour_2) = exp((behaviour_smallest - behaviour_product_2(behaviour_2)) *
              behaviour_ratio);
        }
        Real behaviour_total = -0.0;
        HUNCH_UNROLL for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_total = behaviour_total + behaviour_weights(behaviour_2);
        }
        HUNCH_UNROLL for (int behaviour_2 = 0; behaviour_2 < 11; ++behaviour_2) {
          behaviour_ratio_2(behaviour_2) = behaviour_weights(behaviour_2) / behaviour_total;
        }
        const Real behaviour_entry = io.uniform(1, 0);
        behaviour_level = pick<11>(behaviour_entry, [&]([[maybe_unused]] int behaviour_2) { return
            behaviour_ratio_2(behaviour_2); });
      }
      drawn_behaviour = select(io.comes_from(0, InputSource::model), behaviour_level, digest.behaviour);
    }
    io.write(0, select(drawn_behaviour_known, number(drawn_behaviour), not_a_number));

    // 9: input cue : Situation
    Real cue_product{};
    if (io.comes_from(1, InputSource::model)) {
      cue_product = 2.0 * behaviour_sum;
      const Flag cue_fails = io.comes_from(1, InputSource::model) && !is_finite(cue_product);
      if (any(cue_fails)) {
        io.fail(22, cue_fails, behaviour_sum);
      }
    }
    const DataFlag drawn_cue_known = io.comes_from(1, InputSource::model) || !digest.cue_missing;
    Level drawn_cue{};
    if (any(drawn_cue_known)) {
      Level cue_level{};
      if (io.comes_from(1, InputSource::model)) {
        const Real cue_min = min(max(behaviour_sum, -2.0), 2.0);
        const Real cue_difference = cue_product - cue_min;
        Array<Real, 5> cue_product_2;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          cue_product_2(situation_2) = (-2.0 + number(situation_2) - cue_min) * (-2.0 + number(situation_2) -
              cue_difference);
        }
        Real cue_smallest = infinity;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          cue_smallest = min(cue_smallest, cue_product_2(situation_2));
        }
        Array<Real, 5> cue_weights;
        for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          cue_weights(situation_2) = exp((cue_smallest - cue_product_2(situation_2)) * cue_ratio);
        }
        Real cue_total = -0.0;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          cue_total = cue_total + cue_weights(situation_2);
        }
        Array<Real, 5> cue_ratio_2;
        HUNCH_UNROLL for (int situation_2 = 0; situation_2 < 5; ++situation_2) {
          cue_ratio_2(situation_2) = cue_weights(situation_2) / cue_total;
        }
        const Real cue_entry = io.uniform(4, 0);
        cue_level = pick<5>(cue_entry, [&]([[maybe_unused]] int situation_2) { return cue_ratio_2(situation_2); });
      }
      drawn_cue = select(io.comes_from(1, InputSource::model), cue_level, digest.cue);
    }
    io.write(1, select(drawn_cue_known, number(drawn_cue), not_a_number));

    // 38: state person : Person start prevalence
    io.write(2, number(last_true_person));

    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    io.write(3, number(true_intent));

    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    io.write(4, number(true_situation));

    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    Flag behaviour_is_nan{};
    if (any(drawn_behaviour_known)) {
      behaviour_is_nan = is_nan(drawn_behaviour);
    }
    const Flag behaviour_fails_3 = drawn_behaviour_known && behaviour_is_nan;
    if (any(behaviour_fails_3)) {
      io.fail(58, behaviour_fails_3);
    }
    if (any(behaviour_test_2)) {
      const Flag behaviour_fails_4 = drawn_behaviour_known && behaviour_test_2;
      if (any(behaviour_fails_4)) {
        io.fail(20, behaviour_fails_4, behaviour_largest);
      }
    }
    if (!all(behaviour_test)) {
      const Flag behaviour_fails_5 = drawn_behaviour_known && !behaviour_test;
      if (any(behaviour_fails_5)) {
        io.fail(21, behaviour_fails_5, sd_obs);
      }
    }

    // 43: observe cue ~ gaussian(situation, sd_cue)
    Flag cue_is_nan{};
    if (any(drawn_cue_known)) {
      cue_is_nan = is_nan(drawn_cue);
    }
    const Flag cue_fails_3 = drawn_cue_known && cue_is_nan;
    if (any(cue_fails_3)) {
      io.fail(59, cue_fails_3);
    }
    if (cue_test_2) {
      const DataFlag cue_fails_4 = drawn_cue_known && cue_test_2;
      if (any(cue_fails_4)) {
        io.fail(22, cue_fails_4, cue_largest);
      }
    }
    if (!all(cue_test)) {
      const Flag cue_fails_5 = drawn_cue_known && !cue_test;
      if (any(cue_fails_5)) {
        io.fail(23, cue_fails_5, sd_cue);
      }
    }
    Array<Real, 5> cue_likelihood;
    HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
      cue_likelihood(situation_3) = select(drawn_cue_known, cue_ratio_3(situation_3, drawn_cue), 1.0);
    }

    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    Array<Real, 5, 5> behaviour_likelihood;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        behaviour_likelihood(intent_3, situation_3) = select(drawn_behaviour_known, behaviour_ratio_3(intent_3,
            situation_3, drawn_behaviour), 1.0);
      }
    }

    // The likelihood of this row's observations.
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        tape.likelihood(intent_3, situation_3) = cue_likelihood(situation_3) * behaviour_likelihood(intent_3,
            situation_3);
      }
    }

    // Predict: step one state at a time.
    if (!io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int prev_situation_2 = 0; prev_situation_2 < 5; ++prev_situation_2) {
            stepped_over_prev_intent(person_2, intent_3, prev_situation_2) = mul_add(0.0005, past_joint(person_2,
                below(intent_3), prev_situation_2) + past_joint(person_2, above(intent_3, 5), prev_situation_2),
                0.999 * past_joint(person_2, intent_3, prev_situation_2));
          }
        }
      }
    }

    // Condition on the observations.
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          tape.joint(person_2, intent_3, situation_3) = tape.likelihood(intent_3,
              situation_3) * (io.starts_episode() ? start(person_2, intent_3, situation_3) : Real(mul_add(0.0005,
              stepped_over_prev_intent(person_2, intent_3, below(situation_3)) + stepped_over_prev_intent(person_2,
              intent_3, above(situation_3, 5)), 0.999 * stepped_over_prev_intent(person_2, intent_3, situation_3))));
        }
      }
    }
    Array<Real, 3, 5> joint_over_intent;
    for (int person_2 = 0; person_2 < 3; ++person_2) {
      for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          running = running + tape.joint(person_2, intent_3, situation_3);
        }
        joint_over_intent(person_2, situation_3) = running;
      }
    }
    Array<Real, 3> joint_over_situation;
    HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
      Real running = -0.0;
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        running = running + joint_over_intent(person_2, situation_3);
      }
      joint_over_situation(person_2) = running;
    }
    Real evidence = -0.0;
    HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
      evidence = evidence + joint_over_situation(person_2);
    }
    const Flag evidence_fails = filter::vanishes(evidence);
    if (any(evidence_fails)) {
      io.fail(24, evidence_fails);
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    if (io.ends_episode()) {
      tape.disposition_ratio = 1.0 / evidence;
    }

    // The likelihood of the episode's later rows.
    tape.scale = binary_scale(evidence);

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    if (io.starts_episode()) seen_earlier = false;
    const DataFlag anything_seen = drawn_behaviour_known || drawn_cue_known;
    const DataFlag seen_in_episode = seen_earlier || anything_seen;

    // Bound what underflow may have lost.
    if (io.starts_episode()) past_loss = 0.0;
    const Flag loss_test_2 = 0.0 < past_loss;
    Real loss_case{};
    if (!all(loss_test_2)) {
      Flag loss_test{};
      if (Setup::can_underflow) {
        loss_test = false;
        for (int person_2 = 0; person_2 < 3; ++person_2) {
          for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
            HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
              loss_test = loss_test || tape.joint(person_2, intent_3, situation_3) < 1e-280;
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
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            loss_case_2(person_2, intent_3, situation_3) = select(loss_mattered, past_loss_by_cell(person_2, intent_3,
                situation_3), past_loss);
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int prev_situation_2 = 0; prev_situation_2 < 5; ++prev_situation_2) {
            loss_over_prev_intent(person_2, intent_3, prev_situation_2) = mul_add(0.0005, loss_case_2(person_2,
                below(intent_3), prev_situation_2) + loss_case_2(person_2, above(intent_3, 5), prev_situation_2),
                0.999 * loss_case_2(person_2, intent_3, prev_situation_2));
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            loss_by_cell(person_2, intent_3, situation_3) = mul_add(tape.likelihood(intent_3, situation_3),
                mul_add(0.0005, loss_over_prev_intent(person_2, intent_3,
                below(situation_3)) + loss_over_prev_intent(person_2, intent_3, above(situation_3, 5)),
                0.999 * loss_over_prev_intent(person_2, intent_3, situation_3)), 1e-100) * tape.scale;
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          Real running = -0.0;
          HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
            running = running + loss_by_cell(person_2, intent_3, situation_3);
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
      io.fail(55, loss_fails);
    }

    // Once the episode is complete, go back over its rows.
    Array<Real, 3> disposition_after_total{};
    Array<Flag, 3> disposition_vanishes{};
    Flag disposition_test{};
    if (io.ends_episode()) {
      io.sweep_back();

      // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_uses(person, intent_2) = select(seen_in_episode, disposition_swept(person, intent_2), 0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_after(person, intent_2) = select(disposition_present(person, intent_2),
              mul_add(select(person == 1, 0.1, 0.0), disposition_uses(person, intent_2), disposition_product_2(person,
              intent_2)), 0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          running = running + disposition_after(person, intent_2);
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
    const Flag disposition_fails_5 = io.ends_episode() && disposition_test;
    if (any(disposition_fails_5)) {
      Real disposition_largest_4 = -infinity;
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        disposition_largest_4 = max(disposition_largest_4, select(disposition_vanishes(person),
            disposition_after_total(person), -infinity));
      }
      io.fail(49, disposition_fails_5, disposition_largest_4);
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    Array<Real, 3> prevalence_after{};
    Real prevalence_after_total{};
    if (io.ends_episode()) {
      Array<Real, 3> prevalence_uses;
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
      io.fail(44, prevalence_fails_3, prevalence_after_total);
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    Array<Real, 3> circumstance_after_total{};
    Array<Flag, 3> circumstance_vanishes{};
    Flag circumstance_test{};
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_uses(person, situation) = select(seen_in_episode, circumstance_swept(person, situation), 0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_after(person, situation) = select(circumstance_present(person, situation), mul_add(0.1,
              circumstance_uses(person, situation), circumstance_product(person, situation)), 0.0);
        }
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        Real running = -0.0;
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
            circumstance_after_total(person), -infinity));
      }
      io.fail(54, circumstance_fails_5, circumstance_largest_4);
    }

    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    last_true_intent = true_intent;

    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    last_true_situation = true_situation;

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    seen_earlier = seen_in_episode;

    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    prev_intent = true_intent;

    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    prev_situation = true_situation;

    // Keep the belief for the next row.
    if (!io.ends_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            past_joint(person_2, intent_3, situation_3) = tape.joint(person_2, intent_3, situation_3) * tape.scale;
          }
        }
      }
    }

    // Bound what underflow may have lost.
    past_loss = select(loss < 1e+200, loss, 1e+200);
    loss_mattered = loss_may_matter;
    if (any(loss_may_matter)) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            past_loss_by_cell(person_2, intent_3, situation_3) = loss_by_cell(person_2, intent_3, situation_3);
          }
        }
      }
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_learned(person, intent_2) = disposition_after(person, intent_2);
        }
      }

      // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        prevalence_learned(person) = prevalence_after(person);
      }

      // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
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
    Array<Real, 5, 5> future;
    if (io.ends_episode()) {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          future(intent_3, situation_3) = tape.disposition_ratio;
        }
      }
    } else {
      for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          future(intent_3, situation_3) = cap(from_next_row(intent_3, situation_3) * tape.scale);
        }
      }
    }
    Array<Real, 5, 5> from_here_on;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        from_here_on(intent_3, situation_3) = tape.likelihood(intent_3, situation_3) * future(intent_3, situation_3);
      }
    }
    Array<Real, 5, 5> future_over_intent;
    for (int prev_intent_2 = 0; prev_intent_2 < 5; ++prev_intent_2) {
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        future_over_intent(prev_intent_2, situation_3) = mul_add(0.0005, from_here_on(below(prev_intent_2),
            situation_3) + from_here_on(above(prev_intent_2, 5), situation_3), 0.999 * from_here_on(prev_intent_2,
            situation_3));
      }
    }
    Array<Real, 5, 5> future_copy;
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        future_copy(intent_3, situation_3) = mul_add(0.0005, future_over_intent(intent_3,
            below(situation_3)) + future_over_intent(intent_3, above(situation_3, 5)),
            0.999 * future_over_intent(intent_3, situation_3));
      }
    }

    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          disposition_swept(person, intent_2) = 0.0;
        }
      }
    }
    if (io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            disposition_product(person_2, intent_3, situation_3) = future(intent_3, situation_3) * tape.joint(person_2,
                intent_3, situation_3);
          }
        }
      }
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          Real running = -0.0;
          HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
            running = running + disposition_product(person_2, intent_3, situation_3);
          }
          disposition_sum(person_2, intent_3) = running;
        }
      }
      Array<Real, 3> disposition_sum_2;
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
          running = running + disposition_sum(person_2, intent_3);
        }
        disposition_sum_2(person_2) = running;
      }
      Array<Real, 5> disposition_sum_3;
      HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
        Real running = -0.0;
        HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
          running = running + disposition_sum(person_2, intent_3);
        }
        disposition_sum_3(intent_3) = running;
      }
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int intent_2 = 0; intent_2 < 5; ++intent_2) {
          add_product(disposition_swept, io.starts_episode(), disposition_sum_2(person), disposition_sum_3(intent_2),
              person, intent_2);
        }
      }
    }

    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) prevalence_swept(person) = 0.0;
    }
    Array<Real, 3> prevalence_sum{};
    if (io.starts_episode()) {
      for (int person_2 = 0; person_2 < 3; ++person_2) {
        for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          Real running = -0.0;
          HUNCH_UNROLL for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
            running = running + disposition_product(person_2, intent_3, situation_3);
          }
          posterior_over_intent(person_2, situation_3) = running;
        }
      }
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
          running = running + posterior_over_intent(person_2, situation_3);
        }
        prevalence_sum(person_2) = running;
      }
      HUNCH_UNROLL for (int person_2 = 0; person_2 < 3; ++person_2) {
        add_product(prevalence_swept, io.starts_episode(), prevalence_sum(person_2), 1.0, person_2);
      }
    }

    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    if (io.ends_episode()) {
      HUNCH_UNROLL for (int person = 0; person < 3; ++person) {
        HUNCH_UNROLL for (int situation = 0; situation < 5; ++situation) {
          circumstance_swept(person, situation) = 0.0;
        }
      }
    }
    if (io.starts_episode()) {
      Array<Real, 5> circumstance_sum;
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        Real running = -0.0;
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
    for (int intent_3 = 0; intent_3 < 5; ++intent_3) {
      HUNCH_UNROLL for (int situation_3 = 0; situation_3 < 5; ++situation_3) {
        from_next_row(intent_3, situation_3) = future_copy(intent_3, situation_3);
      }
    }
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 2, .params = 8, .responses = 0, .readouts = 27, .states = 3};
  static constexpr Footprint footprints[]{{1000, 2330}, {1000, 2330}, {1196, 2576}, {1234, 2615}, {1000, 2330}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
