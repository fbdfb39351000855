// The observer of split.hunch:positivity, as hunch generates it. Edit the model, not this file.
#include "runtime/kernel/kernels.hpp"

namespace hunch::kernel { namespace {
constexpr Axis<0, 3> Person; constexpr Axis<1, 5> Intent; constexpr Axis<2, 5> Situation;
constexpr Axis<3, 11> Behaviour; constexpr Axis<4, 5> Other_situation; constexpr Axis<5, 5> prev_situation;
constexpr Axis<6, 5> prev_intent;
constexpr auto person_numbers = constants<Person>({{0.0, 0.5, 1.0}});
constexpr auto intent_numbers = constants<Intent>({{0.0, 0.25, 0.5, 0.75, 1.0}});
constexpr auto situation_numbers = constants<Situation>({{-2.0, -1.0, 0.0, 1.0, 2.0}});
constexpr auto behaviour_numbers = constants<Behaviour>({{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}});
namespace site { enum { prevalence_bad_prior, prevalence_empty_prior, intents_bad_sd = 3, disposition_bad_prior,
    disposition_empty_prior, circumstance_bad_prior = 9, circumstance_empty_prior, behaviour_bad_sd = 13, cue_bad_sd =
    15, row_impossible, p_person_nan, p_intent_nan, p_situation_nan, expected_intent_nan, expected_behaviour_nan,
    surprise_nan, learned_intent_nan, learned_situation_nan, good_disposition_nan, predicted_nan,
    learning_rate_failed_earlier, learning_rate_nan, learning_rate_nan_b, uncertainty_nan, uncertainty_nan_b,
    prevalence_empty_row = 33, disposition_empty_row = 35, circumstance_empty_row = 37, joint_underflow }; }
namespace column { enum { behaviour, cue }; }
namespace param { enum { psi_split, psi_bad, psi_ext, sd_obs, sd_int, sd_cue }; }
namespace output { enum { learning_rate, p_person = 0, uncertainty, p_intent = 3, p_situation = 8, expected_intent = 13,
    expected_behaviour, surprise, learned_intent, learned_situation = 19, good_disposition = 22 }; }

template <class Setup> struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  static constexpr Episodes episodes = Episodes::learned_from;
  static constexpr bool sweeps = true;
  struct Carried {
    Over<Real, Person> prevalence;
    Over<Real, Person, Intent> disposition;
    Over<Real, Person, Situation> circumstance;
    Over<Real, Person, Intent, Situation> joint, loss_by_cell;
    Real mass, delayed;
    Level predicted;
    bool predicted_known;
    Flag predicted_failed;
    DataFlag delayed_known, seen_in_episode;
    summary::Slope<Real> learning_rate;
    summary::Average<Real> uncertainty;
    underflow::Loss<Real> loss;
  } past;
  struct RowData {
    DataFlag behaviour_known, cue_known, anything_seen, seen_in_episode;
    DataLevel behaviour, cue;
    Only<wants(for_summaries), bool> past_predicted_known;
    Only<wants(for_summaries), DataFlag> past_delayed_known, learning_rate_condition;
    Only<wants(for_summaries), Data> behaviour_number;
  };
  struct Tape {
    Over<Real, Intent, Situation> likelihood;
    Over<Real, Person, Intent, Situation> joint;
    Real inverse_total, scale;
  };
  Over<Real, Person> prevalence_prior, prevalence, prevalence_uses;
  Over<Flag, Person> prevalence_present;
  Over<Const, Person, Intent> intents_closeness;
  Over<Real, Person, Intent> intents, disposition, disposition_mean, posterior_person_intent, disposition_uses,
      disposition_after;
  Over<Flag, Person, Intent> disposition_present;
  Over<Const, Person, Situation> pressures;
  Over<Real, Person, Situation> situations, circumstance, posterior_person_situation, circumstance_uses,
      circumstance_after;
  Over<Flag, Person, Situation> circumstance_present;
  Over<Const, Intent, Situation, Behaviour> behaviour_closeness;
  Over<Real, Intent, Situation, Behaviour> behaviour_weights, p_behaviour;
  Flaw<Real> behaviour_bad_sd, cue_bad_sd;
  Over<Const, Situation, Other_situation> cue_closeness;
  Over<Real, Situation, Other_situation> p_cue;
  Over<Real, Person, Intent, Situation> start, future_times_joint, lost_after;
  Over<Real, Person, Intent, prev_situation> past_joint_moved_in_prev_intent, lost_before_moved_in_prev_intent;
  Real joint_total;
  Only<wants(for_readouts), Over<Real, Intent>> start_intent;
  Only<wants(for_summaries | for_readouts), Over<Real, Intent, Situation>> start_intent_situation;
  Only<wants(for_summaries | for_readouts), Over<Real, prev_intent, prev_situation>> prior_term;
  Only<wants(for_summaries | for_readouts), Over<Real, Intent, prev_situation>> prior_walk;
  Only<wants(for_readouts), Over<Real, Person>> learned_intent, learned_situation;
  Over<Real, Intent, Situation> from_next_row;

