// Resumes live coroutines in turn, each of which counts and yields.
//
//   schedule routines|ucontext COUNT
//
// Prints the nanoseconds of CPU time for a resume and yield, and the bytes of heap for a coroutine.

#include "shared_stack.h"

#include <decoro/schedule.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <malloc.h>
#include <string_view>
#include <vector>

namespace {

decoro::routine<> stackless(decoro::schedule &s, long &total) {
  for (long turn = 1;; ++turn) {
    total += turn;
    co_await s.yield();
  }
}

void stackful(SharedStack &s, long &total) {
  for (long turn = 1;; ++turn) {
    total += turn;
    s.yield();
  }
}

/// With malloc's own overhead, and the room that tables have in reserve.
double heap_in_use() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

template <class Scheduler, class Spawn> int measure(long count, Spawn spawn) {
  Scheduler s;
  long total = 0;
  std::vector<decltype(spawn(s, total))> ids(count);

  const double empty = heap_in_use();
  for (auto &id : ids) {
    id = spawn(s, total);
    s.resume(id);
  }
  const double bytes = heap_in_use() - empty;

  long rounds = 0;
  const double start = cpu_seconds();
  for (; cpu_seconds() - start < 0.3; ++rounds)
    for (const auto id : ids)
      s.resume(id);
  const double seconds = cpu_seconds() - start;

  std::printf("%f %f\n", 1e9 * seconds / static_cast<double>(rounds * count),
              bytes / static_cast<double>(count));
  const bool every_turn_ran = total == count * (rounds + 1) * (rounds + 2) / 2;
  return every_turn_ran ? 0 : 1;
}

} // namespace

int main(int argc, char **argv) {
  const long count = argc == 3 ? std::strtol(argv[2], nullptr, 10) : 0;
  if (count > 0 && argv[1] == std::string_view("routines"))
    return measure<decoro::schedule>(
        count, [](decoro::schedule &s, long &total) { return s.spawn(stackless(s, total)); });
  if (count > 0 && argv[1] == std::string_view("ucontext"))
    return measure<SharedStack>(
        count, [](SharedStack &s, long &total) { return s.spawn(stackful, total); });
  std::fputs("usage: schedule routines|ucontext COUNT\n", stderr);
  return 2;
}
