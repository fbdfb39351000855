#include "runtime/platform/console.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace hunch {
namespace {

std::atomic<const char* (*)()> last_words = nullptr;

void say_last_words(int signal) {
  const char* const text = last_words.load()();
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, std::strlen(text));
  std::raise(signal);
}

}  // namespace

std::vector<std::string> start_program(int argc, const char* const* argv) {
  survive_failed_writes();
  return {argv, argv + argc};
}

void survive_failed_writes() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void end_at_closed_pipe() {
  std::signal(SIGPIPE, SIG_DFL);
  std::raise(SIGPIPE);
  std::_Exit(128 + SIGPIPE);
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void say_when_interrupted(const char* (*text)()) {
  last_words = text;
  for (const int signal : {SIGINT, SIGTERM}) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = say_last_words;
    action.sa_flags = SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace hunch