  void set_constants(auto& io) {
    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    intents_closeness = gaussian::closeness<Intent>(intent_numbers, person_numbers, 0.0, 1.0);
    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    const Over<Const, Person, Situation> pressures_weights = (1.0 - person_numbers) *
        where(0.0 < situation_numbers, 1.0, 0.0) + person_numbers * where(situation_numbers < 0.0, 1.0, 0.0);
    pressures = categorical::normalized<Situation>(pressures_weights);
    // 43: observe cue ~ gaussian(situation, sd_cue)
    cue_closeness = gaussian::closeness<Other_situation>(situation_numbers(Other_situation), situation_numbers, -2.0,
        2.0);
    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    behaviour_closeness = gaussian::closeness<Behaviour>(behaviour_numbers,
        intent_numbers + situation_numbers * where(0.0 < situation_numbers, 0.0, 0.3), 0.0, 1.0);
  }

  void prepare(auto& io) {
    const Real psi_split = parameter<Real>(io, param::psi_split);
    const Real psi_bad = parameter<Real>(io, param::psi_bad);
    const Real sd_int = parameter<Real>(io, param::sd_int);
    const Real psi_ext = parameter<Real>(io, param::psi_ext);
    const Real sd_obs = parameter<Real>(io, param::sd_obs);
    const Real sd_cue = parameter<Real>(io, param::sd_cue);
    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    prevalence_prior = entries<Person>(psi_split * psi_bad, 1.0 - psi_split, psi_split * (1.0 - psi_bad));
    check(io, site::prevalence_bad_prior, any_of<Person>(dirichlet::bad_prior(prevalence_prior)));
    check(io, site::prevalence_empty_prior, vanishes(sum<Person>(prevalence_prior)));
    prevalence_present = 0.0 < prevalence_prior;
    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    const Over<Real, Person> intents_sd = where(Person == 1, sd_int, 0.1);
    const Over<Real, Person> intents_sharpness = gaussian::sharpness(intents_sd);
    const Over<Real, Person, Intent> intents_weights = exp(intents_closeness * intents_sharpness);
    intents = categorical::normalized<Intent>(intents_weights);
    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    // 32:   rate eta(p) retain 1 - eta(p) toward 0 outer
    check(io, site::intents_bad_sd, any_of<Person>(gaussian::bad_sd(intents_sd)));
    check(io, site::disposition_bad_prior, any_of<Person, Intent>(dirichlet::bad_prior(intents)));
    check(io, site::disposition_empty_prior, any_of<Person>(vanishes(sum<Intent>(intents))));
    disposition_present = 0.0 < intents;
    // 26: let situations(p: Person) : real[Situation] = psi_ext * pressures(p) + (1 - psi_ext) * point(0)
    const Over<Real, Situation> situations_term = (1.0 - psi_ext) * moves::point(Situation, 2);
    situations = psi_ext * pressures + situations_term;
    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    // 34:   rate 0.1 retain 0.9 toward 0 outer
    check(io, site::circumstance_bad_prior, any_of<Person, Situation>(dirichlet::bad_prior(situations)));
    check(io, site::circumstance_empty_prior, any_of<Person>(vanishes(sum<Situation>(situations))));
    circumstance_present = 0.0 < situations;
    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    behaviour_bad_sd = gaussian::bad_sd(sd_obs);
    behaviour_weights = exp(behaviour_closeness * gaussian::sharpness(sd_obs));
    p_behaviour = categorical::normalized<Behaviour>(behaviour_weights);
    // 43: observe cue ~ gaussian(situation, sd_cue)
    cue_bad_sd = gaussian::bad_sd(sd_cue);
    const Over<Real, Situation, Other_situation> cue_weights = exp(cue_closeness * gaussian::sharpness(sd_cue));
    p_cue = categorical::normalized<Other_situation>(cue_weights);
    // 49: readout expected_behaviour = mean(forecast(behaviour))
    if constexpr (wants(for_readouts)) check(io, site::behaviour_bad_sd, behaviour_bad_sd);
    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    if constexpr (wants(for_summaries)) check(io, site::behaviour_bad_sd, behaviour_bad_sd);
  }

