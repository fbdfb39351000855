// What the passes decide, and how the result reads.
#include "compiler/passes/plan.hpp"

#include <algorithm>
#include <bit>
#include <regex>
#include <sstream>

#include "compiler/check/load.hpp"
#include "compiler/emit/emit.hpp"
#include "tests/support/catch.hpp"

namespace hunch::ir {
namespace {

typed::Model checked(const std::string& text) { return load_models_from_text({"model.hunch", text}).at(0); }

struct Planned : Program {
  explicit Planned(const std::string& text) : Program(make_plan(checked(text)).observer) {}

  [[nodiscard]] NodeId find(const std::string& name) const {
    const auto found = std::ranges::find(graph.nodes, name, &Node::name);
    INFO(name);
    REQUIRE(found != graph.nodes.end());
    return static_cast<NodeId>(found - graph.nodes.begin());
  }
  [[nodiscard]] const Node& node(const std::string& name) const { return graph[find(name)]; }
  [[nodiscard]] const Placement& placement(const std::string& name) const { return placements[find(name)]; }

  /// The most cells that any one statement of a row visits.
  [[nodiscard]] double widest_loop() const {
    double widest = 0;
    for (const Stage stage : {Stage::data, Stage::row, Stage::backward}) {
      for (NodeId id = 0; id < size(); ++id) {
        const Node& node = graph[id];
        // A kernel that reads a fixed few cells for each of its own has no loop for them.
        const bool is_banded = node.op == Op::reduce && node.function->reads > 0;
        if (node.stage == stage && is_live(id) && (!is_inline(id) || node.op == Op::reduce))
          widest = std::max(widest, is_banded ? graph.cells(node.axes) : graph.visits(node));
      }
    }
    return widest;
  }
};

const std::string learner = R"(
  input x : real
  input y : real
  param rate in [0, 1] = 0.5
  param spread in [0.1, 5] = 1
  let fixed = sum([exp(-k) for k in 1..9])
  let gain = sigmoid(rate)
  let squashed = sigmoid(x)
  memory level start 0 step prev(level) + gain * (squashed - prev(level))
  let guess = fixed * prev(level)
  response y ~ normal(guess, spread)
  readout shown = log(1 + level)
)";

}  // namespace

TEST_CASE("each value is computed as rarely as it can be") {
  const Planned plan(learner);
  CHECK(plan.node("fixed").stage == Stage::constant);
  CHECK(plan.node("gain").stage == Stage::params);
  CHECK(plan.node("squashed").stage == Stage::data);
  CHECK(plan.node("guess").stage == Stage::row);
}

TEST_CASE("a value has tangents only for the parameters that reach it") {
  const Planned plan(learner);
  CHECK(plan.node("squashed").tangents == 0);
  CHECK(plan.node("guess").tangents == plan.node("rate").tangents);
  CHECK(std::popcount(plan.node("guess").tangents) == 1);
}

TEST_CASE("a cell has tangents only for the parameters that reach that cell") {
  const Plan plan = make_plan(checked(R"(
    input x : real[1..12]
    input y : real
    param rates : real[1..12] in [0, 1] = 0.5
    param loadings : real[1..3][1..12] = 0
    param gain = 1
    memory traces : real[1..12] start 0 step prev(traces) + rates * (gain * x - prev(traces))
    let terms : real[1..3][1..12] = [sigmoid(loadings[k] * x) for k in 1..3]
    let factors : real[1..3] = [exp(sum(terms[k])) for k in 1..3]
    let lone = exp(traces[5])
    let guess = sum(traces) + sum(factors) + lone
    response y ~ normal(guess, 1))"),
                              {}, Derivatives::forward);
  const auto tangents_in = [&](const std::string& name) {
    const auto found = std::ranges::find(plan.observer.graph.nodes, name, &Node::name);
    REQUIRE(found != plan.observer.graph.nodes.end());
    return std::popcount(found->tangents);
  };
  CHECK(tangents_in("traces") == 2);
  CHECK(tangents_in("lone") == 2);
  CHECK(tangents_in("factors") == 12);
  CHECK(tangents_in("guess") == 49);
}

