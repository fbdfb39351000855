// Files and options that read without an error, and that would give a plausible wrong number unless hunch spoke up.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runtime/data/dataset/binding.hpp"
#include "tests/runtime/data/support.hpp"
#include "tests/support/zip.hpp"

namespace hunch::test {
namespace {

const Levels left_right{{"left", "right"}, {1, 2}, true};

/// All the warnings that a model with this one input gets.
std::string told_of(const Dataset& data, const std::string& name, const Levels& levels = {}) {
  const Binding binding(data, {.inputs = {{.name = name, .columns = {name}, .levels = levels, .read = true}}});
  return fmt::format("{}", fmt::join(binding.warnings(), "\n"));
}

}  // namespace

TEST_CASE("a namesake in a saved MATLAB workspace is not read in silence") {
  const auto workspace = [](DataOptions options) {
    options.files = {data_file("workspace.mat")};
    return Dataset(options);
  };
  CHECK_THROWS_WITH(told_of(workspace({}), "choice"), ContainsSubstring("--column choice=data.choice"));
  CHECK(told_of(workspace({.column = {"choice=data.choice"}}), "choice").empty());
  CHECK_THAT(told_of(workspace({}), "rt"), ContainsSubstring("'data.RT' is a vector"));
  CHECK_THAT(told_of(workspace({}), "reward"), ContainsSubstring("data.reward is read, and not practice.reward"));
  CHECK(told_of(workspace({}), "session").empty());
  const Dataset practice = workspace({.sheet = "practice"});
  CHECK(practice.numbers(0, practice.require("reward")) == std::vector<double>{5, 6});
}

TEST_CASE("a point that may group thousands gets a warning") {
  CHECK_THAT(told_of(dataset_of("n;rt\n1;987\n2;1.050\n"), "rt"), ContainsSubstring("987 beside 1.050"));
  for (const char* const plain : {"rt\n987\n1.050\n0.5\n", "rt\n2\n1.050\n", "rt\n987\n1050\n1.050\n", "rt\n987\n"})
    CHECK(told_of(dataset_of(plain), "rt").empty());
}

TEST_CASE("a --missing token that no cell has is named") {
  const std::string text = "rt,n\n-999.0,1\nNA,2\n";
  CHECK_THAT(dataset_of(text, {.missing = {"999"}}).describe(), ContainsSubstring("no cell is '999'"));
  CHECK_THAT(dataset_of(text, {.missing = {"-999", "NA"}}).describe(), !ContainsSubstring("note"));
  CHECK_THROWS_WITH(dataset_of(text, {.missing = {"-999,-99"}}), ContainsSubstring("a --missing of its own"));
}

TEST_CASE("a --recode that no cell matches is named") {
  const Dataset data = dataset_of("x\nleft\nright\n", {.recode = {"x:left=right,rihgt=left"}});
  CHECK(told_of(data, "x", left_right) == "--recode x: no cell is 'rihgt'; the column has: left, right");
}

TEST_CASE("the keys for a full stop and a comma can be recoded") {
  const std::string keys = "n,x\n1,z\n2,.\n";
  CHECK_THAT(told_of(dataset_of(keys, {.recode = {"x:z=left"}}), "x", left_right), ContainsSubstring("x:.=LEVEL"));
  CHECK(told_of(dataset_of(keys, {.recode = {"x:z=left,.=right"}}), "x", left_right).empty());
  const Dataset commas = dataset_of("n,x\n1,\",\"\n2,\"['j', 'f']\"\n3,z\n4,\"\"\"\"\n",
                                    {.recode = {R"(x:"=left,","=left,"['j', 'f']"=NA,z=right)"}});
  CHECK(told_of(commas, "x", left_right).empty());
}

TEST_CASE("a closing row of means is found under any label") {
  const std::string trials = "trial,choice,rt\n1,left,0.5\n2,right,0.73\n";
  for (const char* const closing : {"Mittelwert,,0.615\n", "M,,0.62\nSD,,0.16\n", "Summe,,1.23\n"})
    CHECK_THROWS_WITH(dataset_of(trials + closing), ContainsSubstring("t.csv:4") && ContainsSubstring("sum up"));
  for (const char* const closing : {",,0.615\n", "Median,,0.7\n"})
    CHECK_THAT(dataset_of(trials + closing).describe(), ContainsSubstring("t.csv:4: this closing row"));
  for (const char* const last_trial : {"3,,0.615\n", ",left,0.9\n", ",left,0.5\n"})
    CHECK_THAT(dataset_of(trials + last_trial).describe(), !ContainsSubstring("note"));
}

TEST_CASE("Gorilla's closing line is no row") {
  CHECK(read_as("a,b\n1,2\nEND OF FILE\n") == "a|b / 1|2");
  CHECK(read_as("a,b\n1,2\nEND OF FILE,\n") == "a|b / 1|2");
  const std::string sheet = R"(<row><c t="str"><v>a</v></c><c t="str"><v>b</v></c></row>)"
                            R"(<row><c><v>1</v></c><c><v>2</v></c></row><row><c t="str"><v>END OF FILE</v></c></row>)";
  CHECK(read_as(make_workbook(sheet)) == "a|b / 1|2");
}

TEST_CASE("signs that subjects are joined get a note") {
  for (const std::string header : {"Participant Private ID", "subject_nr", "subj_idx", "sub_id"}) {
    CHECK_THAT(dataset_of(header + ",x\n1,1\n2,1\n").describe(), ContainsSubstring("'" + header + "' changes"));
    CHECK_THAT(dataset_of(header + ",x\n1,1\n1,2\n").describe(), !ContainsSubstring("note"));
  }
  CHECK_THAT(dataset_of("subjective_value,x\n1,1\n2,1\n").describe(), !ContainsSubstring("note"));
  CHECK_THAT(dataset_of("subject,x\n1.23457E+11,1\n").describe(), ContainsSubstring("a spreadsheet rounded"));
}

TEST_CASE("a row that was commented out gets a note") {
  CHECK_THAT(dataset_of("trial,x\n1,1\n#2,9\n3,1\n").describe(), ContainsSubstring("line 3 starts with #"));
  CHECK_THAT(dataset_of("colour,x\n#ff0000,1\n#00ff00,2\n").describe(), !ContainsSubstring("note"));
}

TEST_CASE("a JSON key that changes its case gets a warning") {
  CHECK_THAT(told_of(dataset_of("{\"rt\":1}\n{\"RT\":2}\n"), "rt"), ContainsSubstring("'rt' and others 'RT'"));
  CHECK(told_of(dataset_of("{\"s\":1,\"S\":2}\n{\"s\":1,\"S\":2}\n"), "s").empty());
}

TEST_CASE("JSON of another shape is told how to be saved") {
  CHECK_THROWS_WITH(told_of(dataset_of(R"({"rt":{"0":0.5,"1":0.6}})"), "rt"), ContainsSubstring("orient='records'"));
  CHECK_THROWS_WITH(read_as(R"([{"rt":1}][{"rt":2}])"), ContainsSubstring("on a line of its own"));
  CHECK_THROWS_WITH(told_of(dataset_of(R"([{"rt":[1,2]}])"), "rt"), ContainsSubstring("one row for each trial"));
}

TEST_CASE("a date among a workbook's numbers gets a warning") {
  const std::string styles =
      R"(<numFmt numFmtId="164" formatCode="dd\.\ mmm"/>)"
      R"(<numFmt numFmtId="165" formatCode="[Red]0.0 &quot;ms&quot;"/><cellStyleXfs><xf/></cellStyleXfs>)"
      R"(<cellXfs><xf numFmtId="165"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs>)";
  const auto told = [&](int first_style, int second_style) {
    const std::string sheet = fmt::format(R"(<row><c t="str"><v>rt</v></c></row><row><c s="{}"><v>0.5</v></c></row>)"
                                          R"(<row><c s="{}"><v>45413</v></c></row>)",
                                          first_style, second_style);
    return told_of(dataset_of(make_workbook(sheet, styles)), "rt");
  };
  CHECK_THAT(told(0, 1), ContainsSubstring("has a date on line 3"));
  CHECK_THAT(told(0, 2), ContainsSubstring("has a date on line 3"));
  CHECK(told(0, 0).empty());
  CHECK(told(1, 2).empty());
}

}  // namespace hunch::test
