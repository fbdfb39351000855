// Runs programs as a user would, in a folder of their own.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace hunch::test {

struct Outcome {
  int status = 0;  ///< 128 + N if signal N ended it.
  std::string out, err;
};

/// A program that is under way. It is killed if nobody waits for it.
class Running {
 public:
  Running(pid_t process, std::filesystem::path streams) : process_(process), streams_(std::move(streams)) {}
  Running(Running&& other) noexcept;
  Running& operator=(Running&&) = delete;
  ~Running();

  /// Goes to its children too, as one from a terminal does.
  void signal(int number) const;
  Outcome wait();

 private:
  pid_t process_;
  std::filesystem::path streams_;
};

/// A new temporary folder, which goes with all that is in it.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const { return root_ / "work" / name; }
  /// Makes the folders on the way.
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  /// The first word is the program, which may be on the PATH.
  [[nodiscard]] Running start(const std::vector<std::string>& words, const std::string& input = "");
  Outcome run(const std::vector<std::string>& words, const std::string& input = "") {
    return start(words, input).wait();
  }

  std::map<std::string, std::string> environment;  ///< Set for each program, on top of the test's own.
  long file_size_limit = 0;                        ///< In bytes, to stand in for a full disk; 0 for none.

 private:
  std::filesystem::path root_;
  int started_ = 0;
};

#ifdef HUNCH_PROGRAM
/// Runs `hunch` with these arguments.
inline Outcome run_hunch(Sandbox& sandbox, std::vector<std::string> words, const std::string& input = "") {
  words.insert(words.begin(), HUNCH_PROGRAM);
  return sandbox.run(words, input);
}
#endif

}  // namespace hunch::test
