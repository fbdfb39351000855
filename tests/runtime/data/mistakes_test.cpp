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
  for (const std::string header : {"PROLIFIC_PID", "subject_nr", "sub_id"}) {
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
  CHECK_THROWS_WITH(told_of(dataset_of(R"([{"rt":[1,2]}])"), "rt"), ContainsSubstring("one row for each trial"));
}

TEST_CASE("formulas that were never calculated get a warning") {
  const auto told = [](const std::string& calculation, int last) {
    const std::string book =
        make_zip({{"xl/workbook.xml", R"(<w><sheet name="One" r:id="a"/>)" + calculation + "</w>"},
                  {"xl/_rels/workbook.xml.rels", R"(<r><r Id="a" Type="/worksheet" Target="a"/></r>)"},
                  {"xl/a", fmt::format(R"(<s><row><c t="str"><v>x</v></c></row><row><c><f>1</f><v>0</v></c></row>)"
                                       R"(<row><c><f>2</f><v>{}</v></c></row></s>)",
                                       last)}});
    return told_of(dataset_of(book), "x");
  };
  CHECK_THAT(told(R"(<calcPr fullCalcOnLoad="1"/>)", 0), ContainsSubstring("every formula in column 'x' holds 0"));
  CHECK(told(R"(<calcPr fullCalcOnLoad="1"/>)", 2).empty());
  CHECK(told("", 0).empty());
}

TEST_CASE("a usual code far from the other values gets a warning") {
  const auto told = [](double first, double step, const std::string& further, const DataOptions& options = {}) {
    std::string text = "x\n" + further;
    for (int i = 0; i < 12; ++i) text += fmt::format("{}\n", first + step * i);
    return told_of(dataset_of(text, options), "x");
  };
  CHECK_THAT(told(0.3, 0.1, "999\n"), ContainsSubstring("999 on 1 row") && ContainsSubstring("--missing 999"));
  CHECK_THAT(told(200, 300, "9999\n9999\n"), ContainsSubstring("--missing 9999"));
  CHECK_THAT(told(200, 300, "-99\n-99\n"), ContainsSubstring("--missing -99"));
  CHECK(told(200, 70, "999\n999\n").empty());
  CHECK(told(0, 9, "99\n").empty());
  CHECK(told(-80, 15, "-99\n-99\n").empty());
  CHECK(told(0.3, 0.1, "999\n", {.missing = {"999"}}).empty());
  CHECK(told(0.3, 0.1, "999\n", {.recode = {"x:999=999"}}).empty());
  CHECK(told_of(dataset_of("x\n0\n99\n99\n"), "x").empty());
}

TEST_CASE("a date among a workbook's numbers gets a warning") {
  const std::string styles =
      R"(<numFmt numFmtId="164" formatCode="dd\.\ mmm"/>)"
      R"(<numFmt numFmtId="165" formatCode="[Red]0.0 &quot;ms&quot;"/><cellStyleXfs><xf/></cellStyleXfs>)"
      R"(<cellXfs><xf numFmtId="165"/><xf numFmtId="164"/><xf numFmtId="14"/>)"
      R"(<xf numFmtId="27"/><xf numFmtId="58"/><xf numFmtId="49"/></cellXfs>)";
  const auto told = [&](int first_style, int second_style) {
    const std::string sheet = fmt::format(R"(<row><c t="str"><v>rt</v></c></row><row><c s="{}"><v>0.5</v></c></row>)"
                                          R"(<row><c s="{}"><v>45413</v></c></row>)",
                                          first_style, second_style);
    return told_of(dataset_of(make_workbook(sheet, styles)), "rt");
  };
  CHECK_THAT(told(0, 1), ContainsSubstring("has a date on line 3"));
  for (const int style : {2, 3, 4}) CHECK_THAT(told(0, style), ContainsSubstring("has a date on line 3"));
  CHECK(told(0, 5).empty());
  CHECK(told(0, 0).empty());
  CHECK(told(1, 2).empty());
}

}  // namespace hunch::test
