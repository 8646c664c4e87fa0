// <decoro/schedule.h>, native and lowered, under each sanitizer.
// RUN: %check-lowered --native '%clangxx -std=c++20 %sanitize' %s %cflags
// RUN: %check-lowered --native '%gxx -std=c++20 -fsanitize=thread' \
// RUN:   --cxx '%clangxx -std=c++17 -fsanitize=thread' %s %cflags

#include "expect.h"

#include <decoro/schedule.h>

#include <memory>
#include <string>
#include <thread>
#include <vector>

using decoro::routine;
using decoro::routine_id;
using decoro::schedule;
using decoro::status;
using decoro::usage_error;

/// Appends its letter to a log when it dies.
class Mark {
public:
  Mark(std::string &log, char letter) : log_(&log), letter_(letter) {}
  Mark(Mark &&other) noexcept : log_(std::exchange(other.log_, nullptr)), letter_(other.letter_) {}
  ~Mark() {
    if (log_)
      *log_ += letter_;
  }

private:
  std::string *log_;
  char letter_;
};

void finish(schedule &s, routine_id id) {
  while (s.status(id) != status::dead)
    s.resume(id);
}

routine<> count(schedule &s, int &counter, int times) {
  for (int i = 0; i < times; ++i) {
    EXPECT(s.status(s.running()) == status::running);
    ++counter;
    co_await s.yield();
  }
}

routine<> hold(Mark) { co_return; }

void goes_through_each_status() {
  static_assert(static_cast<int>(status::dead) == 0 && static_cast<int>(status::ready) == 1 &&
                static_cast<int>(status::running) == 2 && static_cast<int>(status::suspended) == 3);
  schedule s;
  int counter = 0;
  const routine_id id = s.spawn(count(s, counter, 1));
  EXPECT(s.status(id) == status::ready && counter == 0 && s.size() == 1);
  s.resume(id);
  EXPECT(s.status(id) == status::suspended && counter == 1 && s.running() == routine_id::none);
  s.resume(id);
  EXPECT(s.status(id) == status::dead && s.size() == 0);
  s.resume(id);
  EXPECT(s.status(id) == status::dead && counter == 1);
}

void frees_a_finished_routine_at_once() {
  std::string log;
  schedule s;
  s.resume(s.spawn(hold(Mark(log, 'a'))));
  EXPECT(log == "a");
  static_cast<void>(hold(Mark(log, 'b')));
  EXPECT(log == "ab");
}

void never_gives_a_stale_id_to_a_new_routine() {
  schedule s;
  int counter = 0;
  const routine_id stale = s.spawn(count(s, counter, 0));
  s.resume(stale);
  const routine_id fresh = s.spawn(count(s, counter, 1));
  EXPECT(static_cast<std::uint32_t>(fresh) == static_cast<std::uint32_t>(stale)); // the same slot
  s.resume(stale);
  EXPECT(counter == 0 && s.status(stale) == status::dead && s.status(fresh) == status::ready);
}

routine<> spawn_many(schedule &s, int &counter, std::vector<routine_id> &ids) {
  const routine_id self = s.running();
  for (int i = 0; i < 1000; ++i)
    ids.push_back(s.spawn(count(s, counter, 2)));
  co_await s.yield();
  EXPECT(s.running() == self);
}

void spawns_from_inside_a_routine() {
  schedule s;
  int counter = 0;
  std::vector<routine_id> ids;
  finish(s, s.spawn(spawn_many(s, counter, ids)));
  EXPECT(counter == 0 && s.size() == 1000);
  for (const routine_id id : ids)
    finish(s, id);
  EXPECT(counter == 2000);
}

routine<std::unique_ptr<int>> boxed(schedule &s, int value) {
  co_await s.yield();
  co_return std::make_unique<int>(value);
}
routine<int &> same(int &value) { co_return value; }
routine<std::vector<int>> pair_of(int value) { co_return {value, value}; }

routine<int> gather(schedule &s, int &total) {
  routine<std::unique_ptr<int>> later = boxed(s, 40);
  const std::unique_ptr<int> box = co_await later;
  const std::vector<int> pair = co_await pair_of(1);
  int &alias = co_await same(total);
  alias = *box + pair[0] + pair[1];
  co_return total;
}

void passes_values_up_a_chain() {
  schedule s;
  int total = 0;
  const routine_id id = s.spawn(gather(s, total));
  s.resume(id);
  EXPECT(s.status(id) == status::suspended && total == 0);
  s.resume(id);
  EXPECT(s.status(id) == status::dead && total == 42);
}

