#include <cmath>
#include <random>

#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"
#include "tests/runtime/data/support.hpp"
#include "tests/support/program.hpp"

namespace hunch::test {
using namespace std::string_literals;

TEST_CASE("a table reads the same however it was saved") {
  const std::string saved = GENERATE(
      as<std::string>{}, "trial,arm,rt\n1,left,0.5\n2,right,1.25\n", "trial,arm,rt\r\n1,left,0.5\r\n2,right,1.25",
      "trial,arm,rt\r1,left,0.5\r2,right,1.25\r", "trial,arm,rt\r\r\n1,left,0.5\n2,right,1.25\r\n\x1A",
      "\xEF\xBB\xBFtrial,arm,rt\n1,left,0.5\n2,right,1.25\n", "trial;arm;rt\n1;left;0,5\n2;right;1,25\n",
      "trial\tarm\trt\n1\tleft\t0,5\n2\tright\t1,25\n", "trial|arm|rt\n1|left|0.5\n2|right|1.25\n",
      "  trial  arm   rt\n  1  left  0.5 \n  2 right\t1.25\n", "trial arm rt\n1 left 0,5\n2 right 1,25\n",
      "trial,arm,rt\n1,left,\"0,5\"\n2,right,\"1,25\"\n", "trial , arm, rt \n1, \"left\" , 0.5\n2,\u00A0right, 1.25\n",
      "\"trial\",\"arm\",\"rt\"\n\"1\",\"left\",\"0.5\"\n\"2\",\"right\",\"1.25\"\n",
      "trial,arm,rt,,\n1,left,0.5,,\n,,,,\n\n  \n2,right,1.25,,\n,,,,\n", "trial,arm,rt\n1,left,0.5,\n2,right,1.25,\n",
      "trial,arm,rt,\n1,left,0.5\n2,right,1.25\n", "A study of choice\n\ntrial,arm,rt\n1,left,0.5\n2,right,1.25\n",
      "Study,,\nBy,Someone,\nVersion,2,\n,,\ntrial,arm,rt\n1,left,0.5\n2,right,1.25\n",
      "Study one, wave two, final, really\ntrial,arm,rt\n1,left,0.5\n2,right,1.25\n",
      "Design,,Response\ntrial,arm,rt\n1,left,0.5\n2,right,1.25\n",
      "C:\\data\\my study.edat2\ntrial\tarm\trt\n1\tleft\t0.5\n2\tright\t1.25\n",
      "# said, \"hello\n% b\ntrial,arm,rt\n1,left,0.5\n# pause\n2,right,1.25\n",
      "# trial arm rt\n1 left 0.5\n2 right 1.25\n", "sep=;\ntrial;arm;rt\n1;left;0.5\n2;right;1.25\n",
      "```csv\ntrial,arm,rt\n1,left,0.5\n2,right,1.25\n```\n", "trial,arm,rt\n1,left\0\0,0.5\n2,right,1.25\n"s);
  CAPTURE(saved);
  CHECK(read_as(saved) == "trial|arm|rt / 1|left|0.5 / 2|right|1.25");
}

TEST_CASE("encodings give the same text") {
  const std::string expected = "Größe|€ / süd|😀";
  const bool big_endian = GENERATE(false, true);
  std::string wide;
  for (const char16_t unit : to_utf16(GENERATE(""s, "\uFEFF"s) + "Größe\t€\r\nsüd\t😀\r\n" + std::string(40, '\n'))) {
    wide += {static_cast<char>(big_endian ? unit >> 8 : unit), static_cast<char>(big_endian ? unit : unit >> 8)};
  }
  CHECK(read_as(wide) == expected);
  CHECK(read_as("Gro\u0308ße,€\nsu\u0308d,😀\n") == expected);
  CHECK(read_as("Gr\xF6\xDF"s + "e,\x80\ns\xFC" + "d,😀\n") == expected);
  CHECK(read_as("x,y\n\u22121,\u1112\u1161\u11AB\n") == "x|y / -1|한");
}

TEST_CASE("quotes keep separators and line ends, and lines are still counted") {
  const TextTable table = parse_table("a,b\n\"x,\"\"y\"\"\nz\",1\n\n5\" disk,\"so\" it is\n", "t.csv");
  CHECK(shown(table) == "a|b / x,\"y\"\nz|1 / 5\" disk|\"so\" it is");
  CHECK(table.where(0) == "t.csv:2");
  CHECK(table.where(1) == "t.csv:5");
  CHECK_THROWS_WITH(read_as("a,b\n1,2\n3,\"x\n4,5\n"), ContainsSubstring("t.csv:3: a quote opens"));
  CHECK_THROWS_WITH(read_as("a,b\n1,2\n3,\"x\n4,\"y\n5,6\n"), ContainsSubstring("t.csv:3: a quote opens"));
}

TEST_CASE("separators inside cells do not mislead") {
  CHECK(read_as("a,b\n1,x;y\n2,z;w\n") == "a|b / 1|x;y / 2|z;w");
  CHECK(read_as("first name,b c\nx y,1\nz w,2\n") == "first name|b c / x y|1 / z w|2");
  CHECK(read_as("rt, in s;b\n1,5;2\n2,5;3\n") == "rt, in s|b / 1.5|2 / 2.5|3");
  CHECK(read_as("reaction time\n0.5\n0.25\n") == "reaction time / 0.5 / 0.25");
  CHECK(read_as("x\n1,5\n2\n0,25\n") == "x / 1.5 / 2 / 0.25");
  CHECK(read_as("x\n1,5\n2,5\n") == "x / 1.5 / 2.5");
  CHECK(read_as("level\nvery low\nvery high\n") == "level / very low / very high");
  CHECK(read_as("a\tb\tc\n\t1\t\n2\t\t3\n") == "a|b|c / |1| / 2||3");
}

TEST_CASE("the header is found, and no row of data is taken for it") {
  CHECK(read_as("x\nlow\nhigh\n") == "x / low / high");
  CHECK(read_as("Title\n\nx\n1\n0\n") == "x / 1 / 0");
  CHECK(read_as("a,b\nx,y\n\nz,w\n") == "a|b / x|y / z|w");
  CHECK(read_as("cue,0,4\nx,1,2\ny,3,5\n") == "cue|0|4 / x|1|2 / y|3|5");
  CHECK(read_as("#,x\n1,5\n2,6\n") == "#|x / 1|5 / 2|6");
  CHECK(read_as("colour,x\n#ff0000,1\n#N/A,2\n") == "colour|x / #ff0000|1 / #N/A|2");
  CHECK(read_as("By,Someone\nOn,Monday\n\na,b\n1,2\n") == "a|b / 1|2");
  CHECK_THAT(parse_table("Title\na,b\n1,2\n", "t.csv").notes().at(0), ContainsSubstring("line 2"));
}

TEST_CASE("R's row names get a column of their own") {
  CHECK(read_as("\"\",\"a\"\n\"1\",5\n") == "column_1|a / 1|5");
  CHECK(read_as("\"a\" \"b\"\n\"1\" 5 \"x y\"\n\"2\" 6 \"z\"\n") == "column_1|a|b / 1|5|x y / 2|6|z");
  CHECK(read_as("a\tb\n1\t5\t0\n3\t6\t1\n") == "column_1|a|b / 1|5|0 / 3|6|1");
  CHECK(read_as("\"a\"\n\"1\" 5\n\"2\" 6\n") == "column_1|a / 1|5 / 2|6");
  // Here the extra cell comes from a decimal comma.
  CHECK_THROWS_WITH(read_as("trial,p\n1,0,5\n2,0,25\n"), ContainsSubstring("t.csv:2: this row has 3 cells"));
}

TEST_CASE("a file with no header needs --header") {
  CHECK_THROWS_WITH(read_as("1,0\n2,1\n"), ContainsSubstring("--header"));
  CHECK_THROWS_WITH(read_as("1\n0\n"), ContainsSubstring("--header"));
  const ReadOptions options{.header = {"a", "b"}};
  CHECK(read_as("1,0\n2,1\n", options) == "a|b / 1|0 / 2|1");
  CHECK(read_as("% log\n 1.0e+00 left\n", options) == "a|b / 1.0e+00|left");
  CHECK(read_as("1,5;2,5\n", options) == "a|b / 1.5|2.5");
  CHECK(read_as("A,B\n1,0\n", options) == "a|b / 1|0");
  CHECK(read_as("1\n0\n", {.header = {"a"}}) == "a / 1 / 0");
  CHECK_THROWS_WITH(read_as("1,0,3\n2,1,4\n", options), ContainsSubstring("t.csv:1: this row has 3 cells"));
  CHECK_THROWS_WITH(read_as("1,0,3\n2,1,4\n", {.header = {"a"}}), ContainsSubstring("3 cells"));
}

TEST_CASE("rows of the wrong width are refused") {
  CHECK_THROWS_WITH(read_as("a,b,c\n1,2,3\n4,5,6\n7,8"), ContainsSubstring("t.csv:4: this row has 2 cells"));
  CHECK_THROWS_WITH(read_as("a,b,c\n1,2\n4,5\n"), ContainsSubstring("t.csv:2: this row has 2 cells"));
  CHECK_THROWS_WITH(read_as("a,b,c\n1,x\n4,y\n"), ContainsSubstring("t.csv:2: this row has 2 cells"));
  CHECK_THROWS_WITH(read_as("a,b\n1,2\n4,5,6\n7,8\n"), ContainsSubstring("t.csv:3: this row has 3 cells"));
  CHECK_THROWS_WITH(read_as("a b c\n1 2 3\n4 6\n7 8 9\n"), ContainsSubstring("t.csv:3: this row has 2 cells"));
}

TEST_CASE("an empty row never silently moves time") {
  CHECK(read_as("x\n1\n\"\"\n0\n\n\n") == "x / 1 /  / 0");
  CHECK_THROWS_WITH(read_as("x\n1\n\n0\n"), ContainsSubstring("t.csv:3: this empty row"));
  CHECK_THROWS_WITH(read_as("a,b,c\n1,2,3\n,,\n4,5,6\n"), ContainsSubstring("t.csv:3: this empty row"));
  const TextTable table = parse_table("choice,reward\n1,0\n,\n0,1\n,\n", "t.csv");
  CHECK(shown(table) == "choice|reward / 1|0 / | / 0|1");
  CHECK_THAT(table.notes().at(0), ContainsSubstring("line 3"));
}

TEST_CASE("grouped digits are read where the column settles them, and refused where it does not") {
  CHECK(read_as("a;b\n1.234,5;1\n2.000;2\n") == "a|b / 1234.5|1 / 2000|2");
  CHECK(read_as("a;b\n1\u00A0234,5;1\n-1,5e-3;2\n") == "a|b / 1234.5|1 / -1.5e-3|2");
  CHECK(read_as("a,b\n\"1,234.5\",1\n\"2,000\",2\n") == "a|b / 1234.5|1 / 2000|2");
  CHECK(read_as("a;b\n1,234;0,5\n") == "a|b / 1.234|0.5");
  CHECK(read_as("a,b\n1.234,\"x, 1,2\"\n") == "a|b / 1.234|x, 1,2");
  for (const char* const ambiguous : {"a,b\n\"1,234\",1\n876,2\n", "a;b\n1.234;0,5\n"}) {
    const TextTable table = parse_table(ambiguous, "t.csv");
    CHECK_THROWS_WITH(table.number(0, 0), ContainsSubstring("t.csv:2") && ContainsSubstring("thousands"));
    CHECK(table.number(0, 1) > 0);
  }
}

TEST_CASE("cells are numbers, missing, or an error") {
  const TextTable table =
      parse_table("a,b\n+1.5E2,NA\n-Inf,-999.0\n0x10,None\n1 2,1e\n", "t.csv", {.missing = {"-999"}});
  CHECK(table.number(0, 0) == 150);
  CHECK(table.number(1, 0) == -INFINITY);
  for (long row = 0; row < 3; ++row) CHECK(std::isnan(table.number(row, 1)));
  CHECK_THROWS_WITH(table.number(2, 0), "t.csv:4: '0x10' in column 'a' is not a number");
  CHECK_THROWS_AS(table.number(3, 0), Error);
  CHECK_THROWS_AS(table.number(3, 1), Error);
}

TEST_CASE("columns are found in any case, unless several fit") {
  const TextTable table = parse_table("S,s,Größe,Rewards,x,x\n1,2,3,4,5,6\n", "t.csv");
  CHECK(table.find("s") == 1);
  CHECK(table.find("GRÖßE") == 2);
  CHECK_THROWS_WITH(table.find("x"), ContainsSubstring("column 5") && ContainsSubstring("column 6"));
  CHECK_THROWS_WITH(table.require("reward"), ContainsSubstring("found: S, s,") && ContainsSubstring("mean 'Rewards'"));
}

TEST_CASE("what is no table is named for what it is") {
  CHECK_THROWS_WITH(read_as(""), "t.csv: it is empty");
  CHECK_THROWS_WITH(read_as("a,b\n"), ContainsSubstring("no rows"));
  CHECK_THROWS_WITH(read_as("\xD0\xCF\x11\xE0 and so on"), ContainsSubstring(".xls,"));
  CHECK_THROWS_WITH(read_as("\1\2\3\4\5"), ContainsSubstring("not a text table"));
  CHECK_THROWS_WITH(read_table(data_file("")), ContainsSubstring("folder"));
  CHECK_THROWS_WITH(read_table(data_file("absent.csv")), ContainsSubstring("No such file"));
}

TEST_CASE("limits on lines, columns and files are named") {
  const auto with_line = [](std::size_t bytes) { return "a,b\n1," + std::string(bytes - 2, 'x') + "\n"; };
  CHECK(parse_table(with_line(data_limit::line_bytes), "t.csv").rows() == 1);
  CHECK_THROWS_WITH(read_as(with_line(data_limit::line_bytes + 1)), ContainsSubstring("limit of 16 MB"));
  const auto with_columns = [](std::size_t count) {
    std::string header = "a";
    std::string row = "1";
    for (std::size_t i = 1; i < count; ++i) {
      header += ",a" + std::to_string(i);
      row += ",1";
    }
    return header + "\n" + row + "\n";
  };
  CHECK(dataset_of(with_columns(data_limit::columns)).headers().size() == data_limit::columns);
  CHECK_THROWS_WITH(read_as(with_columns(data_limit::columns + 1)), ContainsSubstring("limit of 100000 columns"));

  const Sandbox sandbox;
  sandbox.write("huge.csv", "a");
  std::filesystem::resize_file(sandbox.path("huge.csv"), 3 * data_limit::line_bytes);
  CHECK_THROWS_WITH(read_table(sandbox.path("huge.csv")), ContainsSubstring("limit of 16 MB"));
  std::filesystem::resize_file(sandbox.path("huge.csv"), data_limit::file_bytes + 1);
  CHECK_THROWS_WITH(read_table(sandbox.path("huge.csv")), ContainsSubstring("limit of 4 GB"));
}

TEST_CASE("random tables come back cell for cell") {
  std::mt19937 random(1);
  const std::vector<std::string> cells{"1", "0", "-2.5", "", "NA", "left", "a b", "x;y", "p,q", "7", "say \"hi\"", "é"};
  for (int round = 0; round < 2000; ++round) {
    const char separator = ",;\t "[random() % 4];
    const std::size_t columns = 2 + random() % 4;
    std::string saved = "trial";
    std::string expected = "trial";
    for (std::size_t column = 1; column < columns; ++column) {
      saved += separator + "c"s + std::to_string(column);
      expected += "|c" + std::to_string(column);
    }
    for (std::size_t row = 1, rows = 1 + random() % 6; row <= rows; ++row) {
      saved += "\n" + std::to_string(row);
      expected += " / " + std::to_string(row);
      for (std::size_t column = 1; column < columns; ++column) {
        const std::string& cell = cells[random() % cells.size()];
        const bool quote =
            cell.find_first_of({separator, '"'}) != std::string::npos || (cell.empty() && separator == ' ');
        saved += separator + (quote ? "\""s : "");
        for (const char c : cell) saved.append(c == '"' ? 2 : 1, c);
        saved += quote ? "\"" : "";
        expected += "|" + cell;
      }
    }
    CAPTURE(saved);
    REQUIRE(read_as(saved) == expected);
  }
}

}  // namespace hunch::test
