// The simulator of split.hunch:negativity, as hunch generates it. Edit the model, not this file.
#include "runtime/kernel/kernels.hpp"

namespace hunch::kernel { namespace {
constexpr Axis<0, 3> Person; constexpr Axis<1, 5> Intent; constexpr Axis<2, 5> Situation;
constexpr Axis<3, 11> Behaviour; constexpr Axis<4, 5> prev_situation; constexpr Axis<5, 5> Other_situation;
constexpr Axis<6, 5> prev_intent;
constexpr auto person_numbers = constants<Person>({{0.0, 0.5, 1.0}});
constexpr auto intent_numbers = constants<Intent>({{0.0, 0.25, 0.5, 0.75, 1.0}});
constexpr auto situation_numbers = constants<Situation>({{-2.0, -1.0, 0.0, 1.0, 2.0}});
constexpr auto behaviour_numbers = constants<Behaviour>({{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}});
namespace site { enum { prevalence_bad_prior, prevalence_empty_prior, intents_bad_sd = 3, disposition_bad_prior,
    disposition_empty_prior, circumstance_bad_prior = 9, circumstance_empty_prior, behaviour_bad_mean = 12,
    behaviour_bad_sd, cue_bad_mean, cue_bad_sd, row_impossible, prevalence_empty_row = 33, disposition_empty_row = 35,
    circumstance_empty_row = 37, joint_underflow }; }
namespace column { enum { behaviour, cue, true_person, true_intent, true_situation }; }
namespace param { enum { psi_split, psi_bad, psi_ext, sd_obs, sd_int, sd_cue }; }
namespace input { enum { behaviour, cue }; }
namespace draw { enum { behaviour_by_model = 1, cue_by_model = 4, person_start = 6, intent_start = 8, intent_step,
    situation_start, situation_step }; }

template <class Setup> struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  static constexpr Episodes episodes = Episodes::learned_from;
  static constexpr bool sweeps = true;
  struct Carried {
    Over<Real, Person, Intent> disposition;
    Over<Real, Person> prevalence;
    Level true_person, true_intent, true_situation;
    Over<Real, Person, Situation> circumstance;
    Over<Real, Person, Intent, Situation> joint, loss_by_cell;
    DataFlag seen_in_episode;
    underflow::Loss<Real> loss;
  } past;
  struct RowData {
    DataFlag behaviour_known, cue_known;
    DataLevel behaviour, cue;
  };
  struct Tape {
    Over<Real, Intent, Situation> likelihood;
    Over<Real, Person, Intent, Situation> joint;
    Real inverse_total, scale;
  };
  Over<Const, Person, Intent> intents_closeness;
  Over<Real, Person, Intent> intents, disposition, posterior_person_intent, disposition_uses, disposition_after;
  Over<Flag, Person, Intent> disposition_present;
  Over<Real, Person> prevalence_prior, prevalence, prevalence_uses;
  Over<Flag, Person> prevalence_present;
  Over<Const, Person, Situation> pressures;
  Over<Real, Person, Situation> situations, circumstance, posterior_person_situation, circumstance_uses,
      circumstance_after;
  Over<Flag, Person, Situation> circumstance_present;
  Over<Real, Behaviour> behaviour_closeness;
  Real behaviour_sharpness, cue_sharpness, joint_total;
  Flaw<Real> behaviour_bad_sd, cue_bad_sd;
  Over<Real, Person, Intent, Situation> start, future_times_joint, lost_after;
  Over<Real, Person, Intent, prev_situation> past_joint_moved_in_prev_intent, lost_before_moved_in_prev_intent;
  Over<Const, Intent, Situation, Behaviour> behaviour_closeness_b;
  Over<Real, Intent, Situation, Behaviour> behaviour_weights, p_behaviour;
  Over<Const, Situation, Other_situation> cue_closeness_b;
  Over<Real, Situation, Other_situation> p_cue;
  Over<Real, Intent, Situation> from_next_row;
  DataFlag seen_in_episode;