TEST_CASE("races, surprises and tables that learn by episodes have a reverse mode") {
  const std::string head = "input x : real[1..30]\nparam weights : real[1..30] in [0.1, 2] = 1\n";
  CHECK(make_plan(checked(head + R"(
    input key : 0..1
    input rt : real
    memory trace : real start 0 step sigmoid(prev(trace) + sum(weights * x))
    response key, rt ~ race([ballistic(trace * k, 1, 0.5, 1) for k in 0..1], 0.1))"),
                  {}, Derivatives::reverse)
            .gradient);
  CHECK(make_plan(checked(head + R"(
    input y : 1..30
    input cue : real
    input rt : real
    table habit -> 1..30 ~ dirichlet(weights)
    state s : bool start uniform step stay(prev(s), sigmoid(sum(weights * x)))
    observe y ~ habit
    observe cue ~ normal(s, 1)
    response rt ~ normal(bayesian_surprise(habit) + corrected_surprise(habit) + corrected_surprise(s), 1))"),
                  {}, Derivatives::reverse)
            .gradient);
  CHECK(make_plan(checked(head + R"(
    input y : bool
    episodes of 4
    table relevance -> 1..30 ~ dirichlet(weights)
    state relevant : 1..30 start relevance
    table outcome(k: 1..30) -> bool ~ dirichlet([weights[k], 1])
    observe y ~ outcome(relevant)
    response y ~ forecast(y))"))
            .gradient);
}

TEST_CASE("models that smooth take reverse mode once many parameters reach them") {
  const std::string observer = GENERATE(R"(
    episodes of 4
    table move(bool) -> bool ~ dirichlet(1)
    state s : bool start uniform step move(prev(s))
    observe y ~ bernoulli(sigmoid(s * sum(weights * x)))
    input rt : real
    let shock = bayesian_surprise(move)
    response rt ~ normal(if known(shock) then shock else 0, 1)
    response y ~ forecast(y))",
                                        R"(
    table emit(k: bool) -> bool = stay(k, 0.7)
    state s : bool start uniform step stay(prev(s), 0.9)
    observe y ~ emit(s)
    estimate emit each row
    input rt : real
    memory fatigue : real start 0 step sigmoid(prev(fatigue) + sum(weights * x) * belief(s)[true])
    response rt ~ normal(fatigue, 1))");
  const auto is_reversed = [&](const std::string& domain) {
    const std::string head =
        "input y : bool\ninput x : real[" + domain + "]\nparam weights : real[" + domain + "] = 1\n";
    return make_plan(checked(head + observer)).gradient.has_value();
  };
  CHECK(is_reversed("1..40"));
  CHECK_FALSE(is_reversed("1..2"));
}

TEST_CASE("a fit computes no readout, and smooths nothing that only a readout needs") {
  CHECK(Planned(learner).placement("shown").purposes == only(kernel::Purpose::readouts));
  const Planned plan(R"(
    input y : bool
    state s : bool start uniform step stay(prev(s), 0.9)
    observe y ~ stay(s, 0.8)
    readout hindsight = smoothed(s))");
  CHECK(plan.users_of(Stage::backward) == only(kernel::Purpose::readouts));
}

TEST_CASE("an observer that no parameter reaches is part of the data's digest") {
  const Planned plan(R"(
    input y : bool
    input r : real
    param noise in [0.1, 1] = 0.5
    state s : 0..9 start uniform step walk(prev(s), 0.2)
    observe y ~ bernoulli(s / 9)
    response r ~ normal(mean(belief(s)), noise))");
  CHECK(plan.node("joint").stage == Stage::data);
}

TEST_CASE("banded steps cost no more than the joint") {
  const std::string step = GENERATE("walk(prev(a), 0.1)", "stay(prev(a), 0.7)", "0.9 * point(prev(a)) + 0.1 * uniform");
  const Planned plan("input y : real\nstate a : 1..30 start uniform step " + step + R"(
    state b : 1..20 start uniform step walk(prev(b), 0.3)
    observe y ~ normal(a + b, 3)
    readout hindsight = mean(smoothed(a)))");
  CHECK(plan.widest_loop() == 30 * 20);
}