  void read_row(auto& io, RowData& data) {
    data.behaviour_known = is_known(read(io, column::behaviour));
    data.behaviour = as_level(read(io, column::behaviour));
    data.cue_known = is_known(read(io, column::cue));
    data.cue = as_level(read(io, column::cue));
    if (io.starts_episode()) past.seen_in_episode = false;
    if constexpr (wants(for_summaries)) {
      if (io.starts_sequence()) past.predicted_known = false;
      data.past_predicted_known = past.predicted_known;
      if (io.starts_sequence()) past.delayed_known = false;
      data.past_delayed_known = past.delayed_known;
      // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
      data.learning_rate_condition = past.predicted_known && past.delayed_known;
      data.behaviour_number = behaviour_numbers(data.behaviour);
      past.predicted_known = true;
      past.delayed_known = data.behaviour_known;
    }
    data.anything_seen = data.behaviour_known || data.cue_known;
    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    data.seen_in_episode = past.seen_in_episode || data.anything_seen;
    past.seen_in_episode = data.seen_in_episode;
  }

  void begin_episode(auto& io) {
    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    prevalence = where(io.in_first_episode(), prevalence_prior, past.prevalence);
    // 38: state person : Person start prevalence
    const Over<Real, Person> prevalence_mean = categorical::normalized<Person>(prevalence);
    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    disposition = where(io.in_first_episode(), intents, past.disposition);
    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    const Over<Real, Person> disposition_total_by_person = sum<Intent>(disposition);
    disposition_mean = disposition / disposition_total_by_person;
    // Predict.
    const Over<Real, Person, Intent> person_start_times_intent_start = prevalence_mean * disposition_mean;
    if constexpr (wants(for_readouts)) {
      start_intent = sum<Person>(person_start_times_intent_start);
      // 51: readout learned_intent = [mean(disposition(p)) for p in Person]
      learned_intent = sum<Intent>(disposition * intent_numbers) / disposition_total_by_person;
      check(io, site::learned_intent_nan, any_of<Person>(is_nan(learned_intent)));
      // 53: readout good_disposition = disposition(good)
      check(io, site::good_disposition_nan, any_of<Intent>(is_nan(disposition_mean(2, Intent))));
    }
    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    circumstance = where(io.in_first_episode(), situations, past.circumstance);
    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    const Over<Real, Person> circumstance_total_by_person = sum<Situation>(circumstance);
    const Over<Real, Person, Situation> circumstance_mean = circumstance / circumstance_total_by_person;
    // Predict.
    start = person_start_times_intent_start * circumstance_mean;
    if constexpr (wants(for_summaries | for_readouts)) start_intent_situation = sum<Person>(start);
    // 52: readout learned_situation = [mean(circumstance(p)) for p in Person]
    if constexpr (wants(for_readouts)) {
      learned_situation = sum<Situation>(circumstance * situation_numbers) / circumstance_total_by_person;
      check(io, site::learned_situation_nan, any_of<Person>(is_nan(learned_situation)));
    }
  }

