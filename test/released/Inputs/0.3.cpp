// 0.3.lowered.cpp is what the first release of format 2 made of this.
#include "lazy.h"
#include "trace.h"

#include <string>
#include <vector>

Lazy leaf(int number) { co_return number; }
template <class T> Lazy generic(T number) { co_return co_await leaf(number) + 1; }
Lazy down(int left) { co_return left == 0 ? co_await generic(1) : co_await down(left - 1); }

template <class... Numbers> Task everything(std::vector<int> list, Numbers... numbers) {
  const std::string title = "a title that is on the heap";
  const auto twice = [&title](int each) { return 2 * each + static_cast<int>(title.size()); };
  for (const int &each : list)
    try {
      co_yield twice(each);
    } catch (int error) {
      say("caught", error);
    }
  const Noisy all[] = {Noisy(1), Noisy(co_await Give(numbers))...};
  co_yield all[1].id;
}

int main() {
  DRIVE(everything({1, 2}, 3, 4));
  say("nested", static_cast<int>(down(20).finish()));
}
