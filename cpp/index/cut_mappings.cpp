#include "index/cut_mappings.hpp"

#ifdef _WIN32

void boun_ti::index::wait_for_cut_mappings(int) {}

#else

#include <poll.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

namespace boun_ti::index {
namespace {

std::atomic<time_t> patience, first_fault, last_fault;

// Returning runs the read again. Only calls that are safe in a signal handler are made.
void wait_a_moment(int) {
  const int error = errno;
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  if (now.tv_sec - last_fault.exchange(now.tv_sec) > 2) first_fault = now.tv_sec;
  if (now.tv_sec - first_fault > patience) {
    constexpr char message[] = "error: a file of the index was cut short while in use, and has not come back.\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(1);
  }
  poll(nullptr, 0, 10);
  errno = error;
}

}  // namespace

void wait_for_cut_mappings(int seconds) {
  patience = seconds;
  struct sigaction action {};
  action.sa_handler = wait_a_moment;
  sigemptyset(&action.sa_mask);
  sigaction(SIGBUS, &action, nullptr);
}

}  // namespace boun_ti::index

#endif
