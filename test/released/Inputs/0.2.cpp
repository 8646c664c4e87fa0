// The forms that 0.1.cpp does not lead to. 0.2.lowered.cpp is what the second release made of it.
#include "trace.h"

#include <vector>

Task cleansUp(int count) {
  const Noisy witness(count);
  while (count-- > 0)
    co_await std::suspend_always{};
}

Task byReference(const std::vector<int> &numbers) {
  for (const int &number : numbers) {
    say("number", number);
    co_await std::suspend_always{};
  }
}

inline Task counted(int first) {
  const int values[] = {first, 2, 3};
  for (int value : values)
    co_yield value;
  for (int value : {4, 5})
    co_yield value;
}

Task stage(Task source) {
  while (source.handle.resume(), !source.handle.done())
    co_yield 6;
  source.handle.destroy();
}

int main() {
  DRIVE(cleansUp(2));
  const std::vector<int> numbers{7, 8};
  DRIVE(byReference(numbers));
  DRIVE(counted(1));
  const std::coroutine_handle<> last = stage(counted(9)).handle;
  while (!last.done())
    last.resume();
  last.destroy();
}
