#include "runtime/data/formats/signals.hpp"
#include "runtime/data/table/input_file.hpp"
#include "tests/runtime/data/support.hpp"
#include "tests/support/program.hpp"
#include "tests/support/zip.hpp"

namespace hunch::test {
using namespace std::string_literals;

TEST_CASE("a workbook's first sheet is read, or the one that is named") {
  const TextTable table = read_table(data_file("trials.xlsx"));
  CHECK(shown(table) == "subject|choice|correct|rt / 007|left|TRUE|0.1 / 007|süd|FALSE| / 8|right|TRUE|1e-07");
  CHECK_THAT(table.where(0), ContainsSubstring("trials.xlsx:4"));
  CHECK_THAT(table.notes().at(0), ContainsSubstring("Trials, Other"));
  CHECK(shown(read_table(data_file("trials.xlsx"), {.sheet = "other"})) == "x / 5");
  CHECK_THROWS_WITH(read_table(data_file("trials.xlsx"), {.sheet = "third"}),
                    ContainsSubstring("found: Trials, Other"));
}

TEST_CASE("a cover sheet is passed over") {
  const auto sheet = [](const std::vector<std::string>& cells) {
    std::string rows;
    for (const std::string& cell : cells) rows += R"(<row><c t="str"><v>)" + cell + "</v></c></row>";
    return "<worksheet>" + rows + "</worksheet>";
  };
  const std::string book =
      make_zip({{"xl/workbook.xml", R"(<w><sheet name="Read me" r:id="a"/><sheet name="Data" r:id="b"/></w>)"},
                {"xl/_rels/workbook.xml.rels",
                 R"(<r><r Id="a" Type="/worksheet" Target="a"/><r Id="b" Type="/worksheet" Target="b"/></r>)"},
                {"xl/a", sheet({"Study", "of", "two", "long", "years"})},
                {"xl/b", sheet({"x", "1", "2", "3"})}});
  CHECK(read_as(book) == "x / 1 / 2 / 3");
}

TEST_CASE("a sheet's cells are read as Excel shows them") {
  const std::string strings =
      "<si><r><t>sub</t></r><r><t>ject</t></r><rPh><t>no</t></rPh></si><si><t>a_x000A_b</t></si>";
  const std::string sheet =
      R"(<row r="2"><c r="B2" t="s"><v>0</v></c><c t="inlineStr"><is><t>x &amp; y</t></is></c></row>)"
      R"(<row><c r="B3" t="s"><v>1</v></c><c r="C3"><f>1/10</f><v>0.10000000000000001</v></c><c r="F3"><v>9</v></c></row>)"
      R"(<row r="5"><c r="C5" t="e"><v>#DIV/0!</v></c></row><row><c r="C6"><f>C3</f></c></row><mergeCell ref="B3:B5"/>)";
  CHECK(read_as(make_workbook(sheet, strings)) ==
        "subject|x & y / a\nb|0.1 / a\nb|#DIV/0! / |(formula never calculated)");
}

TEST_CASE("a damaged or oversized workbook is refused") {
  const std::string whole = read_file_bytes(data_file("trials.xlsx"));
  CHECK_THROWS_WITH(read_as(whole.substr(0, whole.size() / 2)), ContainsSubstring("damaged or cut short"));
  CHECK_THROWS_WITH(read_as(make_zip({{"a.csv", "x\n1\n"}})), ContainsSubstring("not an .xlsx"));
  CHECK_THROWS_WITH(read_as(make_workbook("<row>")), ContainsSubstring("not valid XML"));
  CHECK_THROWS_WITH(read_as(make_workbook(R"(<row><c t="s"><v>3</v></c></row>)")), ContainsSubstring("damaged"));
  CHECK_THROWS_WITH(read_as(make_workbook("", "", 500'000'001)), ContainsSubstring("limit of 500 MB"));
  CHECK_THROWS_WITH(read_as(make_workbook("<row/>", "", 5)), ContainsSubstring("cannot be unpacked"));
}

TEST_CASE("a small file that would unpack to a huge table is refused before it does") {
  const auto times = [](int count, const std::string& text) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
  };
  const std::string megabyte(1'000'000, 'x');
  CHECK_THROWS_WITH(
      read_as(make_workbook(times(501, R"(<row><c t="s"><v>0</v></c></row>)"), "<si><t>" + megabyte + "</t></si>")),
      ContainsSubstring("limit of 500 MB"));
  const std::string column = times(7000, "<row><c><v>1</v></c></row>");
  CHECK_THROWS_WITH(read_as(make_workbook(R"(<row><c r="XFD1" t="str"><v>far</v></c></row>)" + column)),
                    ContainsSubstring("limit of 100000000 cells"));
  CHECK_THROWS_WITH(read_as(make_workbook(column + times(800, R"(<mergeCell ref="A1:A7000"/>)"))),
                    ContainsSubstring("limit of 5000000 merged cells"));
  CHECK_THROWS_WITH(read_as(R"({"html":")" + megabyte + R"(","x":[)" + times(500, "1,") + "1]}"),
                    ContainsSubstring("limit of 500 MB"));
  std::string claims = read_file_bytes(data_file("vectors.mat"));
  claims.replace(claims.find("\5\0\0\0\10\0\0\0"s) + 8, 4, "\0\0\0\x40"s);
  CHECK_THROWS_WITH(read_as(claims), ContainsSubstring("limit of 100000000 values"));
}

