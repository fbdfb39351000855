#include "tests/runtime/data/support.hpp"

namespace hunch::test {
namespace {

/// "a: 1 2; b: 3"
std::string by_subject(const Dataset& data, const std::string& header = "x") {
  std::string text;
  for (long subject = 0; subject < data.subjects(); ++subject) {
    text += (subject > 0 ? "; " : "") + data.subject_name(subject) + ":";
    for (long row = 0; row < data.rows(subject); ++row) {
      text.append(" ").append(data.cell(subject, row, data.require(header)).value_or("NA"));
    }
  }
  return text;
}

Dataset two_files(const std::string& first, const std::string& second, const std::string& second_name = "d/b.2.txt") {
  return {{parse_table(first, "c/a.csv"), parse_table(second, second_name)}, {}};
}

}  // namespace

TEST_CASE("subjects come as first seen, and their names stay text") {
  const Dataset data = dataset_of("SubjID,x\n007,1\n7,2\n007,3\n");
  CHECK(by_subject(data) == "007: 1 3; 7: 2");
  CHECK(data.where(0, 1) == "t.csv:4");
  CHECK(data.describe() ==
        "2 subjects (by column 'SubjID'), 3 rows\nnote: t.csv:3: '007' and '7' are read as two subjects");
  CHECK(by_subject(dataset_of("p,day,x\na,1,5\na,2,6\n", {.subject = {"p,day"}})) == "a.1: 5; a.2: 6");
  CHECK(by_subject(dataset_of("subject,x\na,1\nb,2\n", {.subject_per_file = true})) == "t: 1 2");
  CHECK(by_subject(dataset_of("subject,x\na,1\nsubject,x\nb,2\n")) == "a: 1; b: 2");
}

TEST_CASE("doubt about the subjects stops the reading") {
  CHECK_THROWS_WITH(dataset_of("ID,x\n1,1\n"), ContainsSubstring("--subject ID"));
  CHECK_THROWS_WITH(dataset_of("subject,x\na,1\n,2\n"), ContainsSubstring("t.csv:3: the subject is missing"));
  CHECK_THROWS_WITH(dataset_of("p,q\na.b,c\na,b.c\n", {.subject = {"p,q"}}), ContainsSubstring("both be subject"));
  CHECK_THROWS_WITH(two_files("x\n1\n", "x\n2\n", "d/a.tsv"), ContainsSubstring("both be subject 'a'"));
  CHECK_THROWS_WITH(two_files("subject,x\n1,1\n", "x\n2\n"), ContainsSubstring("d/b.2.txt: there is no column"));
  CHECK_THROWS_AS(dataset_of("x\n1\n", {.subject = {"x"}, .subject_per_file = true}), UsageError);
  CHECK_THROWS_AS(Dataset({.files = {data_file("trials.xlsx"), data_file("./trials.xlsx")}}), UsageError);
  CHECK_THAT(dataset_of("subject,participant\n1,a\n1,b\n").describe(), ContainsSubstring("'participant' changes"));
}

TEST_CASE("a closing row of totals is no time step") {
  const std::string totals = "trial,rt\n1,0.5\n2,0.7\nTotal,1.2\n";
  CHECK_THROWS_WITH(dataset_of(totals), ContainsSubstring("t.csv:4") && ContainsSubstring("--where 'trial!=Total'"));
  CHECK(dataset_of(totals, {.where = {"trial!=Total"}}).total_rows() == 2);
  CHECK_THROWS_WITH(dataset_of("subject,key,rt\na,f,1\na,j,3\nMean:,,2\n"), ContainsSubstring("sum up"));
  CHECK(dataset_of("task,rt\nproduct,1\nsum,2\n").total_rows() == 2);
  CHECK(dataset_of("task,rt\nproduct,1\nsum,2\nsum,\n").total_rows() == 3);
}

TEST_CASE("files are joined by their headers") {
  const Dataset data = two_files("x,y\n1,2\n", "z,X\n3,4\n");
  CHECK(by_subject(data) == "a: 1; b.2: 4");
  CHECK(data.headers() == std::vector<std::string>{"x", "y", "z"});
  CHECK_FALSE(data.cell(1, 0, 1));
  CHECK_THROWS_WITH(data.require("y"), ContainsSubstring("d/b.2.txt: there is no column 'y'"));
  CHECK(by_subject(two_files("x,X\n1,2\n", "X,x\n3,4\n")) == "a: 1; b.2: 4");
  const Dataset sessions = two_files("subject,x\ns,1\n", "subject,x\ns,2\n");
  CHECK(by_subject(sessions) == "s: 1 2");
  CHECK_THAT(sessions.describe(), ContainsSubstring("joined in that order"));
}

TEST_CASE("--where keeps the rows that match every condition") {
  const std::string text = "subject,phase,x\n07,Test,1\n07,practice,2\n7,test,3.0\n,,4\n";
  const auto kept = [&](const std::vector<std::string>& where) {
    return by_subject(dataset_of(text, {.where = where}));
  };
  CHECK(kept({"phase=test"}) == "07: 1; 7: 3.0");
  CHECK(kept({"x=2,3"}) == "07: 2; 7: 3.0");
  CHECK(kept({"subject=7"}) == "7: 3.0");
  CHECK(kept({"subject!=NA", "phase!=test"}) == "07: 2");
  CHECK_THROWS_WITH(kept({"phase=tset"}), ContainsSubstring("no row is left") && ContainsSubstring("Test, practice"));
  CHECK_THROWS_AS(kept({"phase"}), UsageError);
  CHECK(kept({"x>=2", "x<4"}) == "07: 2; 7: 3.0");
  CHECK(kept({"x>1", "x<=2"}) == "07: 2");
  for (const char* wrong : {"x>two", "x>1,2", "x<", "x==2", "<2"}) CHECK_THROWS_AS(kept({wrong}), UsageError);
  CHECK_THROWS_WITH(kept({"phase>1"}), ContainsSubstring("t.csv:2: 'Test' in column 'phase' is not a number"));
  CHECK(dataset_of("n,x\n1,1\nNA,2\nwarm,3\n", {.where = {"n<5", "n!=warm"}}).total_rows() == 1);
  CHECK_THROWS_WITH(dataset_of("subject,x\ns1,1\ns2,2\n", {.where = {"subject!=S1"}}),
                    ContainsSubstring("did you mean 's1'?"));
  CHECK(by_subject(dataset_of("subject,x\ns1,1\nS1,2\n", {.where = {"subject!=S1"}})) == "s1: 1");
  CHECK_THAT(dataset_of(text, {.where = {"phase!=,practise"}}).describe(),
             ContainsSubstring("3 rows of 4") && ContainsSubstring("no row has 'practise'"));
}

TEST_CASE("a kept column is constant, or an error") {
  const Dataset data = dataset_of("subject,drug,x\na,none,1\na,none,TRUE\nb,NA,2\nb,,oops\n", {.keep = {"drug", "x"}});
  CHECK(data.kept() == std::vector{1, 2});
  CHECK(data.constant(0, 1) == "none");
  CHECK_FALSE(data.constant(1, 1));
  CHECK_THROWS_WITH(data.constant(1, 2), ContainsSubstring("t.csv:5: column 'x' changes from '2' to 'oops'"));
  CHECK(data.numbers(0, 2) == std::vector<double>{1, 1});
  CHECK_THROWS_WITH(data.numbers(1, 2), ContainsSubstring("t.csv:5: 'oops'"));
}

}  // namespace hunch::test
