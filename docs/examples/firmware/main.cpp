// Three tasks and no heap: one samples on the timer's beat, one averages, one reports.

#include "board.h"
#include "task.h"

#include <decoro/frame_for.h>

namespace {

constexpr unsigned window = 4;
constexpr unsigned reports = 3;

Signal tick;
Mailbox samples;
Mailbox averages;

Task delay(unsigned ticks) {
  for (; ticks > 0; --ticks)
    co_await tick;
}

Task sample() {
  for (unsigned n = 1; n <= window * reports; ++n) {
    co_await delay(2);
    samples.send(n * n); // in place of a sensor's reading
  }
}

Task average() {
  for (;;) {
    unsigned sum = 0;
    for (unsigned n = 0; n < window; ++n)
      sum += co_await samples.receive();
    averages.send(sum / window);
  }
}

Task report() {
  for (unsigned n = 0; n < reports; ++n) {
    const unsigned value = co_await averages.receive();
    board::print("average ");
    board::print(value);
    board::print("\n");
  }
}

// Each has exactly the size of its frame. That of delay() lies inside that of sample().
decoro::frame_for<report> reporter;
decoro::frame_for<average> averager;
decoro::frame_for<sample> sampler;

} // namespace

void on_tick() { tick.raise(); }

void run() {
  const Task tasks[] = {reporter.start(), averager.start(), sampler.start()};
  for (const Task &task : tasks)
    task.start();

  unsigned wakes = 0;
  while (!tasks[0].done()) {
    if (const std::coroutine_handle<> woken = tick.poll()) {
      ++wakes;
      woken.resume();
    }
  }
  board::print(wakes);
  board::print(" wakes by SysTick\n");
}
