// Every kind of local keeps its type, its address and its lifetime across a suspension.
// RUN: %check-lowered %s
#include "trace.h"

#include <cstdint>

struct Pair {
  Noisy first;
  int second : 5;
};
struct Elements {
  template <std::size_t Index> Noisy get() const { return Noisy(Index); }
};
template <> struct std::tuple_size<Elements> : std::integral_constant<std::size_t, 2> {};
template <std::size_t Index> struct std::tuple_element<Index, Elements> {
  using type = Noisy;
};
template <class T> struct Box {
  Box(T given) : value(given) {}
  T value;
};
int twice(int value) { return 2 * value; }
int name = 100;

Task kinds() {
  Pinned pinned(1), several[2] = {2, 3}, *pointer = &pinned;
  const Noisy constant = 4;
  alignas(64) char aligned[3] = "ab";
  char text[] = "text";
  int grid[2][2] = {{1, 2}, {3}}, zero{}, (*function)(int) = twice, Noisy::*member = &Noisy::id;
  volatile int counter = 1;
  static Noisy shared(5);
  thread_local int calls = 0;
  constexpr int size = 2;
  Box deduced(2.5);
  enum Colour { red, green } colour = green;
  struct { int a = 6; } unnamed;
  union { int whole; char part; };
  whole = 7;
  co_await Give<>(++calls);
  int sized[size] = {grid[1][0], grid[1][1]};
  say("sum", pointer->id + several[1].id + constant.*member + text[3] + aligned[1] + zero + counter);
  say("more", function(sized[0]) + shared.id + int(deduced.value * 2) + colour + unnamed.a + whole);
  say("aligned", reinterpret_cast<std::uintptr_t>(aligned) % 16);
  static_assert(std::is_same_v<decltype(constant), const Noisy>);
  static_assert(std::is_same_v<decltype(text), char[5]>);
  static_assert(std::is_same_v<decltype(counter), volatile int>);
}

Task references() {
  const Noisy &extended = Noisy(1);
  Noisy &&converted = 2;
  const int &member = Pair{3, 4}.first.id;
  auto &&awaited = co_await Give<Pinned>(5);
  struct Holder { const Noisy &held; } holder{Noisy(6)};
  std::initializer_list<Noisy> list = {7, 8};
  decltype(auto) alias = (converted);
  int (&function)(int) = twice;
  co_await Give<>(0);
  say("all", extended.id + alias.id + member + awaited.id + holder.held.id + function(list.begin()->id));
}

template <class T> Task listed() {
  const T &dependent{1}, &copied = {2}, &empty{}, &same{dependent}, &awaited{co_await Give<>(3)};
  Noisy &&known{4};
  const int &scalar{5}, (&array)[2]{6, 7};
  co_await Give<>(0);
  say("all", copied.id + empty.id + same.id + awaited.id + known.id + scalar + array[1]);
}

Task bindings() {
  auto [first, bits] = Pair{1, 2};
  auto [zero, one] = Elements();
  Noisy array[] = {3, 4};
  auto [copy, other] = array;
  const auto &[same, too] = array;
  co_await Give<>(0);
  bits += 1;
  say("all", first.id + bits + zero.id + one.id + copy.id + other.id + (&same == array) + too.id);
}

Task names(int value) {
  say("global", name);
  int name = value;
  for (int round = 0; round != 2; ++round) {
    co_await Give<>(name);
    const long value = name + 1;
    Noisy name(value);
    co_await Give<>(name.id);
  }
  struct Local {
    int get() const { return 3; }
    Noisy inner;
  } local;
  using Alias = Local;
  Alias second{9};
  co_await Give<>(local.get() + second.inner.id + name + value);
  std::puts(__func__);
  Noisy thrown(1);
  try {
    Noisy moved(2);
    co_await Give<>(0);
    throw moved;
  } catch (const Noisy &) {
  }
}

int main() {
  DRIVE(kinds());
  DRIVE(references());
  DRIVE(listed<Noisy>());
  DRIVE(bindings());
  DRIVE(names(1));
}
