// A simple generator needs only the core, and the core stays small. This counts the lines of every
// header of ours that an unoptimised build opens, besides <coroutine>.
// RUN: %decoro %s -o %t.all.cpp -- -std=c++17
// RUN: grep -v '<decoro/lowering/' %t.all.cpp > %t.cpp
// RUN: for cxx in %gxx %clangxx; do \
// RUN:   $cxx -std=c++17 %cflags -H %t.cpp -o %t 2> %t.tree && %t && \
// RUN:   sed -n 's,^\.* \(.*/include/decoro/.*\.h\)$,\1,p' %t.tree | sort -u > %t.opened && \
// RUN:   grep core/resume.h %t.opened && \
// RUN:   not grep -E 'lowering/|registry.h|known.h' %t.opened && \
// RUN:   test "$(xargs -d '\n' cat < %t.opened | wc -l)" -le 2110 || exit; \
// RUN: done

#include <coroutine>

struct Generator {
  struct promise_type {
    Generator get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int yielded) {
      value = yielded;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
    int value;
  };
  using Handle = std::coroutine_handle<promise_type>;
  Handle handle;
};

Generator squares(int count) {
  for (int i = 1; i <= count; ++i)
    co_yield i *i;
}

int main() {
  const Generator::Handle handle = squares(3).handle;
  int sum = 0;
  for (handle.resume(); !handle.done(); handle.resume())
    sum += handle.promise().value;
  handle.destroy();
  return sum == 14 ? 0 : 1;
}
