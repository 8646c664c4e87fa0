// Each line that ends in the name of a warning gets that warning, and no other line gets any.
// RUN: %decoro %s -o %t.cpp -- -I%inputs -Werror 2> %t.log
// RUN: sed -nE 's/^.*warnings.cpp:([0-9]+):.* warning: .*--no-warn=(.*)\]$/\1 \2/p' %t.log | sort -n > %t.got
// RUN: grep -nE '; // [a-z]+-[a-z]+$' %s | sed -E 's|:.*// | |' | diff - %t.got
// RUN: FileCheck %s < %t.log

// RUN: %decoro --no-warn=temporary-closure --no-warn=temporary-argument,temporary-closure %s -o %t.cpp \
// RUN:   -- -I%inputs 2>&1 | grep -o 'no-warn=.*' | uniq | FileCheck %s --check-prefix=ONE --implicit-check-not=warn
// RUN: %decoro --no-warn=temporary-object %s -o %t.cpp -- -I%inputs 2>&1 | not grep temporary-object]
// RUN: %decoro %s -o %t.cpp -- -I%inputs -w 2>&1 | count 0
// ONE: no-warn=temporary-object
#include "lazy.h"

#include <string>
#include <string_view>
#include <vector>

using Text = std::string;
std::coroutine_handle<> waiter;
struct Event : std::suspend_always {
  bool await_ready() const { return waiter.done(); }
  void await_suspend(std::coroutine_handle<> handle) const { waiter = handle; }
};
struct Cancel : std::suspend_always {
  void await_suspend(std::coroutine_handle<> handle) const { handle.destroy(); }
};

Lazy byReference(const Text &text) { co_return text.size(); }
Lazy byValue(Text text) { co_return text.size(); }
Lazy ignores(const Text &text) { co_return sizeof(text); }
Lazy defaulted(const Text &text = "default") { co_return text.size(); }
template <class T> Lazy forwarded(T &&value) { co_return value; }
Eager usesLater(const Text &text) {
  co_await Event{};
  (void)text.size();
}
Eager usesInLoop(const Text &text) {
  while (!text.empty())
    co_await Event{};
}
Eager usesFirst(const Text &text) {
  const Text copy = text;
  co_await Event{};
}
Eager shortCircuits(const Text &text) {
  co_await Cancel{};
  co_await std::suspend_never{};
  (void)text.size();
}
long wait(Lazy task) { return task.finish(); }
void spawn(Lazy task);

struct Reader {
  Text path;
  Lazy read() const { co_return path.size(); }
  Lazy constant() const { co_return 1; }
  static Lazy shared() { co_return 1; }
};

Lazy wrong(int n, std::vector<Lazy> &all) {
  // CHECK: [[@LINE+3]]:15: warning: this closure dies at the end of the full-expression
  // CHECK: [[@LINE+2]]:41: note: a capture is used here, after a suspension
  // CHECK: note: to fix this, pass the captures as parameters
  Lazy task = [n]() -> Lazy { co_return n; }(); // temporary-closure
  task = [&](auto m) -> Lazy { co_return n + m; }(1); // temporary-closure
  [&]() -> Eager { co_await Event{}; ++n; }(); // temporary-closure
  task = Reader{"path"}.read(); // temporary-object
  all.push_back(byReference("text")); // temporary-argument
  task = byReference(std::move(Reader{"path"}.path)); // temporary-argument
  task = n ? byValue("text") : forwarded(n + 1); // temporary-argument
  task = defaulted(); // temporary-argument
  spawn(byReference(Text("text"))); // temporary-argument
  usesLater("text"); // temporary-argument
  usesInLoop("text"); // temporary-argument
  return byReference("text"); // temporary-argument
}

template <class T> Lazy wrongTwice(T value) {
  return forwarded(value + 1); // temporary-argument
}
Lazy twice[] = {wrongTwice(1), wrongTwice(1L)};

Lazy right(int n, const Text &text, const Reader &reader) {
  const auto named = [n]() -> Lazy { co_return n; };
  const Text &extended = Text("text");
  Lazy kept[] = {named(),
                 [](int m) -> Lazy { co_return m; }(n),
                 reader.read(),
                 Reader{"path"}.constant(),
                 Reader{"path"}.shared(),
                 byReference(text),
                 byReference(extended),
                 byValue("text"),
                 ignores("text"),
                 forwarded(n)};
  const Lazy neverStarted = byReference("text");
  byReference("text");
  usesFirst("text");
  shortCircuits("text");
  long sum = wait(byReference("text")) + byReference("text").finish();
  sum += co_await [n]() -> Lazy { co_return n; }();
  sum += co_await Reader{"path"}.read();
  co_return sum + co_await byReference("text") + co_await kept[0];
}