  void row(auto& io, const RowData& data, Tape& tape) {
    Over<Real, prev_intent> past_joint_total_by_prev_intent{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_episode()) past.mass = 1.0;
      // Predict.
      if (!io.starts_episode()) past_joint_total_by_prev_intent =
          sum<Person, prev_situation>(past.joint(Person, prev_intent, prev_situation));
    }
    if (!io.starts_episode()) {
      past_joint_moved_in_prev_intent = filter::walk<prev_intent>(past.joint(Person, prev_intent, prev_situation),
          Intent, 0.999, 0.0005);
      if constexpr (wants(for_summaries | for_readouts)) {
        prior_term = sum<Person>(past.joint(Person, prev_intent, prev_situation));
        prior_walk = filter::walk<prev_intent>(prior_term, Intent, 0.999, 0.0005);
      }
    }
    Real expected_intent{};
    if constexpr (wants(for_readouts)) {
      const Over<Real, Intent> prior_intent_weights = where(io.starts_episode(), start_intent,
          filter::walk<prev_intent>(past_joint_total_by_prev_intent, Intent, 0.999, 0.0005));
      // 48: readout expected_intent = mean(forecast(intent))
      expected_intent = sum<Intent>(prior_intent_weights * intent_numbers) / sum<Intent>(prior_intent_weights);
      write(io, output::expected_intent, expected_intent);
      // 51: readout learned_intent = [mean(disposition(p)) for p in Person]
      write<Person>(io, output::learned_intent, learned_intent);
      // 52: readout learned_situation = [mean(circumstance(p)) for p in Person]
      write<Person>(io, output::learned_situation, learned_situation);
      // 53: readout good_disposition = disposition(good)
      write<Intent>(io, output::good_disposition, disposition_mean(2, Intent));
    }
    if constexpr (wants(for_summaries)) {
      if (io.starts_sequence()) past.predicted_failed = false;
      if (io.starts_subject()) past.learning_rate = summary::Slope<Real>{};
      if (io.starts_subject()) past.uncertainty = summary::Average<Real>{};
    }
    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    check(io, site::behaviour_bad_sd, behaviour_bad_sd, data.behaviour_known);
    // 43: observe cue ~ gaussian(situation, sd_cue)
    check(io, site::cue_bad_sd, cue_bad_sd, data.cue_known);
    const Over<Real, Situation> cue_likelihood = where(data.cue_known, p_cue(Situation, data.cue), 1.0);
    // Condition on the observations, and rescale.
    tape.likelihood = cue_likelihood * where(data.behaviour_known, p_behaviour(Intent, Situation, data.behaviour), 1.0);
    tape.joint = filter::condition(where(io.starts_episode(), start,
        filter::walk<prev_situation>(past_joint_moved_in_prev_intent, Situation, 0.999, 0.0005)), tape.likelihood);
    const Over<Real, Person, Situation> joint_total_by_person_situation = sum<Intent>(tape.joint);
    const Over<Real, Person> belief_person_weights = sum<Situation>(joint_total_by_person_situation);
    joint_total = sum<Person>(belief_person_weights);
    check(io, site::row_impossible, vanishes(joint_total));
    tape.scale = filter::scale(joint_total);
    if (!io.ends_episode()) past.joint = tape.joint * tape.scale;
    // 45: readout p_person = belief(person)
    if constexpr (wants(for_readouts)) {
      const Over<Real, Person> belief_person = belief_person_weights / joint_total;
      check(io, site::p_person_nan, any_of<Person>(is_nan(belief_person)));
      write<Person>(io, output::p_person, belief_person);
      // 47: readout p_situation = belief(situation)
      const Over<Real, Situation> belief_situation_weights = sum<Person>(joint_total_by_person_situation);
      const Over<Real, Situation> belief_situation = categorical::normalized<Situation>(belief_situation_weights);
      check(io, site::p_situation_nan, any_of<Situation>(is_nan(belief_situation)));
      write<Situation>(io, output::p_situation, belief_situation);
      // 48: readout expected_intent = mean(forecast(intent))
      check(io, site::expected_intent_nan, is_nan(expected_intent));
      // 50: readout surprise = predictive_surprise()
      const Real surprise = surprise::predictive(joint_total, past.mass);
      check(io, site::surprise_nan, is_nan(surprise), data.anything_seen);
      write(io, output::surprise, or_missing(data.anything_seen, surprise));
      past.mass = joint_total * tape.scale;
    }
    // 46: readout p_intent = belief(intent)
    if constexpr (wants(for_summaries | for_readouts)) {
      const Over<Real, Intent> belief_intent_weights = sum<Person, Situation>(tape.joint);
      const Over<Real, Intent> belief_intent = categorical::normalized<Intent>(belief_intent_weights);
      if constexpr (wants(for_readouts)) {
        check(io, site::p_intent_nan, any_of<Intent>(is_nan(belief_intent)));
        write<Intent>(io, output::p_intent, belief_intent);
      }
      // Predict.
      const Over<Real, Intent, Situation> prior_intent_situation_weights =
          where(io.starts_episode(), start_intent_situation, filter::walk<prev_situation>(prior_walk, Situation, 0.999,
          0.0005));
      // 49: readout expected_behaviour = mean(forecast(behaviour))
      const Over<Real, Intent, Situation> forecast_intent_situation =
          prior_intent_situation_weights / sum<Intent, Situation>(prior_intent_situation_weights);
      const Over<Real, Behaviour> forecast_behaviour = sum<Situation, Intent>(p_behaviour * forecast_intent_situation);
      if constexpr (wants(for_readouts)) {
        const Real expected_behaviour = sum<Behaviour>(forecast_behaviour * behaviour_numbers);
        check(io, site::expected_behaviour_nan, is_nan(expected_behaviour));
        write(io, output::expected_behaviour, expected_behaviour);
      }
      // 56: let predicted = argmax(forecast(behaviour))
      if constexpr (wants(for_summaries)) {
        const auto predicted_nan = any_of<Behaviour>(is_nan(forecast_behaviour));
        const Level predicted = argmax<Behaviour>(forecast_behaviour);
        // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
        check(io, site::predicted_nan, predicted_nan);
        check(io, site::learning_rate_failed_earlier, past.predicted_failed, data.past_predicted_known);
        check(io, site::learning_rate_nan, is_nan(past.delayed), data.past_delayed_known);
        const Real predicted_number = behaviour_numbers(predicted);
        const auto learning_rate_so_far = summary::add(past.learning_rate, data.learning_rate_condition && io.live(),
            predicted_number - behaviour_numbers(past.predicted), past.delayed);
        const auto predicted_fails = is_flawed(behaviour_bad_sd) || predicted_nan;
        past.learning_rate = learning_rate_so_far;
        past.predicted = predicted;
        past.predicted_failed = predicted_fails;
        past.delayed = where(predicted_fails, not_a_number, data.behaviour_number - predicted_number);
        // 58: summary uncertainty = average(entropy(belief(intent)))
        const Real entropy_p_intent = surprise::entropy<Intent>(belief_intent);
        check(io, site::uncertainty_nan, is_nan(entropy_p_intent));
        past.uncertainty = summary::add(past.uncertainty, io.live(), entropy_p_intent);
      }
    }
    // Bound what underflow may have lost.
    const auto loss = underflow::watch<Person, Intent, Situation>(tape.joint, past.loss, tape.scale,
        io.starts_episode());
    if (any(underflow::matters(loss))) {
      lost_before_moved_in_prev_intent = filter::walk<prev_intent>(underflow::lost_before(past.loss,
          past.loss_by_cell(Person, prev_intent, prev_situation)), Intent, 0.999, 0.0005);
      lost_after = underflow::lost_after(tape.likelihood *
          filter::walk<prev_situation>(lost_before_moved_in_prev_intent, Situation, 0.999, 0.0005), tape.scale);
      check(io, site::joint_underflow, underflow::is_too_much(sum<Person, Situation, Intent>(lost_after)),
          underflow::matters(loss));
      past.loss_by_cell = lost_after;
    }
    past.loss = loss;
    if (io.ends_episode()) end_episode(io, data, tape);
  }

