#include "runtime/data/output/writer.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <random>

#include "runtime/data/output/output_file.hpp"
#include "runtime/data/output/record.hpp"
#include "tests/runtime/data/support.hpp"
#include "tests/support/program.hpp"

namespace hunch::test {
namespace {

void write_sample(const std::string& path) {
  TableWriter writer(path, {"subject", "τ.se", "kept", "level"});
  RowBlock block = writer.block();
  block.text("007");
  block.number(0.1);
  block.cell("2.5");
  block.level({{"low", "high"}, {}, true}, 1);
  block.end_row();
  writer.append(block);
  block.clear();
  block.text("é,\"b\"");
  block.number(-INFINITY);
  block.cell(std::nullopt);
  block.level({{"low", "high"}, {}, true}, NAN);
  block.end_row();
  writer.append(block);
  writer.finish();
}

long files_in(const Sandbox& sandbox) { return std::distance(std::filesystem::directory_iterator(sandbox.path()), {}); }

}  // namespace

TEST_CASE("tables are written in the format of their extension") {
  const Sandbox sandbox;
  for (const char* const name : {"a.csv", "a.TSV", "a.json", "a.jsonl", "a.mat"}) write_sample(sandbox.path(name));
  CHECK(sandbox.read("a.csv") == "subject,τ.se,kept,level\n007,0.1,2.5,high\n\"é,\"\"b\"\"\",-inf,NA,NA\n");
  CHECK(sandbox.read("a.TSV") == "subject\tτ.se\tkept\tlevel\n007\t0.1\t2.5\thigh\n\"é,\"\"b\"\"\"\t-inf\tNA\tNA\n");
  const std::string first = R"({"subject":"007","τ.se":0.1,"kept":2.5,"level":"high"})";
  const std::string second = R"({"subject":"é,\"b\"","τ.se":"-inf","kept":null,"level":null})";
  CHECK(sandbox.read("a.json") == "[\n" + first + ",\n" + second + "\n]\n");
  CHECK(sandbox.read("a.jsonl") == first + "\n" + second + "\n");
  CHECK(shown(read_table(sandbox.path("a.mat"))) ==
        "subject|u03c4_se|kept|level / 007|0.1|2.5|high / é,\"b\"|-inf|nan|");
}

TEST_CASE("outputs that cannot be written are refused before any work") {
  const Sandbox sandbox;
  CHECK_THROWS_AS(check_output_path(sandbox.path("a.xls")), UsageError);
  CHECK_THROWS_WITH(check_output_path(sandbox.path("absent/a.csv")), ContainsSubstring("there is no folder"));
  CHECK_THROWS_WITH(TableWriter(sandbox.path("a.csv"), {"a", "a"}), ContainsSubstring("two columns called 'a'"));
  CHECK_THROWS_WITH(TableWriter(sandbox.path("a.mat"), {"a.b", "a_b"}), ContainsSubstring("both be a_b"));
  check_output_path(sandbox.path("a.csv"));
  CHECK(files_in(sandbox) == 0);
}

TEST_CASE("numbers read back exactly") {
  const Sandbox sandbox;
  const std::string path = sandbox.path(GENERATE("a.csv", "a.json", "a.mat"));
  std::mt19937_64 random(1);
  std::vector<double> numbers{5e-324, -1.7976931348623157e308, 1e22, 0.3};
  while (numbers.size() < 2000) {
    if (const auto number = std::bit_cast<double>(random()); std::isfinite(number)) numbers.push_back(number);
  }
  TableWriter writer(path, {"x"});
  RowBlock block = writer.block();
  for (const double number : numbers) {
    block.number(number);
    block.end_row();
  }
  writer.append(block);
  writer.finish();
  const TextTable table = read_table(path);
  std::vector<double> read;
  for (long row = 0; row < table.rows(); ++row) read.push_back(table.number(row, 0));
  CHECK(read == numbers);
}

