// A local reference keeps the object that it was bound to, whatever becomes of the way to it.
// RUN: %check-lowered --cxx '%gxx -std=c++17 %sanitize' --cxx '%clangxx -std=c++17 -O2' \
// RUN:   %if gcc8 %{ --cxx '%gcc8 -std=c++17 -O2' %} %s

#include "trace.h"

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <thread>
#include <tuple>

int first = 1, second = 2;

/// Runs the coroutine to its end, and calls `between` at its first suspension.
template <class Between> void interrupt(Task task, Between between) {
  task.handle.resume();
  between();
  while (!task.handle.done())
    task.handle.resume();
  task.handle.destroy();
}

struct View {
  int &target;
  int (&row)[2];
  Task own() {
    int &implicit = target;
    const int &explicitly = (*this).target;
    co_await Give(1);
    say("own", implicit + explicitly);
  }
};
int rowOne[2] = {10, 11}, rowTwo[2] = {20, 21};

template <class V> Task member(const V &view) {
  auto &target = view.target;
  auto &[bound, row] = view;
  int &throughBinding = bound;
  for (int each : view.row) {
    co_await Give(each);
    say("member", target + throughBinding);
  }
}

thread_local int shard = 0;
struct Worker {
  static thread_local inline int jobs[2];
};
template <class W> Task threads(W worker) {
  int &home = shard;
  auto &jobs = W::jobs;
  auto &sameJobs = worker.jobs;
  for (int job : W::jobs) {
    co_await Give(job);
    say("thread", home + jobs[0] + sameJobs[1]);
  }
}

struct Named {
  int id = 7;
};
struct Left : virtual Named {};
struct Widget : Left {
  virtual ~Widget() = default;
  Task base() {
    int &mine = id;
    say("id", mine);
    co_await Give(1);
  }
};
Task virtualBase(Widget *pointer, Widget &reference) {
  Named &brief = *pointer;
  say("brief", brief.id);
  const Named &named = reference;
  say("named", named.id);
  const Named &extended = Widget();
  co_await Give(1);
  say("extended", extended.id);
}

struct Later;
Later &later();
int measure(Later &);
Task incomplete() {
  Later &object = later();
  say("later", measure(object));
  co_await Give(1);
}
struct Later {
  int value = 5;
};
Later &later() {
  static Later object;
  return object;
}
int measure(Later &object) { return object.value; }

Task tuples(std::optional<std::tuple<int &>> &tuple, std::optional<std::pair<int, int &>> &pair) {
  auto &[only] = *tuple;
  const auto &[number, alias] = *pair;
  auto [ownFirst, ownSecond] = std::tie(first, second);
  co_await Give(1);
  say("tuples", only * 1000 + alias * 100 + ownFirst * 10 + ownSecond);
}

struct [[gnu::packed]] Header {
  char kind;
  int length;
  int cells[2];
  struct {
    short low;
  } inner;
};
Task packed(const Header *header) {
  const int &length = header->length;
  const auto &low = header->inner.low;
  const auto &cell = header->cells[1];
  co_await Give(1);
  say("packed", length + cell + low);
}

Task loopHeads() {
  int round = 0;
  for (alignas(8) int kept; round < 2; ++round) {
    kept = round + 40;
    co_await Give(kept);
    say("kept", kept);
  }
  if (__attribute__((unused)) int value = say("value", 3); co_await Give(1))
    say("value", value);
}

int main() {
  std::optional<View> view;
  const auto redirect = [&] { view.emplace(View{second, rowTwo}); };
  interrupt(view.emplace(View{first, rowOne}).own(), redirect);
  interrupt(member(view.emplace(View{first, rowOne})), redirect);

  shard = 1;
  Worker::jobs[0] = 10;
  Worker::jobs[1] = 100;
  const Task task = threads(Worker());
  task.handle.resume();
  std::thread([task] {
    while (!task.handle.done())
      task.handle.resume();
  }).join();
  task.handle.destroy();

  auto widget = std::make_unique<Widget>();
  interrupt(virtualBase(widget.get(), *widget), [&] { widget.reset(); });
  widget = std::make_unique<Widget>();
  interrupt(widget->base(), [&] { widget.reset(); });
  DRIVE(incomplete());

  std::optional<std::tuple<int &>> tuple(first);
  std::optional<std::pair<int, int &>> pair({0, first});
  interrupt(tuples(tuple, pair), [&] {
    tuple.emplace(second);
    pair.emplace(0, second);
  });

  // The members are aligned, so that binding a reference to them is defined.
  struct alignas(8) {
    char padding[3];
    Header header;
  } message = {{}, {'a', 100, {1, 2}, {5}}};
  DRIVE(packed(&message.header));
  DRIVE(loopHeads());
}
