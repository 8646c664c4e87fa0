// Types of fields that are written in terms of a template's parameters.
// RUN: %check-lowered %s
#include "trace.h"

template <class T> struct Box {
  struct Awaiter : Give<> {
    using Give<>::Give;
    Noisy held = 1;
  };
  auto get() const { return Awaiter(sizeof(T)); }
};

// `Box<T>::Awaiter` would need `typename`.
template <class T> Task memberClass(Box<T> box) { co_yield co_await box.get(); }

// The lambda's own parameter is not the first of those round it.
template <class Outer> struct Maker {
  template <class T> static Task make(T value) {
    return [](auto given) -> Task {
      auto twice = given + given;
      co_yield 0;
      co_yield static_cast<int>(twice * 100);
    }(value);
  }
};

int main() {
  DRIVE(memberClass(Box<char>()));
  DRIVE(Maker<int>::make(0.25));
}