TEST_CASE("MATLAB vectors, structs and struct arrays are tables") {
  const TextTable vectors = read_table(data_file("vectors.mat"));
  CHECK(shown(vectors) == "subject|choice|rt / s01|1|0.1 / s01|2|0.2 / s01|nan|0.3");
  CHECK_THAT(vectors.notes().at(0), ContainsSubstring("key (2 rows)"));
  CHECK_THAT(vectors.where(2), ContainsSubstring("vectors.mat, row 3"));
  CHECK(shown(read_table(data_file("struct.mat"))) == "choice|correct|cost.1|cost.2 / left|1|1|2 / süd|0|3|4 / |1|5|6");
  CHECK(shown(read_table(data_file("struct_array.mat"))) == "choice|rt / left|0.5 / right|");
  CHECK(read_table(data_file("struct.mat"), {.header = {"a", "b", "c", "d"}}).find("d") == 3);
}

TEST_CASE("a MATLAB file that is cut short is refused") {
  const std::string whole = read_file_bytes(data_file(GENERATE("vectors.mat", "struct.mat")));
  CHECK_THROWS_WITH(read_as(whole.substr(0, whole.size() - 9)), ContainsSubstring("cut short"));
}

TEST_CASE("JSON rows are read from lines, a list, or columns") {
  const std::string saved =
      GENERATE(as<std::string>{}, "{\"id\":\"007\",\"x\":1.5}\r\n\n{\"x\":null,\"id\":\"8\"}\n",
               "\uFEFF[\n {\"id\":\"007\",\"x\":1.5},\n {\"id\":8}\n]",
               "[{\"id\":\"007\",\"x\":[1.5]}]\n[{\"id\":8,\"x\":[]}]\n",
               "```json\n// trials\n{\"id\":\"007\",\"x\":1.5}\n{\"id\":8}\n```",
               R"({"id":["007","8"],"x":[1.5,null]})", R"({"trials":[{"id":"007","x":1.5},{"id":8}]})");
  CAPTURE(saved);
  CHECK(read_as(saved) == "id|x / 007|1.5 / 8|");
  CHECK(read_as(R"({"who":"a","trials":[{"r":{"key":true}},{"r":{"key":NaN},"xy":[1,2],"s":"NaN\" NaN"}]})") ==
        "who|r.key|xy|s / a|true|| / a|NaN|(list)|NaN\" NaN");
}

TEST_CASE("faulty JSON is refused at its line") {
  CHECK_THROWS_WITH(read_as("{\"a\":1}\n{\"a\":2}\n{\"a\":"), ContainsSubstring("t.csv:3: this is not valid JSON"));
  CHECK_THROWS_WITH(read_as("[\n{\"a\":1},\n{\"a\":2,}\n]"), ContainsSubstring("t.csv:3: this is not valid JSON"));
  CHECK_THROWS_WITH(read_as("{\"a\":1}\n{\"a\":1,\"a\":2}\n"), ContainsSubstring("'a' twice"));
  CHECK_THROWS_WITH(read_as(R"({"a":1,"rows":[{"b":1},{"a":2}]})"), ContainsSubstring("row 2 has the key 'a' twice"));
  CHECK_THROWS_WITH(read_as("{\"a\":1}\n5\n"), ContainsSubstring("t.csv:2: a row must be an object"));
  CHECK_THROWS_WITH(read_as(std::string(100'000, '[')), ContainsSubstring("limit of 100 levels"));
}

TEST_CASE("signals have one order whatever the file's") {
  const Signals signals = read_signals(data_file(GENERATE("cube.npy", "cube_fortran.npy", "cube.mat")));
  REQUIRE(signals.rows == 2);
  REQUIRE(signals.signals == 12);
  CHECK(signals.shape == std::vector<long>{3, 4});
  for (long i = 0; i < 24; ++i) CHECK(signals.at(i / 12, i % 12) == i);
}

TEST_CASE("faulty signal files are refused") {
  const std::string whole = read_file_bytes(data_file("cube.npy"));
  const auto changed = [&](const std::string& from, const std::string& to) {
    return std::string(whole).replace(whole.find(from), from.size(), to);
  };
  CHECK_THROWS_WITH(parse_npy(whole.substr(0, whole.size() - 1), "s"), ContainsSubstring("cut short"));
  CHECK_THROWS_WITH(parse_npy(changed("<f4", "<c8"), "s"), ContainsSubstring("type '<c8'"));
  CHECK_THROWS_WITH(parse_npy(changed("(2, 3, 4)", "(2,3,2,2)"), "s"), ContainsSubstring("rows x channels x times"));
  CHECK_THROWS_WITH(parse_npy(whole.substr(0, whole.size() - 4) + "\0\0\x80\x7F"s, "s"), ContainsSubstring("infinite"));
  CHECK_THROWS_WITH(read_signals(data_file("vectors.mat")), ContainsSubstring("one numeric array"));
  CHECK_THROWS_WITH(read_signals(data_file("trials.xlsx")), ContainsSubstring(".npy"));
}

}  // namespace hunch::test