  void set_constants(auto& io) {
    // 21: let intents(p: Person) : real[Intent] = gaussian(p, if p == integrated then sd_int else 0.1)
    intents_closeness = gaussian::closeness<Intent>(intent_numbers, person_numbers, 0.0, 1.0);
    // 25: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    const Over<Const, Person, Situation> pressures_weights = (1.0 - person_numbers) *
        where(0.0 < situation_numbers, 1.0, 0.0) + person_numbers * where(situation_numbers < 0.0, 1.0, 0.0);
    pressures = categorical::normalized<Situation>(pressures_weights);
    // 43: observe cue ~ gaussian(situation, sd_cue)
    cue_closeness_b = gaussian::closeness<Other_situation>(situation_numbers(Other_situation), situation_numbers, -2.0,
        2.0);
    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    behaviour_closeness_b = gaussian::closeness<Behaviour>(behaviour_numbers,
        intent_numbers + situation_numbers * where(0.0 < situation_numbers, 0.3, 0.0), 0.0, 1.0);
  }

  void prepare(auto& io) {
    const Real sd_int = parameter<Real>(io, param::sd_int);
    const Real psi_split = parameter<Real>(io, param::psi_split);
    const Real psi_bad = parameter<Real>(io, param::psi_bad);
    const Real psi_ext = parameter<Real>(io, param::psi_ext);
    const Real sd_obs = parameter<Real>(io, param::sd_obs);
    const Real sd_cue = parameter<Real>(io, param::sd_cue);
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
    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 30:   rate 0.1 retain 0.75 toward 0
    prevalence_prior = entries<Person>(psi_split * psi_bad, 1.0 - psi_split, psi_split * (1.0 - psi_bad));
    check(io, site::prevalence_bad_prior, any_of<Person>(dirichlet::bad_prior(prevalence_prior)));
    check(io, site::prevalence_empty_prior, vanishes(sum<Person>(prevalence_prior)));
    prevalence_present = 0.0 < prevalence_prior;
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
    behaviour_sharpness = gaussian::sharpness(sd_obs);
    behaviour_weights = exp(behaviour_closeness_b * behaviour_sharpness);
    p_behaviour = categorical::normalized<Behaviour>(behaviour_weights);
    check(io, site::behaviour_bad_sd, behaviour_bad_sd, io.is_from_model(input::behaviour));
    // 43: observe cue ~ gaussian(situation, sd_cue)
    cue_bad_sd = gaussian::bad_sd(sd_cue);
    cue_sharpness = gaussian::sharpness(sd_cue);
    const Over<Real, Situation, Other_situation> cue_weights = exp(cue_closeness_b * cue_sharpness);
    p_cue = categorical::normalized<Other_situation>(cue_weights);
    check(io, site::cue_bad_sd, cue_bad_sd, io.is_from_model(input::cue));
  }

  void read_row(auto& io, RowData& data) {
    data.behaviour_known = is_known(read(io, column::behaviour));
    data.behaviour = as_level(read(io, column::behaviour));
    data.cue_known = is_known(read(io, column::cue));
    data.cue = as_level(read(io, column::cue));
  }

  void begin_episode(auto& io) {
    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    prevalence = where(io.in_first_episode(), prevalence_prior, past.prevalence);
    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    disposition = where(io.in_first_episode(), intents, past.disposition);
    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    circumstance = where(io.in_first_episode(), situations, past.circumstance);
    // 38: state person : Person start prevalence
    const Over<Real, Person> prevalence_mean = categorical::normalized<Person>(prevalence);
    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    const Over<Real, Person> disposition_total_by_person = sum<Intent>(disposition);
    // Predict.
    const Over<Real, Person, Intent> person_start_times_intent_start =
        prevalence_mean * (disposition / disposition_total_by_person);
    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    const Over<Real, Person, Situation> circumstance_mean = categorical::normalized<Situation>(circumstance);
    // Predict.
    start = person_start_times_intent_start * circumstance_mean;
  }

