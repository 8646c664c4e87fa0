// Awaited calls whose frames lie in their callers', and whose bodies are called directly.
// RUN: %check-lowered --cxx '%gxx -std=c++17 %sanitize' --cxx '%clangxx -std=c++17 -O2' \
// RUN:   %if gcc8 %{ --cxx '%gcc8 -std=c++17 -O2' %} %s
// RUN: %decoro --dump=machine %s -- -std=c++17 -I%inputs | grep -E '^[a-zA-Z]|nested' \
// RUN:   | FileCheck --check-prefix=WHY %s

#include "trace.h"

#include <exception>
#include <string>

/// The coroutine that run() resumes next.
std::coroutine_handle<> parked;
struct Park : Give<> {
  using Give<>::Give;
  void await_suspend(std::coroutine_handle<> coroutine) const { parked = coroutine; }
};

template <class T = int> class Lazy {
public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct Leave : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle own) noexcept { return own.promise().caller; }
  };
  struct promise_type {
    Lazy get_return_object() { return Lazy(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    Leave final_suspend() noexcept { return {}; }
    void return_value(T value) { result = std::move(value); }
    void unhandled_exception() { error = std::current_exception(); }
    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr error;
    T result{};
  };

  explicit Lazy(Handle own) : handle(own) {}
  Lazy(Lazy &&other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
  ~Lazy() {
    if (handle)
      handle.destroy();
  }
  bool await_ready() const { return false; }
  Handle await_suspend(std::coroutine_handle<> caller) {
    handle.promise().caller = caller;
    return handle;
  }
  T await_resume() {
    if (handle.promise().error)
      std::rethrow_exception(handle.promise().error);
    return std::move(handle.promise().result);
  }
  Handle handle;
};

template <class Make> void run(const char *name, Make make) {
  for (int stop = 0, finished = 0; !finished; ++stop)
    for (const bool throws : {false, true}) {
      std::printf("== %s, %s after %d\n", name, throws ? "thrown" : "destroyed", stop);
      const auto root = make();
      parked = root.handle;
      for (int step = 0; step != stop && !root.handle.done(); ++step)
        parked.resume();
      finished = root.handle.done();
      resumeThrows = throws;
      while (throws && !root.handle.done())
        parked.resume();
      resumeThrows = false;
      say(root.handle.promise().error ? "error" : "result", root.handle.promise().result);
    }
}
#define RUN_ALL(...) run(#__VA_ARGS__, [&] { return __VA_ARGS__; })

Lazy<> leaf(int number) {
  const Noisy local = number;
  co_return number % 2 == 0 ? number : co_await Park(number);
}

// WHY-LABEL: {{^}}levels
// WHY-NEXT:  `leaf` is nested in `leaf_1`. Its body is called directly.
// WHY-NEXT:  `leaf` is nested in `leaf_2`. Its body is called directly.
Lazy<> levels(int number) {
  const Noisy local = 100;
  const int first = co_await leaf(number);
  co_return first + co_await (leaf(first + 1));
}

// WHY-LABEL:   {{^}}inExpressions
// WHY-COUNT-6: is nested in
Lazy<> inExpressions() {
  int sum = 0;
  for (int round = 0; round != 2; ++round)
    sum += round == 0 ? co_await levels(1) : co_await leaf(3);
  try {
    sum += co_await leaf(co_await leaf(5));
  } catch (int error) {
    say("caught", error);
  }
  co_return co_await leaf(2) && co_await leaf(7) ? sum : 0;
}

struct Watcher : Give<> {
  explicit Watcher(const Noisy &object) : Give<>(0), watched(object) {}
  int await_resume() const { return say("watched", watched.id); }
  void await_suspend(std::coroutine_handle<> coroutine) const { parked = coroutine; }
  const Noisy &watched;
};
Lazy<> byValue(Noisy object) { co_return co_await Watcher(object); }
Lazy<> byConstValue(const Noisy object) noexcept { co_return object.id; }
Lazy<> byReference(const Noisy &object = Noisy(8), int more = say("default", 9)) {
  co_return co_await Watcher(object) + more;
}
Lazy<> overloaded(int number) noexcept { co_return say("int", number); }
Lazy<> overloaded(const std::string &text) { co_return say("text", static_cast<int>(text.size())); }
Lazy<> nulls(const char *text, Noisy object) { co_return (text ? 1 : 0) + object.id; }

// WHY-LABEL:   {{^}}arguments
// WHY-COUNT-9: is nested in
Lazy<> arguments() {
  const Noisy kept = 1;
  co_await byValue(kept);
  co_await byValue(2);
  co_await byConstValue(3);
  co_await byReference(Noisy(4), 5);
  co_await byReference(kept);
  co_await overloaded(6);
  co_await overloaded("a text that is too long to be short");
  co_await nulls(0, {});
  const int leaf = co_await ::leaf(7);
  co_return co_await Park(1) + leaf;
}

struct Base {
  Lazy<> inherited() const { co_return co_await leaf(base); }
  virtual Lazy<> overridden() { co_return say("base"); }
  virtual ~Base() = default;
  int base = 11;
};
struct Padding {
  long unused = 0;
  virtual ~Padding() = default;
};
class Members : Padding, public Base {
public:
  // WHY-LABEL:   {{^}}Members::all
  // WHY-COUNT-7: is nested in
  // WHY-NEXT:    `overridden()` is not nested: it is virtual.
  Lazy<> all() {
    Members other;
    other.own = 13;
    Members *const pointer = &other;
    co_await later(1);
    co_await pointer->later(2);
    co_await other.inherited();
    co_await other(3);
    co_await Members().moved();
    co_await shared();
    co_await other.generic<long>();
    co_return co_await overridden();
  }
  Lazy<> overridden() override { co_return say("derived"); }

private:
  Lazy<> later(int more) noexcept { co_return say("own", co_await leaf(own + more)); }
  Lazy<> operator()(int more) const { co_return say("called", own + more); }
  Lazy<> moved() && { co_return say("moved", own); }
  static Lazy<> shared();
  template <class T> Lazy<> generic() noexcept { co_return say("generic", own + static_cast<int>(sizeof(T) > 1)); }
  int own = 12;
};
Lazy<> Members::shared() { co_return say("shared"); }

template <class T> Lazy<T> twice(T value) {
  const auto both = [&] { return value + value; };
  co_await Park(1);
  co_return both();
}
template <class... Numbers> Lazy<> sum(Numbers... numbers) { co_return (0 + ... + co_await leaf(numbers)); }
template <class T> struct Box {
  Lazy<T> get() const { co_return co_await twice(value); }
  T value;
};
struct alignas(64) Wide {
  int number;
};
Lazy<> aligned();

// WHY-LABEL:   {{^}}templates
// WHY-COUNT-5: is nested in
Lazy<> templates() {
  say("int", co_await twice(2));
  say("text", static_cast<int>((co_await twice(std::string("a text that is not short"))).size()));
  say("sum", co_await sum(1, 2));
  const Box<long> box{4};
  say("box", static_cast<int>(co_await box.get()));
  co_return co_await aligned();
}
Lazy<> aligned() {
  Wide wide{3};
  const Wide *volatile address = &wide;
  co_await leaf(2);
  co_return address->number;
}

// WHY-LABEL: {{^}}countDown
// WHY-NEXT:  `leaf` is nested
// WHY-NEXT:  `countDown` is not nested: the call is recursive. Its body is called directly.
Lazy<> countDown(int left) {
  if (left == 0)
    co_return co_await leaf(1);
  co_return 1 + co_await countDown(left - 1);
}

// WHY-LABEL: {{^}}descend
// WHY-NEXT:  `leaf` is nested
// WHY-NEXT:  `descend<Depth - 1>()` is not nested: the callee depends on the instantiation, and not
template <int Depth> Lazy<> descend() {
  if constexpr (Depth == 0)
    co_return co_await leaf(1);
  else
    co_return 1 + co_await descend<Depth - 1>();
}

Lazy<> large() {
  volatile char bytes[600] = {1};
  co_await Park(1);
  co_return bytes[0];
}
Lazy<> passOn(Lazy<> task) { return task; }

// WHY-LABEL: {{^}}others
// WHY-NEXT:  `large` is not nested: its frame has {{[0-9]+}} bytes, and --nest-limit is 512. Its body is called
// WHY-NEXT:  `task` is not nested: it is not a call.
// WHY-NEXT:  `passOn(leaf(3))` is not nested: the callee is no coroutine whose definition is in sight.
// WHY-NEXT:  `closure()` is not nested: it is a lambda.
Lazy<> others() {
  co_await large();
  Lazy<> task = leaf(1);
  co_await task;
  co_await passOn(leaf(3));
  const auto closure = [&]() -> Lazy<> { co_return co_await leaf(5); };
  co_return co_await closure();
}

int main() {
  RUN_ALL(levels(1));
  RUN_ALL(inExpressions());
  RUN_ALL(arguments());
  Members members;
  RUN_ALL(members.all());
  RUN_ALL(templates());
  RUN_ALL(countDown(40));
  RUN_ALL(descend<3>());
  RUN_ALL(others());
}
