// An everyday body has one switch, which jumps straight to each label, and no other dispatch.
// RUN: %check-lowered %s
// RUN: %decoro --no-line-directives %s -- -std=c++17 -I%inputs | grep -v '^ *//' \
// RUN:   | FileCheck --check-prefix=SHAPE %s --implicit-check-not=switch \
// RUN:       --implicit-check-not=visit --implicit-check-not=decoro::late --implicit-check-not=goto

#include "trace.h"

#include <string>
#include <utility>
#include <vector>

// SHAPE-LABEL: Task loop(
// SHAPE:       items_begin;
// SHAPE:       items_end;
// SHAPE:       switch (f.label) {
// SHAPE-NEXT:  case 1: goto resume_1;
// SHAPE-NEXT:  case 2: goto resume_2;
// SHAPE-NEXT:  }
// SHAPE:       f.alive.add(f.line, ::new (f.line.storage()) std::string
// SHAPE:       f.label = 1;
// SHAPE-NEXT:  await_ready(){{.*}}await_suspend(f.handle())
// SHAPE-NEXT:  resume_1:
// SHAPE-NEXT:  await_resume()
// SHAPE:       resume_2:
// SHAPE:       f.alive.destroy({{.*}}f.line);
Task loop(std::vector<std::pair<int, std::string>> items) {
  for (const auto &[number, name] : items) {
    std::string line = name + "!";
    const int size = co_await Give(number);
    co_yield size + static_cast<int>(line.size());
  }
}

// SHAPE-LABEL: Task names(
// SHAPE:       switch (f.label) {
// SHAPE-NEXT:  case 1: goto resume_1;
// SHAPE-NEXT:  case 2: goto resume_2;
// SHAPE-NEXT:  }
Task names(Noisy object, std::vector<int> ids) {
  const int &id = ids.front();
  {
    const Noisy object = id + 1;
    co_yield object.id;
  }
  co_yield id + object.id;
}

// A type that the template's parameters can spell is a field of the struct.
// SHAPE-LABEL: Task generic(
// SHAPE:       decoro::owner<std::vector<T>, {{[0-9]}}> kept;
// SHAPE:       switch (f.label) {
// SHAPE-NEXT:  case 1: goto resume_1;
// SHAPE-NEXT:  }
template <class T> Task generic(T value) {
  std::vector<T> kept(2, value);
  co_await std::suspend_always();
  say("kept", static_cast<int>(kept.size()));
}

int main() {
  DRIVE(loop({{1, "one"}, {2, "two"}}));
  DRIVE(names(3, {4}));
  DRIVE(generic('a'));
  DRIVE(generic(1.5));
}