TEST_CASE("text never becomes a spreadsheet formula, and reads back as it was") {
  const auto [text, written] = GENERATE(table<std::string, std::string>({{"=1+1", "'=1+1"},
                                                                         {"@SUM(A1,B1)", "\"'@SUM(A1,B1)\""},
                                                                         {"-2+3", "'-2+3"},
                                                                         {"+x", "'+x"},
                                                                         {"'=x", "''=x"},
                                                                         {"a;=1", "\"a;=1\""},
                                                                         {"'tis", "'tis"},
                                                                         {"#1", "\"#1\""},
                                                                         {"-1", "-1"},
                                                                         {"-1.high", "-1.high"}}));
  const Sandbox sandbox;
  TableWriter writer(sandbox.path("a.csv"), {text, "y"});
  RowBlock block = writer.block();
  block.cell(text);
  block.integer(1);
  block.end_row();
  writer.append(block);
  writer.finish();
  CHECK(sandbox.read("a.csv") == written + ",y\n" + written + ",1\n");
  CHECK(shown(read_table(sandbox.path("a.csv"))) == text + "|y / " + text + "|1");
}

TEST_CASE("a file is replaced whole or not at all") {
  namespace fs = std::filesystem;
  const Sandbox sandbox;
  sandbox.write("a.csv", "old");
  fs::permissions(sandbox.path("a.csv"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a.csv", sandbox.path("link.csv"));
  OutputFile(sandbox.path("a.csv")).write("abandoned");
  OutputFile file(sandbox.path("link.csv"));
  file.write("new");
  CHECK(sandbox.read("a.csv") == "old");
  file.commit();
  CHECK(sandbox.read("a.csv") == "new");
  CHECK(fs::status(sandbox.path("a.csv")).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(fs::is_symlink(sandbox.path("link.csv")));
  CHECK(files_in(sandbox) == 2);
}

TEST_CASE("when the disk fills, the old file stays") {
  const Sandbox sandbox;
  const std::string name = GENERATE("a.json", "a.mat");
  sandbox.write(name, "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{name == "a.mat" ? 200U : 20U, before.rlim_max};
  std::string message;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    write_sample(sandbox.path(name));
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &before);
  CHECK_THAT(message, ContainsSubstring("cannot write"));
  CHECK(sandbox.read(name) == "old");
  CHECK(files_in(sandbox) == 1);
}

TEST_CASE("a full disk and a closed pipe are named") {
  if (std::filesystem::exists("/dev/full"))
    CHECK_THROWS_WITH(write_sample("/dev/full"), ContainsSubstring("disk is full"));
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  OutputFile file("/dev/fd/" + std::to_string(ends[1]));
  close(ends[0]);
  close(ends[1]);
  CHECK_THROWS_WITH(file.write("x"), ContainsSubstring("the pipe was closed"));
}

TEST_CASE("the record names the command, the models and the data") {
  const Sandbox sandbox;
  Record record{.version = "1.2", .command = {"hunch", "a \"b\""}, .seed = 7};
  record.job = {{"command", "run"}};
  record.add(ModelInfo{.name = "one", .sources = {{"m.hunch", ""}}});
  record.add(ModelInfo{.name = "two", .sources = {{"m.hunch", ""}}});
  record.add(dataset_of("x\n1\n").tables());
  write_record(sandbox.path("a.csv"), record);
  // The hashes are those that xxh128sum prints.
  std::string text = sandbox.read("a.csv.record.json");
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  CHECK(text == R"({"format":1,"version":"1.2","command":["hunch","a\"b\""],"seed":7,"models":["one","two"],)"
                R"("sources":[{"path":"m.hunch","xxh128":"99aa06d3014798d86001c324468d497f"}],)"
                R"("data":[{"path":"t.csv","xxh128":"c74fe6bd469ef209503a032e34e33690"}],"job":{"command":"run"}})");
}

}  // namespace hunch::test
