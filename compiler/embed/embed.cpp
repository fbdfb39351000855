// A Session behind C functions, for ctypes. Each gives the status that the command line would exit with, and leaves
// its answer or its error in hunch_text().
#include <new>

#include "compiler/embed/session.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/per_thread.hpp"
#include "runtime/platform/thread.hpp"

namespace {

using hunch::embed::Session;

std::string& last_text() {
  return hunch::per_thread([] { return std::string(); });
}

template <class Work>
int status_of(std::string& text, Work work) {
  try {
    work();
    return 0;
  } catch (const hunch::UsageError& error) {
    text = error.what();
    return 2;
  } catch (const std::bad_alloc&) {
    text = "out of memory";
  } catch (const std::exception& error) {
    text = error.what();
  }
  return 1;
}

}  // namespace

#ifdef _WIN32
#define HUNCH_EXPORTED __declspec(dllexport)
#else
#define HUNCH_EXPORTED [[gnu::visibility("default")]]
#endif

extern "C" {

HUNCH_EXPORTED const char* hunch_text() { return last_text().c_str(); }

HUNCH_EXPORTED int hunch_open(std::int64_t count, const char* const* arguments, Session** session) {
  int status = 1;
  hunch::on_deep_stack([&, &text = last_text()] {
    status = status_of(text, [&] {
      auto fresh = std::make_unique<Session>(std::vector<std::string>(arguments, arguments + count));
      text = fresh->describe();
      *session = fresh.release();
    });
  });
  return status;
}

HUNCH_EXPORTED void hunch_close(Session* session) { delete session; }

HUNCH_EXPORTED int hunch_log_likelihood(Session* session, std::int64_t count, const std::int64_t* subjects,
                                        const double* points, double* values, double* slopes) {
  return status_of(last_text(), [&] { session->log_likelihood({subjects, subjects + count}, points, values, slopes); });
}

HUNCH_EXPORTED int hunch_log_prior(const Session* session, std::int64_t count, const double* points, double* values,
                                   double* slopes) {
  return status_of(last_text(), [&] { session->log_prior(count, points, values, slopes); });
}

HUNCH_EXPORTED int hunch_why_impossible(Session* session, std::int64_t subject, const double* point) {
  return status_of(last_text(), [&] { last_text() = session->why_impossible(subject, point); });
}
}