TEST_CASE("a state drawn afresh is summed out before it meets the joint") {
  const Planned plan(R"(
    input y : bool
    state a : 1..10 start uniform step walk(prev(a), 0.1)
    state b : 1..10 start uniform step walk(prev(b), 0.1)
    state noise : 1..9 ~ gaussian(a, 2)
    observe y ~ bernoulli(noise / 10)
    readout p = belief(b))");
  CHECK(plan.widest_loop() == 10 * 10);
}

TEST_CASE("a fit reads a belief only on the rows that it scores") {
  const Planned plan(R"(
    input y : bool
    input r : 1..20
    param lapse in [0, 1] = 0.1
    state s : 1..20 start uniform step stay(prev(s), 1 - lapse)
    observe y ~ bernoulli(s / 21)
    let answer = softmax(3 * belief(s))
    response r ~ answer
    readout shown = answer)");
  const std::vector<Guard>& guards = plan.placement("answer_weights").guards;
  REQUIRE(guards.size() == 1);
  CHECK(guards[0].test.flag == plan.find("r_scored"));
  CHECK((guards[0].waived & only(kernel::Purpose::gradient)) == 0);
  CHECK((guards[0].waived & only(kernel::Purpose::readouts)) != 0);
}

TEST_CASE("the sequences of one fit share their counts, in rows along the states") {
  const Plan plan = make_plan(checked(R"(
    input y : 0..4
    table move(i: 0..3) -> 0..3 = normalize([1 + (i == j) for j in 0..3])
    table emit(i: 0..3) -> 0..4 = normalize([1 + i * m for m in 0..4])
    state s : 0..3 start uniform step move(prev(s))
    observe y ~ emit(s)
    estimate move, emit each subject
    summary surprise = total(predictive_surprise()))"));
  const std::vector<Placement> placements = plan.estimator.value_or(Program{}).placements;
  CHECK(std::ranges::count(placements, true, &Placement::is_pooled) == 2);
  CHECK(std::ranges::count(placements, true, &Placement::is_turned) == 2);
}

TEST_CASE("generated code has the modeller's names under the modeller's lines") {
  const std::string code = generate(checked(learner)).code;
  const std::size_t quoted = code.find("// 7: let gain = sigmoid(rate)");
  REQUIRE(quoted != std::string::npos);
  CHECK(code.find("gain = sigmoid(rate);", quoted) != std::string::npos);
  CHECK(code.find("#include <") == std::string::npos);
}

TEST_CASE("the code of the papers' models is short, and has no loop and no numbered name") {
  const auto lines = [](const std::string& code) { return std::ranges::count(code, '\n'); };
  const Generated split = generate(load_models(HUNCH_SOURCE_DIR "/models/split.hunch", {"base"}).at(0));
  const Generated reversal = generate(load_models(HUNCH_SOURCE_DIR "/models/reversal.hunch", {"hidden_state"}).at(0));
  CHECK(lines(split.code) <= 450);
  CHECK(lines(split.simulator) <= 300);
  CHECK(lines(reversal.code) <= 120);
  for (const std::string& code : {split.code, split.simulator, reversal.code}) {
    std::istringstream text(code);
    for (std::string line; std::getline(text, line);) {
      static const std::regex unreadable(R"(\bfor\b|_[0-9]+\b|\(io, [0-9])");
      INFO(line);
      CHECK_FALSE(std::regex_search(line.substr(0, line.find("//")), unreadable));
    }
  }
}

TEST_CASE("a plan prints each statement with its stage and storage") {
  const std::string text = print(make_plan(checked(learner)));
  CHECK(text.find("  params:\n") < text.find("gain%"));
  CHECK_THAT(text, ContainsSubstring("= sigmoid(rate%"));
  CHECK_THAT(text, ContainsSubstring("# row_data, tangents 0b0"));
}

}  // namespace hunch::ir
