// Two routines take turns. Each yields from inside another routine that it awaits.

#include <decoro/schedule.h>

#include <cstdio>

decoro::routine<int> add_up(decoro::schedule &s, const char *name, int steps) {
  int sum = 0;
  for (int step = 1; step <= steps; ++step) {
    std::printf("%s: %d\n", name, step);
    sum += step;
    co_await s.yield(); // suspends cook() too
  }
  co_return sum;
}

decoro::routine<> cook(decoro::schedule &s, const char *name, int steps) {
  const int minutes = co_await add_up(s, name, steps);
  std::printf("%s is ready after %d\n", name, minutes);
}

int main() {
  decoro::schedule s;
  const decoro::routine_id tea = s.spawn(cook(s, "tea", 2));
  const decoro::routine_id toast = s.spawn(cook(s, "toast", 3));
  while (s.size() > 0) {
    s.resume(tea); // does nothing once the routine is dead
    s.resume(toast);
  }
}
