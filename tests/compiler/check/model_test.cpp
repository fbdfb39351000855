// What the front end hands on: the model of a text however it was saved, its description, and its differences.
#include <limits>

#include "compiler/check/resolve/difference.hpp"
#include "compiler/model/describe.hpp"
#include "tests/compiler/check/support.hpp"
#include "tests/support/program.hpp"

namespace hunch::test {

TEST_CASE("a file may have a byte-order mark and any line end") {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const std::string text = "\xEF\xBB\xBF# a comment" + end + "param τ = 1 # another" + end;
    CHECK(load(text).front().params.at(0).name == "τ");
    CHECK(errors_in(text + "let\tψ = σ").starts_with("model.hunch:3:9: error[unknown-name]"));
  }
}

TEST_CASE("text that is not UTF-8 is refused at its first fault") {
  CHECK(errors_in("let a = 1\n# gr\xFCn") ==
        R"(model.hunch:2:5: error[encoding]: the file is not UTF-8 text from here on
    2 | # gr
      |     ^
hint: save it with the encoding UTF-8)");
  CHECK(errors_in(std::string("\xFF\xFEl\0e\0t\0", 8)).starts_with("model.hunch:1:1: error[encoding]"));
  for (const std::string bytes : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    CHECK_THAT(errors_in("# " + bytes), ContainsSubstring("error[encoding]"));
  }
}

TEST_CASE("a damaged file gets a message that names the damage") {
  CHECK_THAT(errors_in(std::string("let a = 1\0", 10)), ContainsSubstring("a zero byte"));
  CHECK_THAT(errors_in("\x1B[32mlet a = 1"), ContainsSubstring("colour code"));
  const Sandbox sandbox;
  sandbox.write("blank.hunch", "\n");
  CHECK_THROWS_WITH(load_models(sandbox.path("blank.hunch").string()), ContainsSubstring("is empty"));
}

TEST_CASE("a message holds no control character of the file's") {
  CHECK(errors_in("import \"\x1B[2J\" # \x1B[2J").find('\x1B') == std::string::npos);
}

TEST_CASE("numbers are read exactly") {
  const typed::Model model = load("param a = 0.30000000000000004 param b = 4.9e-324 param c = .5E+1").front();
  CHECK(model.params[0].value[0] == 0.1 + 0.2);
  CHECK(model.params[1].value[0] == std::numeric_limits<double>::denorm_min());
  CHECK(model.params[2].value[0] == 5);
}

TEST_CASE("models are chosen by name, and only those are checked") {
  const Source source{"three.hunch", "model a {} model b {} model broken { readout r = nothing }"};
  const std::vector<typed::Model> models = load_models_from_text(source, {"b", "a"});
  REQUIRE(models.size() == 2);
  CHECK(models[0].name == "b");
  CHECK_THROWS_AS(load_models_from_text(source), ModelError);
  CHECK_THROWS_AS(load_models_from_text(source, {"c"}), UsageError);
  CHECK_THROWS_WITH(load_models(in_project("models").string()), ContainsSubstring("it is a folder"));
}

TEST_CASE("only the arguments of a let that go into a jump make steps") {
  const ModelInfo info = describe(load(R"(
    input x : real
    input y : real
    param gain = 1
    param threshold = 0
    param far = 0
    let gate(size: real, level: real) = if x > level then size else 0
    let outer(a: real, b: real) = gate(a, 2 * b)
    response y ~ normal(gate(gain, threshold) + outer(gain, far), 1))")
                                      .front());
  CHECK_FALSE(info.params[0].stepped);
  CHECK(info.params[1].stepped);
  CHECK(info.params[2].stepped);
}

TEST_CASE("the description names columns, and says what reads each input") {
  const ModelInfo info = describe(load(R"(
    input cost : real[{low, high}] from "price"
    input choice : bool
    input outcome : bool ~ bernoulli(if choice then 0.8 else 0.2)
    input rt : real
    param speed : real[bool] in [0, [1, 2]] = 0.5 ~ beta(2, 3)
    param noise = 1
    table pays(bool) -> bool ~ dirichlet(1)
    observe outcome ~ pays(choice)
    response rt ~ normal(speed[choice] * cost[low], noise)
    readout both = [point((a, choice)) for a in grid(0, 0.5, 2)][0]
    reset by block, session
    episodes of 3)")
                                      .front());
  using Names = std::vector<std::string>;
  CHECK(info.inputs[0].columns == Names{"price.low", "price.high"});
  CHECK_FALSE(info.inputs[0].read_by_observer);
  CHECK(info.inputs[1].read_by_observer);
  CHECK_FALSE(info.inputs[1].drawn_by_model);
  CHECK(info.inputs[2].drawn_by_model);
  CHECK(info.inputs[2].task_reads == std::vector{1});
  CHECK(info.params[1].name == "speed.true");
  CHECK(info.params[1].upper == 2);
  CHECK(info.params[1].prior.value_or(PriorInfo()).family == PriorInfo::Family::beta);
  CHECK_FALSE(info.params[1].response_sd);
  CHECK(info.params[2].response_sd);
  CHECK(info.responses[0].reads == std::vector{0, 1});
  CHECK(info.readouts.at(3).name == "both.0.5.true");
  CHECK(info.reset_by == Names{"block", "session"});
  CHECK(info.episodes_of == 3);
}

TEST_CASE("a difference shows what is replaced, dropped and added") {
  const std::vector<typed::Model> models = load(R"(param rate = 1
model a { readout old = rate }
model b {
  let rate = 2 *
    3
  reset by block
})");
  CHECK(difference(models[0], models[1]) == R"(--- model.hunch:a
+++ model.hunch:b

- param rate = 1    # model.hunch:1
+ let rate = 2 *
+   3    # model.hunch:4

- readout old = rate    # model.hunch:2

+ reset by block    # model.hunch:6
)");
}

TEST_CASE("only meaning makes a difference") {
  const std::string text = "input y : bool table t -> bool ~ dirichlet(1) rate 0.5 retain 1 - 0.1 * 2 observe y ~ t";
  const auto is_same = [&](const std::string& other) {
    return difference(load(text).front(), load(other).front()).ends_with("They declare the same.\n");
  };
  CHECK(is_same("observe y ~ (t) # seen\ninput y:bool table t->bool~dirichlet(1.0) retain 1-(.1*2) rate 5e-1"));
  for (const auto& [from, to] : {std::pair("0.5", "0.6"),
                                 {"1 - 0.1", "(1 - 0.1)"},
                                 {" rate 0.5", ""},
                                 {"* 2", "* 2 outer"},
                                 {": bool", ": bool from \"z\""},
                                 {"-> bool", "-> {false: 0, true: 1}"},
                                 {"~ t", "~ t when y"}}) {
    const std::vector<std::string> parts = pieces(text, from);
    INFO(to);
    CHECK_FALSE(is_same(parts.at(0) + to + parts.at(1)));
  }
}

}  // namespace hunch::test
