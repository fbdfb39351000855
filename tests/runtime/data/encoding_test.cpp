// Encodings, Unicode's equivalences, and gzip.
#include "runtime/data/table/input_file.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"
#include "tests/runtime/data/made_files.hpp"
#include "tests/runtime/data/support.hpp"
#include "tests/support/zip.hpp"

namespace hunch::test {
using namespace std::string_literals;

TEST_CASE("--encoding names that of a file with no byte-order mark") {
  CHECK(read_as("x\n\xA3\xB9ka\n", {.encoding = "windows-1250"}) == "x / Łąka");
  CHECK(read_as("x|y\n\x83\x7C|1\n", {.encoding = "shift_jis"}) == "x|y / ポ|1");
  CHECK(read_as("x\nA", {.encoding = "windows-1258"}) == "x / A");
  CHECK(read_as("[{\"x\":\"\xE6\"}]", {.encoding = "cp1251"}) == "x / ж");
  CHECK(read_as("\xEF\xBB\xBFx\nŁ\n", {.encoding = "windows-1250"}) == "x / Ł");
  CHECK_THROWS_WITH(read_as("x\na\n\xFF\n", {.encoding = "utf-8"}), ContainsSubstring("t.csv:3: this line is not in"));
  for (const char* const unknown : {"klingon", "utf-8//IGNORE"})
    CHECK_THROWS_AS(read_as("x\n1\n", {.encoding = unknown}), UsageError);
}

TEST_CASE("what 0.1.0 guessed at or mended is still read") {
  const TextTable western = read_table(data_file("windows-1252.csv"));
  CHECK(shown(western) == "Größe|price / süd|€5");
  CHECK_THAT(western.notes().at(0), ContainsSubstring("--encoding"));
  CHECK(shown(read_table(data_file("unmarked-utf-16.txt"))) == "Größe|price / süd|€5");
  CHECK(read_as("x\na\x81\n") == "x / a\uFFFD");
  CHECK(read_as("\xFF\xFEx\0\n\0\x3D\xD8z\0\n"s) == "x / \uFFFDz");
  CHECK(read_as("\0\0\xFE\xFF\0\0\0x\0\0\0\n\0\x01\xF6\0"s) == "x / 😀");
}

TEST_CASE("canonically equivalent names are one, in any script") {
  CHECK(cells_by_subject(dataset_of("subject,x\nVi\u1EC7t,1\nVie\u0323\u0302t,2\nVie\u0302\u0323t,3\n")) ==
        "Vi\u1EC7t: 1 2 3");
  CHECK(tidy_text("\u03B1\u0313\u0301 \u212B") == "\u1F04 \u00C5");
  // This one is longer once it is composed.
  CHECK(read_as("a,b\n\u0958\u0958\u0958\u0958,1\n\u0958\u0958,2\n") ==
        "a|b / \u0915\u093C\u0915\u093C\u0915\u093C\u0915\u093C|1 / \u0915\u093C\u0915\u093C|2");
}

TEST_CASE("case is folded letter for letter") {
  CHECK(fold_case("VIỆT ΟΔΟΣ οδος Ա Ｘ") == "việt οδοσ οδοσ ա x");
  CHECK(fold_case("MAẞE") == "maße");
  CHECK(fold_case("Maße") != fold_case("Masse"));
}

TEST_CASE("a pair of surrogates is one character, and half of one stops nothing") {
  CHECK(read_as(make_workbook(
            R"(<row><c t="str"><v>x</v></c></row><row><c t="str"><v>a_xD83D__xDE00_</v></c></row>)")) == "x / a😀");
  CHECK(read_as(R"([{"x":"\ud83d","y":"\ude00\ud83d\ude00","z":"\\ud83d"}])") == "x|y|z / \uFFFD|\uFFFD😀|\\ud83d");
}

TEST_CASE("gzip is unpacked, member after member") {
  const std::string packed = make_gzip("x,y\n1,2\n");
  CHECK(read_as(packed + make_gzip("3,4\n") + "\0\0"s) == "x|y / 1|2 / 3|4");
  CHECK(read_as(make_gzip(R"([{"x":1}])")) == "x / 1");
  CHECK(Dataset({parse_table(packed, "raw/s01.csv.gz")}, {}).subject_name(0) == "s01");
  for (const std::string& damaged :
       {packed.substr(0, packed.size() - 1), packed + "more", std::string(packed).replace(20, 1, "9")}) {
    CHECK_THROWS_WITH(read_as(damaged), ContainsSubstring("damaged or cut short"));
  }
  CHECK_THROWS_WITH(read_as(make_gzip(packed)), ContainsSubstring("compressed twice"));
}

TEST_CASE("gzip that unpacks past the limit is refused") {
  const std::string million = read_file_bytes(data_file("megabyte.gz"));
  std::string members;
  for (std::size_t size = 0; size <= data_limit::gzip_bytes; size += data_limit::megabyte) members += million;
  CHECK_THROWS_WITH(read_as(members), ContainsSubstring("limit of 100 MB") && ContainsSubstring("zcat"));
}

TEST_CASE("R's files and Parquet are named, with the line that converts them") {
  for (const std::string& saved : {make_gzip("RDX3\nX\n\0\0\0\3"s), make_gzip("X\n\0\0\0\3\0\4"s), "RDX2\nX\n\0\0\0\2"s,
                                   "BZh91AY&SY\1\2"s, "\3757zXZ\0"s}) {
    CHECK_THROWS_WITH(read_as(saved), ContainsSubstring("R's data files") && ContainsSubstring("write.csv"));
  }
  CHECK_THROWS_WITH(read_as("PAR1\x15\x04"), ContainsSubstring("read_parquet"));
}

}  // namespace hunch::test