routine<int> descend(schedule &s, int depth, int yields) {
  if (depth > 0)
    co_return 1 + co_await descend(s, depth - 1, yields);
  for (int i = 0; i < yields; ++i)
    co_await s.yield();
  co_return 0;
}
routine<> measure(schedule &s, int depth, int &result) {
  result = co_await descend(s, depth, depth);
}

// Recursion would overflow the stack, and a walk down the chain at each resume would take minutes.
void runs_and_closes_a_deep_chain() {
  constexpr int depth = 200'000;
  int result = 0;
  schedule s;
  finish(s, s.spawn(measure(s, depth, result)));
  EXPECT(result == depth);
  s.resume(s.spawn(measure(s, depth, result)));
}

routine<> nest(schedule &s, std::string &log, char letter) {
  const Mark mark(log, letter);
  if (letter < 'c')
    co_await nest(s, log, static_cast<char>(letter + 1));
  co_await s.yield();
}

struct Respawn {
  schedule &s;
  std::string &log;
  ~Respawn() { s.spawn(hold(Mark(log, 'z'))); }
};
routine<> respawn(schedule &s, std::string &log) {
  const Respawn at_exit{s, log};
  co_await s.yield();
}

void closing_runs_destructors_from_the_inside_out() {
  std::string log;
  {
    schedule s;
    s.resume(s.spawn(nest(s, log, 'a')));
    s.spawn(hold(Mark(log, 'r')));
    s.resume(s.spawn(respawn(s, log)));
    EXPECT(log.empty());
  }
  EXPECT(log == "cbarz");
}

routine<int> fail(schedule &s, std::string &log) {
  const Mark mark(log, 'f');
  co_await s.yield();
  throw 7;
}
routine<> catch_one_of_two(schedule &s, std::string &log) {
  const Mark mark(log, 'c');
  try {
    co_await fail(s, log);
  } catch (int) {
    log += '!';
  }
  co_await fail(s, log);
}

void throws_through_the_chain_and_out_of_resume() {
  std::string log;
  schedule s;
  const routine_id id = s.spawn(catch_one_of_two(s, log));
  EXPECT(throws<int>([&] { finish(s, id); }));
  EXPECT(log == "f!fc" && s.status(id) == status::dead && s.running() == routine_id::none);
  int counter = 0;
  finish(s, s.spawn(count(s, counter, 1)));
  EXPECT(counter == 1);
}

routine<> misbehave(schedule &s, schedule &other) {
  int counter = 0;
  const routine_id sibling = s.spawn(count(s, counter, 0));
  EXPECT(throws<usage_error>([&] { s.resume(sibling); }));
  EXPECT(throws<usage_error>([&] { s.resume(s.running()); }));
  EXPECT(s.status(sibling) == status::ready && s.status(s.running()) == status::running);
  finish(other, other.spawn(count(other, counter, 2)));
  EXPECT(counter == 2);
  co_await other.yield();
}

void reports_misuse() {
  schedule s;
  schedule other;
  EXPECT(throws<usage_error>([&] { s.resume(routine_id::none); }));
  const routine_id id = s.spawn(misbehave(s, other));
  const auto bits = static_cast<std::uint64_t>(id);
  for (const std::uint64_t forged : {std::uint64_t{0}, bits + 1, bits << 1U}) {
    EXPECT(throws<usage_error>([&] { s.resume(routine_id{forged}); }));
    EXPECT(throws<usage_error>([&] { s.status(routine_id{forged}); }));
  }
  EXPECT(throws<usage_error>([&] { s.resume(id); }));

  routine<std::vector<int>> once = pair_of(1);
  const auto spawn = [&] { other.spawn(std::move(once)); };
  spawn();
  EXPECT(throws<usage_error>(spawn) && other.size() == 1);
}

void moves_between_threads() {
  schedule s;
  int counter = 0;
  const routine_id id = s.spawn(count(s, counter, 3));
  while (s.status(id) != status::dead)
    std::thread([&] { s.resume(id); }).join();
  EXPECT(counter == 3);
}

int main() {
  RUN_TEST(goes_through_each_status);
  RUN_TEST(frees_a_finished_routine_at_once);
  RUN_TEST(never_gives_a_stale_id_to_a_new_routine);
  RUN_TEST(spawns_from_inside_a_routine);
  RUN_TEST(passes_values_up_a_chain);
  RUN_TEST(runs_and_closes_a_deep_chain);
  RUN_TEST(closing_runs_destructors_from_the_inside_out);
  RUN_TEST(throws_through_the_chain_and_out_of_resume);
  RUN_TEST(reports_misuse);
  RUN_TEST(moves_between_threads);
}
