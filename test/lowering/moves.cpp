// A constructor's argument that waits for a later suspension may be moved only if its type cannot
// tell. A function's is never moved if that is in doubt.
// RUN: %check-lowered %s
// RUN: not %decoro %s -- -I%inputs -DREFUSED 2>&1 | FileCheck %s --check-prefix=REFUSED
#include "trace.h"

struct File {
  File(int number) : descriptor(say("open", number)) {}
  File(File &&other) noexcept : descriptor(other.descriptor) { other.descriptor = -1; }
  ~File() { close(); }
  void close() {
    if (descriptor < 0)
      return;
    say("close", descriptor);
  }
  int descriptor;
};
template <class T> struct Owner {
  Owner(int number) : object(new T(number)) {}
  Owner(Owner &&other) : object(std::exchange(other.object, nullptr)) {}
  ~Owner() { delete object; }
  T *object;
};
struct Frame {
  Frame(int) {}
  Frame(Frame &&other) noexcept : handle(std::exchange(other.handle, {})) {}
  ~Frame() {
    if (handle && handle.done())
      handle.destroy();
  }
  std::coroutine_handle<> handle;
};
template <class... Ts> void use(Ts...) { say("use"); }
struct Use {
  template <class... Ts> Use(Ts...) { say("Use"); }
};

template <class T> Task both() {
  use(co_await Give<T>(1), co_await Give<>(2));
  use(co_await Give<const File>(3), co_await Give<Frame>(4));
  Use(co_await Give<T>(5), co_await Give<>(6));
}

// The left operand waits only for the right one's temporary, but what is left of it is destroyed
// after the suspension, when the stack has been used for something else.
struct Race : Give<> {
  File left, right;
};
Race operator||(File left, File right) { return {Give<>(3), std::move(left), std::move(right)}; }
File openFor(const Noisy &value) { return value.id; }
Task race() { co_await (File(1) || openFor(2)); }
[[gnu::no_sanitize_address]] void overwriteStack() {
  volatile char bytes[8192];
  for (volatile char &byte : bytes)
    byte = 1;
}

struct StillCloses : File {
  using File::File;
  StillCloses(StillCloses &&) = default;
  ~StillCloses() {
    if (descriptor != 0)
      say("again");
  }
};
struct Counted {
  Counted(int) {}
  Counted(Counted &&other) : moves(other.moves + 1) {}
  int moves = 0;
};
struct Registered {
  Registered(int) {}
  Registered(Registered &&) : self(this) {}
  Registered *self = this;
};
struct Forgetful {
  Forgetful(int number) : mode(number) {}
  Forgetful(Forgetful &&other) : descriptor(other.descriptor) {}
  int descriptor = 0, mode = 0;
};
Task doubtful() {
  use(co_await Give<StillCloses>(1), co_await Give<Noisy>(2));
  use(co_await Give<Counted>(1), co_await Give<Registered>(2));
}

#ifdef REFUSED
Task refused() {
  // REFUSED: :[[@LINE+1]]:7: error: this value is passed by value
  Use(co_await Give<StillCloses>(1), co_await Give<Noisy>(2));
  // REFUSED: :[[@LINE+1]]:7: error: this value is passed by value
  Use(co_await Give<Counted>(1), co_await Give<Noisy>(2));
  // REFUSED: :[[@LINE+1]]:7: error: this value is passed by value
  Use(co_await Give<Registered>(1), co_await Give<Noisy>(2));
  // REFUSED: :[[@LINE+1]]:7: error: this value is passed by value
  Use(co_await Give<Forgetful>(1), co_await Give<Noisy>(2));
}
#endif

int main() {
  DRIVE(both<File>());
  DRIVE(doubtful());
  DRIVE(both<Owner<Noisy>>());
  const Task racing = race();
  for (; !racing.handle.done(); overwriteStack())
    racing.handle.resume();
  racing.handle.destroy();
}
