#include "driver.h"

#include <algorithm>
#include <charconv>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <mutex>
#include <thread>
#include <vector>

namespace {

/// Counts events of one kind, and picks out one of them. A target of 0 picks none.
struct Trigger {
  unsigned target = 0;
  unsigned count = 0;
  bool fires() { return ++count == target; }
};

struct Parked {
  const Awaiter *awaiter;
  Handle coroutine;
  Thread thread;
};

/// A second thread, which runs only while the first waits for it.
class OtherThread {
public:
  ~OtherThread() {
    run(nullptr, {});
    thread_.join();
  }

  /// A null `function` ends the thread.
  void run(void (*function)(Handle), Handle argument) {
    std::unique_lock<std::mutex> lock(mutex_);
    function_ = function;
    argument_ = argument;
    isBusy_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !isBusy_; });
  }

private:
  void serve() {
    std::unique_lock<std::mutex> lock(mutex_);
    do {
      changed_.wait(lock, [&] { return isBusy_; });
      if (function_)
        function_(argument_);
      isBusy_ = false;
      changed_.notify_all();
    } while (function_);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  void (*function_)(Handle) = nullptr;
  Handle argument_;
  bool isBusy_ = false;
  std::thread thread_{[this] { serve(); }};
};

OtherThread otherThread;

Trigger abandoning;
Trigger throwing;
std::vector<Parked> queue;
char **skipped;

/// Spoils whatever a suspended coroutine wrongly left on the stack.
[[gnu::noinline]] void overwriteStack() {
  char junk[4096];
  std::memset(junk, 0x5a, sizeof junk);
  asm volatile("" : : "r"(junk) : "memory");
}

void runOnce(void (*entry)(), unsigned abandonAt, unsigned throwAt) {
  std::printf("-- abandon at %u, throw at %u\n", abandonAt, throwAt);
  abandoning = {abandonAt};
  throwing = {throwAt};
  try {
    entry();
  } catch (const Error &error) {
    say("uncaught Error ", error.code);
  } catch (const Obj &object) {
    say("uncaught Obj ", object.number);
  }
  destroyDetached();
  expectNoObjects();
}

} // namespace

#ifdef NATIVE
// Clang 22 leaks the storage for the operand of a `new` or a `throw` that is destroyed half way.
extern "C" int __lsan_is_turned_off() { return 1; } // NOLINT: The name is the sanitizer's.
#endif

static unsigned linesOfCase = 0;

void say(const char *event, unsigned number) {
  if (++linesOfCase == 5'000'000)
    fail("the trace does not end");
  char digits[16];
  char *end = std::to_chars(std::begin(digits), std::end(digits), number).ptr;
  *end++ = '\n';
  fputs_unlocked(event, stdout);
  fwrite_unlocked(digits, 1, end - digits, stdout);
}

void risk(const char *event, unsigned number) {
  say(event, number);
  if (throwing.fires()) {
    say("throw ", number);
    throw Error{number};
  }
}

void park(const Awaiter &awaiter, Handle coroutine, Thread thread) {
  queue.push_back({&awaiter, coroutine, thread});
}

void unpark(const Awaiter &awaiter) {
  queue.erase(std::remove_if(queue.begin(), queue.end(),
                             [&](const Parked &parked) { return parked.awaiter == &awaiter; }),
              queue.end());
}

void drive(const Owner &task) {
  if (abandoning.fires())
    return;
  if (!task.await_ready())
    task.await_suspend(std::noop_coroutine()).resume();
  while (!task.await_ready()) {
    if (queue.empty())
      fail("a coroutine is neither parked nor done");
    overwriteStack();
    if (abandoning.fires())
      return;
    const Parked next = queue.front();
    queue.erase(queue.begin());
    say("resume ", abandoning.count);
    if (next.thread == Thread::Other)
      otherThread.run([](Handle coroutine) { coroutine.resume(); }, next.coroutine);
    else
      next.coroutine.resume();
  }
  say("result ", task.await_resume());
}

void skip(char **names) { skipped = names; }

void explore(const char *name, void (*entry)()) {
  for (char **each = skipped; *each; ++each)
    if (std::strcmp(*each, name) == 0)
      return;
  std::printf("== %s\n", name);
  std::fflush(stdout); // So that a crash is blamed on the right case.
  linesOfCase = 0;
  perThread = 0;
  otherThread.run([](Handle /*none*/) { perThread = 100; }, {});
  runOnce(entry, 0, 0);
  const unsigned suspensions = abandoning.count;
  const unsigned risks = throwing.count;
  // The whole trace grows as the square of one run, so a very long case skips points.
  const auto stride = static_cast<unsigned>(1 + (1ULL * linesOfCase * (suspensions + risks) / 2'000'000));
  for (unsigned point = 1; point <= suspensions; point += stride)
    runOnce(entry, point, 0);
  for (unsigned point = 1; point <= risks; point += stride)
    runOnce(entry, 0, point);
}