  HUNCH_INLINE void end_episode(auto& io, const RowData& data, Tape& tape) {
    tape.inverse_total = 1.0 / joint_total;
    // Once the episode is complete, go back over its rows.
    io.sweep_back();
    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    const Over<Real, Person> prevalence_after = where(prevalence_present,
        dirichlet::learn(prevalence, where(data.seen_in_episode, prevalence_uses, 0.0), 0.1, 0.75), 0.0);
    check(io, site::prevalence_empty_row, bad_total(sum<Person>(prevalence_after)));
    past.prevalence = prevalence_after;
    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    disposition_after = where(disposition_present, dirichlet::learn(disposition,
        where(data.seen_in_episode, disposition_uses, 0.0), where(Person == 1, 0.1, 0.0), where(Person == 1, 0.9, 1.0)),
        0.0);
    check(io, site::disposition_empty_row, any_of<Person>(bad_total(sum<Intent>(disposition_after))));
    past.disposition = disposition_after;
    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    circumstance_after = where(circumstance_present, dirichlet::learn(circumstance,
        where(data.seen_in_episode, circumstance_uses, 0.0), 0.1, 0.9), 0.0);
    check(io, site::circumstance_empty_row, any_of<Person>(bad_total(sum<Situation>(circumstance_after))));
    past.circumstance = circumstance_after;
  }

