// Each refusal is reported at its own line, and no other error is.
// RUN: not %decoro %s -- -I%inputs -std=c++26 -w -ferror-limit=0 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
#include "trace.h"

#include <alloca.h>

struct Two {
  Pinned first;
  int second;
};
struct ByValue : Give<> {
  ByValue(Noisy, Noisy);
  explicit ByValue(Two);
};
struct Either : Give<> {
  Either(const Noisy &);
  Either(Pinned pinned) : Give<>(0) {}
};
struct Defaulted {
  const Noisy &member = Noisy(1);
};
Give<> watch(const Defaulted &);
struct Asks {
  Asks(const char * = __builtin_FUNCTION());
};

Task moves() {
  // CHECK: :[[@LINE+1]]:{{.*}} error: this value is passed by value and is ready before a suspension
  ByValue(co_await Give<Noisy>(1), co_await Give<Noisy>(2));
  // CHECK: :[[@LINE+1]]:{{.*}} error: this object is built across a suspension
  ByValue(Two{1, co_await Give<>(2)});
  // CHECK: :[[@LINE+1]]:{{.*}} error: a 'Noisy' is passed by value here, and would be destroyed before
  co_await ByValue(1, 2);
  // CHECK: :[[@LINE+1]]:{{.*}} error: a member that this list leaves to its default makes a temporary
  co_await watch({});
  struct Anonymous {
    Pinned first;
    union { int number; };
    // CHECK: :[[@LINE+1]]:{{.*}} error: this aggregate has to be built member by member
  } anonymous{1, {co_await Give<>(2)}};
}

template <class T> Task directly() {
  // CHECK: :[[@LINE+4]]:{{.*}} error: a 'Pinned' is passed by value here
  // CHECK: note: in the instantiation 'directly<Pinned>'
  // CHECK: :[[@LINE+2]]:{{.*}} error: this operand is a temporary in one instantiation
  // CHECK: note: in the instantiation 'directly<Pinned>'
  co_await Either(T(1));
}
template Task directly<Noisy>();
template Task directly<Pinned>();

Task asks() {
  // CHECK: :[[@LINE+1]]:{{.*}} error: a default here asks for the caller's name or line
  Asks each[2];
  co_return;
}

class Secretive {
  struct Secret : Noisy {
    Secret(int);
  };
  static Noisy hidden();

public:
  static Give<> converts(const Secret &);
  static Give<> lists(std::initializer_list<Secret>);
  static Give<> defaults(const Noisy & = hidden());
};

Task unnameable() {
  // CHECK: :[[@LINE+1]]:{{.*}} error: this operand becomes a temporary 'const Secret' that must outlive
  co_await Secretive::converts(1);
  // CHECK: :[[@LINE+1]]:{{.*}} error: the array behind this list must outlive a suspension
  co_await Secretive::lists({1, 2});
  // CHECK: :[[@LINE+1]]:{{.*}} error: a default argument of this call is a temporary
  co_await Secretive::defaults();
}

bool operator&&(const Two &, int);
template <class T, class... Ts> Task operators(T &left, Ts... each) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: this operator is overloaded in some instantiations
  left && co_await Give<>(1);
  int total = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} error: a fold over an assignment
  (total += ... += co_await each);
}
template Task operators(Two &);
template Task operators(int &, Give<>);

struct Arena {};
void *operator new(std::size_t, Arena);
void release(int *);

Task extensions(int size) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: memory from 'alloca' does not survive a suspension
  void *memory = alloca(size);
  co_yield 1;
  // CHECK: :[[@LINE+1]]:{{.*}} error: '__builtin_coro_frame' needs a native coroutine
  memory = __builtin_coro_frame();
  // CHECK: :[[@LINE+1]]:{{.*}} error: a variable with the 'cleanup' attribute
  __attribute__((cleanup(release))) int guarded = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} error: this 'operator new' would be called after its initialiser
  new (Arena{}) int(co_await Give<>(1));
  // CHECK: :[[@LINE+1]]:{{.*}} error: this extension to C++ cannot be split
  size = size ?: co_await Give<>(1);
  // CHECK: :[[@LINE+1]]:{{.*}} error: this kind of statement cannot be split
  asm("" : : "r"(co_await Give<>(1)));
}

class Friendly {
  class Awaiter : public std::suspend_always {
    friend Friendly;
    void await_suspend(std::coroutine_handle<>);
  };
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'Friendly::Awaiter::await_suspend' is not public
  Task member() { co_await Awaiter(); }
};

// CHECK: :[[@LINE+1]]:{{.*}} error: a lambda coroutine that takes its closure by value
auto closure = [captured = 1](this auto self) -> Task { co_yield captured; };
