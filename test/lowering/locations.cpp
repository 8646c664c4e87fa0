// Whatever asks where it is gets the coroutine's name, and its own line.
// RUN: %check-lowered --cxx '%clangxx -std=c++20 -fno-coroutines' %s
// RUN: %check-lowered --native '%gcc15 -std=c++20' --cxx '%gcc15 -std=c++20 -fno-coroutines' %s -DWRITTEN
// REQUIRES: gcc15
// MATRIX: not gcc8 gcc12 gcc15 clang14: they lack std::source_location, or word a name otherwise.
#include "trace.h"

#include <cassert>
#include <cstdlib>
#include <source_location>

extern "C" void __assert_fail(const char *, const char *, unsigned line, const char *function) noexcept {
  say(function, line);
  std::fflush(stdout);
  std::_Exit(0);
}

using Where = std::source_location;
int tell(const char *what, const Where &where = Where::current()) {
  std::printf("%s in %s at %u\n", what, where.function_name(), where.line());
  return 0;
}
void name(const char *caller = __builtin_FUNCTION()) { std::puts(caller); }

struct Format {
  Format(const char *text, Where where = Where::current()) { tell(text, where); }
};
template <class... Ts> void log(Format, Ts...) {}
Give<> slowly(const Format &) { return Give<>(1); }
template <class... Ts> struct Deduced {
  Deduced(Ts &&..., Where where = Where::current()) { say("count", sizeof...(Ts) + tell("deduced", where)); }
};
template <class... Ts> Deduced(Ts &&...) -> Deduced<Ts...>;
struct Scope {
  Scope(const char *caller = __builtin_FUNCTION()) { std::puts(caller); }
  ~Scope() {}
};
struct Failure {
  int code;
  int more = 2;
  const char *caller = __builtin_FUNCTION();
};

Task written() {
  std::puts(__builtin_FUNCTION());
  std::puts(__PRETTY_FUNCTION__);
  tell("plain");
  tell("explicit", Where::current());
  name();
  log("converted", 1);
  log("waiting", co_await Give<>(1));
  co_await slowly("kept");
  co_await Give<>(tell("operand"));
  Format("cast");
  Deduced(1, 2);
  Deduced named(1);
  Scope inSlot;
  co_yield 1;
  Scope onStack;
  [] { name(); }();
#ifndef WRITTEN
  std::puts(Failure{1}.caller);
  std::puts(Failure{.code = co_await Give<>(1)}.caller);
#endif
}

template <class T> Task generic(T value) {
  log("generic", value);
  co_await slowly("generic");
}

#ifndef WRITTEN
struct Asking {
  bool await_ready(Where where = Where::current()) const noexcept { return tell("ready", where); }
  bool await_suspend(std::coroutine_handle<>, Where where = Where::current()) const noexcept {
    return tell("suspend", where);
  }
  void await_resume(int line = __builtin_LINE()) const noexcept { say("resume", line); }
};
struct Traced {
  struct promise_type {
    static void *operator new(std::size_t size, Where where = Where::current()) {
      return tell("new", where), ::operator new(size);
    }
    static void *operator new(std::size_t size, int, Where where = Where::current()) {
      return tell("offered", where), ::operator new(size);
    }
    static void operator delete(void *frame) { ::operator delete(frame); }
    promise_type(Where where = Where::current()) { tell("promise", where); }
    promise_type(int value, Where where = Where::current()) { tell("given", where), say("value", value); }
    Traced get_return_object(Where where = Where::current()) { return tell("object", where), Traced(); }
    Asking initial_suspend(Where where = Where::current()) { return tell("initial", where), Asking(); }
    Asking final_suspend(Where where = Where::current()) noexcept { return tell("final", where), Asking(); }
    Asking yield_value(int, Where where = Where::current()) { return tell("yield", where), Asking(); }
    Asking await_transform(int, Where where = Where::current()) { return tell("await", where), Asking(); }
    void return_void(Where where = Where::current()) { tell("return", where); }
    void unhandled_exception(Where where = Where::current()) { tell("unhandled", where); }
  };
};
Traced protocol() {
  co_await 1;
  co_yield 2;
}
template <class T> Traced leaves(T value) {
  if (value == 1)
    throw value;
  co_return;
}
#endif

Task fails(int value) {
  assert(value == 0);
  co_return;
}

int main() {
  DRIVE(written());
  DRIVE(generic(1));
  DRIVE(generic('c'));
#ifndef WRITTEN
  protocol();
  leaves(1);
  leaves(2);
#endif
  fails(1).handle.resume();
}
