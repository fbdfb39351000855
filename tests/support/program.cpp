#include "tests/support/program.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <utility>

namespace hunch::test {
namespace {

namespace fs = std::filesystem;

std::string file_text(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + file.string());
  return {std::istreambuf_iterator<char>(stream), {}};
}

void put_file(const fs::path& file, const std::string& bytes) {
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + file.string());
  }
}

}  // namespace

Running::Running(Running&& other) noexcept
    : process_(std::exchange(other.process_, 0)), streams_(std::move(other.streams_)) {}

Running::~Running() {
  if (process_ == 0) return;
  signal(SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Running::signal(int number) const {
  if (process_ != 0) kill(-process_, number);
}

Outcome Running::wait() {
  int status = 0;
  if (process_ == 0 || waitpid(std::exchange(process_, 0), &status, 0) < 0) throw std::logic_error("nothing to await");
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), file_text(streams_ / "out"),
          file_text(streams_ / "err")};
}

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "hunch-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  root_ = name;
  fs::create_directory(path());
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Sandbox::write(const std::string& name, const std::string& bytes) const { put_file(path(name), bytes); }

std::string Sandbox::read(const std::string& name) const { return file_text(path(name)); }

Running Sandbox::start(const std::vector<std::string>& words, const std::string& input) {
  const fs::path streams = root_ / std::to_string(started_++);
  put_file(streams / "in", input);
  put_file(streams / "out", "");
  put_file(streams / "err", "");
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<char*>(words[i].c_str());

  const pid_t process = fork();
  if (process < 0) throw std::runtime_error("cannot start " + words.at(0));
  setpgid(process, 0);  // In both, so that it has happened before either goes on.
  if (process > 0) return {process, streams};

  dup2(open((streams / "in").c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(open((streams / "out").c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  dup2(open((streams / "err").c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  std::signal(SIGINT, SIG_DFL);
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  if (file_size_limit > 0) {
    const rlimit limit{static_cast<rlim_t>(file_size_limit), static_cast<rlim_t>(file_size_limit)};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  if (chdir(path().c_str()) == 0) execvp(arguments[0], arguments.data());
  _exit(127);
}

}  // namespace hunch::test
