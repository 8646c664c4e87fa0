// A by-value argument lives to the end of the full-expression when the callee is a generic lambda,
// a member of a dependent type, or something else in each instantiation.
// RUN: %check-lowered %s
// RUN: not %decoro %s -- -I%inputs -DREFUSED 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED --implicit-check-not=error:
#include "trace.h"

#include <chrono>
#include <functional>
#include <string>

/// Reads its object only after the suspension.
struct Watch : Give<> {
  template <class T> explicit Watch(const T &object) : Give<>(0), id(&object.id) {}
  int await_resume() const { return say("still", *id) + Give<>::await_resume(); }
  const int *id;
};

/// A duration has a constructor template and no move constructor, and is passed in a register.
Task generic() {
  const auto after = [](Noisy object, auto delay) { return say("delay", delay.count()), Watch(object); };
  const Noisy local(1);
  co_await after(local, std::chrono::milliseconds(2));
}

Watch function(int, Noisy object) noexcept { return Watch(object); }
struct Consumed {
  Watch operator()(long, Noisy object) && { return Watch(object); }
};
struct Hidden : private Consumed {
  using Consumed::operator();
};
struct Overloaded {
  Watch operator()(int, const Noisy &object) const { return Watch(object); }
  Watch operator()(Noisy object) const { return Watch(object); }
};

template <class F, class... Ts> Task spread(F callee, Ts... values) {
  co_await std::move(callee)(std::move(values)...);
}
template <class F, class... Ts> Task between(F &&callee, Ts... values) {
  co_await callee(values..., Noisy(co_await Give<>(1)));
}
template <class F> Task converted(F callee) {
  int number = 2;
  const auto next = [&] { return ++number; };
  co_await callee(number, co_await Give<>(next()));
}
template <class F> Task defaulted(F callee) {
  const Noisy local(1);
  co_await callee(local);
}

template <class F> struct Owner {
  int before = 0;
  F callback;
};
template <class T> Task member(T owner) { co_await owner.callback(1, Noisy(2)); }
template <class T> Task memberOfObject(T owner) { co_await (&owner)->callback(1, Noisy(2)); }
template <class T> Task memberPointer(T owner) { co_await owner.callback(1, Noisy(2)); }

#ifdef REFUSED
template <class F> Task noticed(F callee) {
  // REFUSED: :[[@LINE+2]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await callee(1, 2);
}
void refused() {
  noticed(function);
  noticed([](auto, Noisy object) { return Watch(object); });
}
#endif

int main() {
  DRIVE(generic());

  struct Local : Noisy {
    using Noisy::Noisy;
  };
  int base = 5;
  const auto constant = [base](int, Noisy object) { return say("base", base), Watch(object); };
  const auto changing = [base](int, Noisy object) mutable { return say("base", ++base), Watch(object); };
  const auto refers = [](int, const Noisy &object) { return Watch(object); };
  DRIVE(spread(constant, 1, Noisy(2)));
  DRIVE(spread(changing, 1, 2));
  DRIVE(spread(function, 1, Noisy(2)));
  DRIVE(spread(Consumed(), 1, Noisy(2)));
  DRIVE(spread(Hidden(), 1, Noisy(2)));
  DRIVE(spread(refers, 1, Noisy(2)));
  DRIVE(spread(Overloaded(), 1, Noisy(2)));
  DRIVE(spread([](auto &&object) { return Watch(object); }, Noisy(2)));
  DRIVE(spread([](Local, Local object) { return Watch(object); }, 1, Local(2)));
  DRIVE(spread([](Pinned object) { return Watch(object); }, 1));
  DRIVE(spread([] { return Give<>(1); }));
  DRIVE(spread([](auto text) { return Give<>(text.size()); }, std::string("text")));
  DRIVE(spread(std::function<Watch(int, Noisy)>(refers), 1, Noisy(2)));

  DRIVE(between(function, 1));
  DRIVE(between(constant, 1));
  DRIVE(between([](Noisy first, Pinned, Noisy) { return Watch(first); }, Noisy(2), 3));

  DRIVE(converted(function));
  DRIVE(converted([](Noisy first, int) { return Watch(first); }));
  DRIVE(converted([](int first, int second) { return Give<>(10 * first + second); }));

  DRIVE(defaulted([](Noisy object) { return Watch(object); }));
  DRIVE(defaulted([](const Noisy &object, int number = 3) { return say("default", number), Watch(object); }));

  DRIVE(member(Owner<decltype(constant)>{0, constant}));
  DRIVE(member(Owner<decltype(&function)>{0, function}));
  DRIVE(memberOfObject(Owner<decltype(constant)>{0, constant}));
  DRIVE(memberPointer(Owner<decltype(&function)>{0, function}));
}
