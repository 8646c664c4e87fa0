// A constructor's by-value argument is built in its place, is never moved, and lives to the end of
// the full-expression.
// RUN: %check-lowered %s
// RUN: not %decoro %s -- -I%inputs -std=c++20 -DREFUSED -ferror-limit=0 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED --implicit-check-not=error:
#include "trace.h"

#include <memory>
#include <optional>

/// Reads its object only after the suspension.
struct Watch : Give<> {
  explicit Watch(const int &watched) : Give<>(0), id(&watched) {}
  int await_resume() const { return say("still", *id) + Give<>::await_resume(); }
  const int *id;
};

#define SAY(object) say(#object, object.id)

struct Request : Watch {
  // The replica has this comment,
  explicit Request(Pinned object) : Watch(object.id) { // and this one.
    SAY(object);
  }
  Request(const Noisy first, [[maybe_unused]] Noisy second, int = 3, Pinned = 4) : Watch(first.id) {}
  Request(int, int, int, int, Noisy object) try : Request(Pinned(object.id)) {
    id = &object.id;
  } catch (...) {
  }
};
struct Heir : Request {
  using Request::Request;
  explicit Heir(Noisy object, const char * = "") : Request(0) { id = &object.id; }
};
struct Defaults : Watch {
  Defaults(Noisy object = 1) : Watch(object.id) {}
};
int hold(const Request &request) { return say("held", *request.id); }

Task temporaries() {
  co_await Request(1);
  co_await Request{Pinned(2)};
  const Noisy local(3);
  co_await Request(local, 4);
  co_await Request{5, local, 6,};
  co_await Request(0, 0, 0, 0, 7);
  co_await Heir(Pinned(8));
  co_await Heir(local);
  co_await Defaults();
  co_await Give<>(hold({9, 10}));
}

struct Two {
  Pinned first;
  int second;
};
struct Whole {
  explicit Whole(Two both) { say("whole", both.first.id + both.second); }
};
Task waiting() {
  Request(co_await Give<Noisy>(1), co_await Give<Noisy>(2));
  const Request declared(Noisy(3), co_await Give<>(4));
  const Request listed = {Noisy(5), co_await Give<>(6)};
  const std::unique_ptr<Request> allocated(new Request(Noisy(7), co_await Give<>(8)));
  Whole(Two{9, co_await Give<>(10)});
}

template <class Element> class Queue {
  class Push : public Give<> {
    friend Queue;
    Push(Queue &, Element element) : Give<>(0), element_(std::move(element)) {}
    std::optional<Element> element_;
  };

public:
  Task push(Element element) { co_await Push{*this, std::move(element)}; }
  Task pushTwice(Element element) {
    co_await Push(*this, element);
    co_await Push(*this, element);
  }
};

struct Late;
template <class T, class... Ts> struct Apart : Watch {
  Apart(T object, Late, Ts... rest);
};
/// Neither parameter is complete when the class is.
struct Node : Noisy {
  using Noisy::Noisy;
  static constexpr int size = sizeof(Apart<Node, int>);
};
struct Late : Noisy {};
template <class T, class... Ts>
Apart<T, Ts...>::Apart(T object, Late, Ts... rest) : Watch(object.id) {
  (say("rest", Noisy(rest).id), ...);
}
template <class... Ts> Task apart(Ts... values) {
  co_await Apart<Node, Ts...>(1, {2}, values...);
}

Task local() {
  struct Inside : Watch {
    explicit Inside(Noisy object) : Watch(object.id) {}
  };
  co_await Inside(1);
  co_await Inside(2);
}

#ifdef REFUSED
struct Doubtful : Watch {
  template <int> struct Case {};
  Doubtful(Case<1>, Noisy object) : Watch(object.id) { static int count = 0; ++count; }
  Doubtful(Case<2>, Noisy object) : Watch(object.id) { say(__PRETTY_FUNCTION__); }
  Doubtful(Case<3>, Noisy object) : Watch(object.id) { decltype(object) copy = 1; }
  Doubtful(Case<4>, Noisy object) : Watch(object.id) { throw object; }
  Doubtful(Case<5>, Noisy object) : Watch(object.id) { say("", __COUNTER__); }
  Doubtful(Case<6>, Noisy object) : Watch(object.id) { [] { static int count = 0; ++count; }(); }
  template <class T> Doubtful(Case<7>, T object) : Watch(object.id) {}
  Doubtful(Case<8>, Noisy object);
};
struct Greedy : Watch {
  Greedy(Noisy object) : Watch(object.id) {}
  template <class... Ts> Greedy(Ts &&...) : Watch(0) {}
};
struct Located : Watch {
  Located(Noisy object) : Watch(object.id) {}
  const char *name = __builtin_FUNCTION();
};
template <class T> struct Deduced : Watch {
  Deduced(T object, int = 0) : Watch(object.id) {}
};
Task doubtful() {
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Doubtful(Doubtful::Case<1>(), Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Doubtful(Doubtful::Case<2>(), Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Doubtful(Doubtful::Case<3>(), Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Doubtful(Doubtful::Case<4>(), Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Doubtful(Doubtful::Case<5>(), Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Doubtful(Doubtful::Case<6>(), Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Doubtful(Doubtful::Case<7>(), Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Doubtful(Doubtful::Case<8>(), Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Greedy(Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Located(Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Deduced(Noisy(1));
  // REFUSED: :[[@LINE+1]]:{{.*}} error: a '{{.*}}Noisy' is passed by value here
  co_await Give<>(*(new Deduced(Noisy(1)))->id);
  // REFUSED: :[[@LINE+1]]:{{.*}} error: this value is passed by value and is ready before
  const Deduced deduced(Noisy(1), co_await Give<>(2));
}
template <class T> Task differing() {
  // REFUSED-COUNT-2: :[[@LINE+1]]:{{.*}} error: a 'Noisy' is passed by value here
  co_await T(Noisy(1));
}
template Task differing<Heir>();
template Task differing<Defaults>();
#endif

int main() {
  DRIVE(temporaries());
  DRIVE(waiting());
  struct Local : Noisy {
    using Noisy::Noisy;
  };
  Queue<Local> locals;
  Queue<int> numbers;
  DRIVE(locals.push(1));
  DRIVE(locals.pushTwice(2));
  DRIVE(numbers.push(3));
  DRIVE(numbers.pushTwice(4));
  DRIVE(apart());
  DRIVE(apart(3, Noisy(4)));
  DRIVE(local());
}
