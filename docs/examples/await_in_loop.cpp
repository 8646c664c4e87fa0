// An await in a loop. Two coroutines tick at their own pace on one simulated clock.

#include <coroutine>
#include <exception>
#include <iostream>
#include <map>

/// A coroutine that starts at once and frees itself at its end.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

class Clock {
public:
  struct Alarm {
    Clock &clock;
    int time;
    bool await_ready() { return time <= clock.time; }
    void await_suspend(std::coroutine_handle<> sleeper) { clock.sleepers.emplace(time, sleeper); }
    void await_resume() {}
  };

  int now() const { return time; }
  Alarm sleep(int duration) { return {*this, time + duration}; }

  /// Wakes the sleepers in order of time, until none is left.
  void run() {
    while (!sleepers.empty()) {
      auto earliest = sleepers.extract(sleepers.begin());
      time = earliest.key();
      earliest.mapped().resume();
    }
  }

private:
  int time = 0;
  std::multimap<int, std::coroutine_handle<>> sleepers;
};

Detached ticker(Clock &clock, const char *name, int period) {
  for (int tick = 1; tick <= 3; ++tick) {
    co_await clock.sleep(period); // each resume lands here, in the middle of the loop
    std::cout << "time " << clock.now() << ": " << name << ' ' << tick << '\n';
  }
}

int main() {
  Clock clock;
  ticker(clock, "hare", 2);
  ticker(clock, "tortoise", 5);
  clock.run();
}
