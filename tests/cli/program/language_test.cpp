// Every example in the language reference gives what is printed under it.
#include <algorithm>
#include <fstream>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

struct FencedBlock {
  std::string kind, text;
};

std::vector<FencedBlock> fenced_blocks(const std::string& path) {
  std::vector<FencedBlock> blocks;
  std::ifstream page(path);
  bool inside = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({line.substr(3), ""});
    } else if (inside) {
      blocks.back().text += line + "\n";
    }
  }
  return blocks;
}

std::string aligned_to_csv(std::string text) {
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }), text.end());
  std::ranges::replace(text, ' ', ',');
  return text;
}

/// The page shows three decimals. Its other columns are the data.
void check_as_shown(const Printed& output, const Printed& shown) {
  int compared = 0;
  for (const std::string& header : output.headers) {
    if (header == "model" || header == "subject" || header == "row") continue;
    ++compared;
    for (std::size_t row = 0; row < shown.rows.size(); ++row) {
      const std::string expected = shown.texts(header)[row];
      const std::string found = output.texts(header).at(row);
      INFO(header << " on row " << row + 1);
      if (expected.find_first_not_of("-.0123456789") != std::string::npos) {
        CHECK(found == expected);
      } else {
        CHECK_THAT(std::stod(found), WithinAbs(std::stod(expected), 0.0005));
      }
    }
  }
  CHECK(compared > 0);
  CHECK(output.rows.size() == shown.rows.size());
}

TEST_CASE_METHOD(Console, "the examples of the language reference give what it shows") {
  const std::vector<FencedBlock> blocks = fenced_blocks(HUNCH_SOURCE_DIR "/docs/language.md");
  REQUIRE(blocks.size() > 20);
  std::string file;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const auto& [kind, text] = blocks[i];
    INFO(text);
    const std::string first_line = text.substr(0, text.find('\n'));
    if (kind == "hunch") {
      // An example that is named in a comment is there to be imported.
      file = first_line.starts_with("# ") ? first_line.substr(2) : "example.hunch";
      REQUIRE((file != "example.hunch" || blocks.at(i + 1).kind == "text"));
      write(file, text);
    } else if (kind == "console") {
      CHECK(first_line + "\n" + output(first_line.substr(std::string("$ hunch ").size())) == text);
    } else if (kind == "text") {
      const Printed shown(aligned_to_csv(text));
      const bool of_summaries = shown.headers[0] == "n_responses";
      // Each of several variants has a row, from one row of data.
      const std::string rows =
          shown.headers[0] == "model" ? text.substr(0, text.find('\n', first_line.size() + 1)) : text;
      if (!of_summaries) write("rows.csv", aligned_to_csv(rows));
      check_as_shown(table("run " + file + " --data rows.csv" + (of_summaries ? " --summary" : "")), shown);
    } else {
      CHECK(kind == "ebnf");
    }
  }
}

TEST_CASE_METHOD(Console, "diff takes exactly two sound models") {
  write("three.hunch", "model a {} model b {} model c {}");
  write("bad.hunch", "readout r = nothing");
  CHECK_THAT(output("diff three.hunch:a three.hunch:c"), ContainsSubstring("They declare the same."));
  CHECK_THAT(refusal(2, "diff three.hunch"), ContainsSubstring("has 3: a, b and c"));
  CHECK_THAT(refusal(1, "diff three.hunch:a bad.hunch"), ContainsSubstring("error[unknown-name]"));
}

}  // namespace
}  // namespace hunch::test