  void backward(auto& io, const RowData& data, Tape& tape) {
    if (io.ends_episode()) prevalence_uses = 0.0;
    if (io.ends_episode()) disposition_uses = 0.0;
    if (io.ends_episode()) circumstance_uses = 0.0;
    // The likelihood of the episode's later rows.
    const Over<Real, Intent, Situation> future = where(io.ends_episode(), tape.inverse_total,
        smoother::rescaled(from_next_row, tape.scale));
    const Over<Real, Intent, Situation> from_here_on = tape.likelihood * future;
    const Over<Real, prev_intent, Situation> from_here_on_moved_in_intent =
        filter::walk<Intent>(from_here_on, prev_intent, 0.999, 0.0005);
    from_next_row = filter::walk<Other_situation>(from_here_on_moved_in_intent(Intent, Other_situation), Situation,
        0.999, 0.0005);
    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    if (io.starts_episode()) {
      future_times_joint = future * tape.joint;
      posterior_person_situation = sum<Intent>(future_times_joint);
      const Over<Real, Person> posterior_person = sum<Situation>(posterior_person_situation);
      smoother::count<Person>(prevalence_uses, io.starts_episode(), posterior_person, Person);
      // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
      posterior_person_intent = sum<Situation>(future_times_joint);
      const Over<Real, Person> posterior_person_b = sum<Intent>(posterior_person_intent);
      const Over<Real, Intent> posterior_intent = sum<Person>(posterior_person_intent);
      smoother::count<Person, Intent>(disposition_uses, io.starts_episode(), posterior_person_b * posterior_intent,
          Person, Intent);
      // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
      const Over<Real, Situation> posterior_situation = sum<Person>(posterior_person_situation);
      smoother::count<Person, Situation>(circumstance_uses, io.starts_episode(), posterior_person * posterior_situation,
          Person, Situation);
    }
  }

  void conclude(auto& io) {
    // 57: summary learning_rate = slope(predicted - prev(predicted), prev(behaviour - predicted))
    if constexpr (wants(for_summaries)) {
      const Real learning_rate = summary::result(past.learning_rate);
      const auto learning_rate_exists = summary::exists(past.learning_rate);
      check(io, site::learning_rate_nan_b, is_nan(learning_rate), learning_rate_exists);
      summarise(io, output::learning_rate, or_missing(learning_rate_exists, learning_rate));
      // 58: summary uncertainty = average(entropy(belief(intent)))
      const Real uncertainty = summary::result(past.uncertainty);
      const auto uncertainty_exists = summary::exists(past.uncertainty);
      check(io, site::uncertainty_nan_b, is_nan(uncertainty), uncertainty_exists);
      summarise(io, output::uncertainty, or_missing(uncertainty_exists, uncertainty));
    }
  }
};

struct Model {
  template <class Setup> using Running = Observer<Setup>;
  static constexpr Sizes sizes{.columns = 2, .params = 6, .responses = 0, .readouts = 27, .states = 3};
  static constexpr Footprint footprints[]{{1017, 1860}, {1017, 1860}, {1238, 2118}, {1281, 2173}, {1017, 1860}};
};
}}  // namespace hunch::kernel
HUNCH_DEFINE_ENTRY(hunch::kernel::Model, HUNCH_PURPOSE)
