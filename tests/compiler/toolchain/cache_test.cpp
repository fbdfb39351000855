#include "compiler/toolchain/cache.hpp"

#include <chrono>
#include <thread>

#include "compiler/toolchain/files.hpp"
#include "runtime/platform/hash.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace hunch::build {
namespace {

namespace fs = std::filesystem;

/// "Builds" a file by writing its recipe out, and counts how often it has to.
struct CountingCache {
  test::Sandbox sandbox;
  Cache cache{sandbox.path("cache"), 3500};
  std::atomic<int> builds = 0;

  bool serves(const std::string& recipe) {
    const std::string content = recipe + std::string(1000, '.');
    std::string got;
    const auto make = [&](const fs::path& file) {
      ++builds;
      append_bytes(file, content);
    };
    cache.with_file(recipe, make, [&](const fs::path& file) { got = read_bytes(file).value_or(""); });
    return got.starts_with(content);
  }

  [[nodiscard]] fs::path file_of(const std::string& recipe) const { return cache.folder() / hash_of_bytes(recipe); }
};

TEST_CASE_METHOD(CountingCache, "a file is built once for each recipe, and only its owner can get at it") {
  for (const char* recipe : {"a", "b", "a", "b"}) CHECK(serves(recipe));
  CHECK(builds == 2);
  CHECK(cache.contents().files == 2);
  CHECK(fs::status(cache.folder()).permissions() == fs::perms::owner_all);
}

TEST_CASE_METHOD(CountingCache, "a damaged file is built again, and mended") {
  REQUIRE((serves("a") && serves("b")));
  const fs::path file = file_of("a");
  SECTION("empty") { fs::resize_file(file, 0); }
  SECTION("cut short") { fs::resize_file(file, 1010); }
  SECTION("one byte changed") { sandbox.write(file, read_bytes(file)->replace(500, 1, "!")); }
  SECTION("another recipe's") { fs::copy_file(file_of("b"), file, fs::copy_options::overwrite_existing); }
  SECTION("a folder in its place") {
    fs::remove(file);
    sandbox.write(file / "x", "x");
  }
  CHECK(serves("a"));
  CHECK(serves("a"));
  CHECK(builds == 3);
}

TEST_CASE_METHOD(CountingCache, "the files that were used longest ago make way") {
  int age = 10;
  for (const char* recipe : {"a", "b", "c"}) {
    REQUIRE(serves(recipe));
    fs::last_write_time(file_of(recipe), fs::file_time_type::clock::now() - std::chrono::minutes(age--));
  }
  REQUIRE((serves("a") && serves("d")));
  CHECK(cache.contents().files == 3);
  CHECK(cache.contents().bytes <= cache.limit());
  CHECK_FALSE(fs::exists(file_of("b")));
}

TEST_CASE_METHOD(CountingCache, "clearing spares the user's files and builds under way, but not dead ones") {
  sandbox.write("cache/thesis.tex", "mine");
  REQUIRE(serves("a"));
  const Scratch live(cache.folder());
  const Scratch dead(cache.folder());
  fs::last_write_time(dead.path(), fs::file_time_type::clock::now() - std::chrono::hours(24));
  cache.trim(0);
  CHECK(cache.contents().files == 0);
  CHECK(sandbox.read("cache/thesis.tex") == "mine");
  CHECK(fs::exists(live.path()));
  CHECK_FALSE(fs::exists(dead.path()));
}

TEST_CASE_METHOD(CountingCache, "a folder that others could have written in is not trusted") {
  REQUIRE(serves("a"));
  SECTION("open to all") { fs::permissions(cache.folder(), fs::perms::all); }
  SECTION("a link") {
    fs::rename(cache.folder(), sandbox.path("elsewhere"));
    fs::create_directory_symlink(sandbox.path("elsewhere"), cache.folder());
  }
  CHECK(serves("a"));
  CHECK(builds == 2);
  CHECK_FALSE(cache.problem().empty());
}

TEST_CASE_METHOD(CountingCache, "a build goes elsewhere if the cache cannot be made") {
  sandbox.write("cache", "a file");
  CHECK(serves("a"));
  CHECK_THAT(cache.problem(), ContainsSubstring("directory"));
}

TEST_CASE_METHOD(CountingCache, "a build that fills the cache's disk goes elsewhere, and leaves nothing") {
  fs::path used;
  const auto make = [&](const fs::path& file) {
    append_bytes(file, "half");
    if (file.string().starts_with(cache.folder().string())) append_bytes("/dev/full", "the rest");
  };
  cache.with_file("a", make, [&](const fs::path& file) { used = file; });
  CHECK_FALSE(used.empty());
  CHECK_FALSE(fs::exists(used.parent_path()));
  CHECK(fs::is_empty(cache.folder()));
}

TEST_CASE_METHOD(CountingCache, "where locks do not work, the first build to finish is never replaced") {
  const auto make = [&](const fs::path& file) {
    fs::remove(file_of("a").string() + ".lock");
    REQUIRE(serves("a"));
    append_bytes(file, "the slower build");
  };
  cache.with_file("a", make, [](const fs::path&) {});
  CHECK(serves("a"));
  CHECK(builds == 1);
}

TEST_CASE_METHOD(CountingCache, "racing builds all get the whole file, and one of them makes it") {
  std::atomic<int> served = 0;
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) thread = std::thread([&] { served += serves("a") ? 1 : 0; });
  for (std::thread& thread : threads) thread.join();
  CHECK(served == 8);
  CHECK(builds == 1);
}

}  // namespace
}  // namespace hunch::build