  void row(auto& io, const RowData& data, Tape& tape) {
    if (io.starts_episode()) past.seen_in_episode = false;
    // 38: state person : Person start prevalence
    const Level true_person = io.starts_episode() ? Level(categorical::draw<Person>(prevalence,
        stream(io, draw::person_start))) : past.true_person;
    write(io, column::true_person, position(true_person));
    past.true_person = true_person;
    // 39: state intent : Intent start disposition(person) step walk(prev(intent), 0.001)
    const Level true_intent = io.starts_episode() ? Level(categorical::draw<Intent>(disposition(true_person, Intent),
        stream(io, draw::intent_start))) : Level(categorical::draw<Intent>(moves::walk(Intent, past.true_intent, 0.001,
        5), stream(io, draw::intent_step)));
    write(io, column::true_intent, position(true_intent));
    past.true_intent = true_intent;
    // 40: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    const Level true_situation = io.starts_episode() ? Level(categorical::draw<Situation>(circumstance(true_person,
        Situation), stream(io, draw::situation_start))) : Level(categorical::draw<Situation>(moves::walk(Situation,
        past.true_situation, 0.001, 5), stream(io, draw::situation_step)));
    write(io, column::true_situation, position(true_situation));
    past.true_situation = true_situation;
    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    const Real true_situation_number = position(true_situation) - 2.0;
    if (io.is_from_model(input::behaviour)) {
      const Real behaviour_centre = intent_numbers(true_intent) + true_situation_number *
          where(0.0 < true_situation_number, 0.3, 0.0);
      behaviour_closeness = gaussian::closeness<Behaviour>(behaviour_numbers, behaviour_centre, 0.0, 1.0);
      check(io, site::behaviour_bad_mean, gaussian::bad_mean(behaviour_centre));
    }
    const auto drawn_behaviour_known = io.is_from_model(input::behaviour) || data.behaviour_known;
    const Level drawn_behaviour = io.is_from_model(input::behaviour) ?
        Level(categorical::draw<Behaviour>(exp(behaviour_closeness * behaviour_sharpness),
        stream(io, draw::behaviour_by_model))) : Level(data.behaviour);
    const auto drawn_cue_known = io.is_from_model(input::cue) || data.cue_known;
    Over<Real, Situation> cue_closeness{};
    if (io.is_from_model(input::cue)) {
      check(io, site::cue_bad_mean, gaussian::bad_mean(true_situation_number));
      // 43: observe cue ~ gaussian(situation, sd_cue)
      cue_closeness = gaussian::closeness<Situation>(situation_numbers, true_situation_number, -2.0, 2.0);
    }
    // 8: input behaviour : Behaviour
    write(io, column::behaviour, or_missing(drawn_behaviour_known, position(drawn_behaviour)));
    const Level drawn_cue = io.is_from_model(input::cue) ? Level(categorical::draw<Situation>(exp(cue_closeness *
        cue_sharpness), stream(io, draw::cue_by_model))) : Level(data.cue);
    // 9: input cue : Situation
    write(io, column::cue, or_missing(drawn_cue_known, position(drawn_cue)));
    // 42: observe behaviour ~ gaussian(intent + situation * (if situation > 0 then fav else unfav), sd_obs)
    check(io, site::behaviour_bad_sd, behaviour_bad_sd, drawn_behaviour_known);
    // 43: observe cue ~ gaussian(situation, sd_cue)
    check(io, site::cue_bad_sd, cue_bad_sd, drawn_cue_known);
    const Over<Real, Situation> cue_likelihood = where(drawn_cue_known, p_cue(Situation, drawn_cue), 1.0);
    // Predict.
    if (!io.starts_episode()) past_joint_moved_in_prev_intent =
        filter::walk<prev_intent>(past.joint(Person, prev_intent, prev_situation), Intent, 0.999, 0.0005);
    // Condition on the observations, and rescale.
    tape.likelihood = cue_likelihood * where(drawn_behaviour_known, p_behaviour(Intent, Situation, drawn_behaviour),
        1.0);
    tape.joint = filter::condition(where(io.starts_episode(), start,
        filter::walk<prev_situation>(past_joint_moved_in_prev_intent, Situation, 0.999, 0.0005)), tape.likelihood);
    joint_total = sum<Person, Situation, Intent>(tape.joint);
    check(io, site::row_impossible, vanishes(joint_total));
    tape.scale = filter::scale(joint_total);
    if (!io.ends_episode()) past.joint = tape.joint * tape.scale;
    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    const auto anything_seen = drawn_behaviour_known || drawn_cue_known;
    seen_in_episode = past.seen_in_episode || anything_seen;
    past.seen_in_episode = seen_in_episode;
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
    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    disposition_after = where(disposition_present, dirichlet::learn(disposition,
        where(seen_in_episode, disposition_uses, 0.0), where(Person == 1, 0.1, 0.0), where(Person == 1, 0.9, 1.0)),
        0.0);
    check(io, site::disposition_empty_row, any_of<Person>(bad_total(sum<Intent>(disposition_after))));
    past.disposition = disposition_after;
    // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    const Over<Real, Person> prevalence_after = where(prevalence_present,
        dirichlet::learn(prevalence, where(seen_in_episode, prevalence_uses, 0.0), 0.1, 0.75), 0.0);
    check(io, site::prevalence_empty_row, bad_total(sum<Person>(prevalence_after)));
    past.prevalence = prevalence_after;
    // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
    circumstance_after = where(circumstance_present, dirichlet::learn(circumstance,
        where(seen_in_episode, circumstance_uses, 0.0), 0.1, 0.9), 0.0);
    check(io, site::circumstance_empty_row, any_of<Person>(bad_total(sum<Situation>(circumstance_after))));
    past.circumstance = circumstance_after;
  }

  void backward(auto& io, const RowData& data, Tape& tape) {
    if (io.ends_episode()) disposition_uses = 0.0;
    if (io.ends_episode()) prevalence_uses = 0.0;
    if (io.ends_episode()) circumstance_uses = 0.0;
    // The likelihood of the episode's later rows.
    const Over<Real, Intent, Situation> future = where(io.ends_episode(), tape.inverse_total,
        smoother::rescaled(from_next_row, tape.scale));
    const Over<Real, Intent, Situation> from_here_on = tape.likelihood * future;
    const Over<Real, prev_intent, Situation> from_here_on_moved_in_intent =
        filter::walk<Intent>(from_here_on, prev_intent, 0.999, 0.0005);
    from_next_row = filter::walk<Other_situation>(from_here_on_moved_in_intent(Intent, Other_situation), Situation,
        0.999, 0.0005);
    // 31: table disposition(p: Person) -> Intent ~ dirichlet(intents(p))
    if (io.starts_episode()) {
      future_times_joint = future * tape.joint;
      posterior_person_intent = sum<Situation>(future_times_joint);
      const Over<Real, Person> posterior_person = sum<Intent>(posterior_person_intent);
      const Over<Real, Intent> posterior_intent = sum<Person>(posterior_person_intent);
      smoother::count<Person, Intent>(disposition_uses, io.starts_episode(), posterior_person * posterior_intent,
          Person, Intent);
      // 29: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
      posterior_person_situation = sum<Intent>(future_times_joint);
      const Over<Real, Person> posterior_person_by_person = sum<Situation>(posterior_person_situation);
      smoother::count<Person>(prevalence_uses, io.starts_episode(), posterior_person_by_person, Person);
      // 33: table circumstance(p: Person) -> Situation ~ dirichlet(situations(p))
      const Over<Real, Situation> posterior_situation = sum<Person>(posterior_person_situation);
      smoother::count<Person, Situation>(circumstance_uses, io.starts_episode(),
          posterior_person_by_person * posterior_situation, Person, Situation);
    }
  }
};

struct Model {
  template <class Setup> using Running = Simulator<Setup>;
  static constexpr Sizes sizes{.columns = 2, .params = 6, .responses = 0, .readouts = 27, .states = 3};
};
}}  // namespace hunch::kernel
HUNCH_DEFINE_ENTRY(hunch::kernel::Model, simulate)
