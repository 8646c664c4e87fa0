//===- objects.h - Objects that trace their own lives ---------------------===//
//
// Nearly everything is defined out of line and next to nothing is a template, so that compiling a
// random program costs only what its coroutines cost.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <cstddef>
#include <initializer_list>

struct Error {
  unsigned code;
};

/// Adds a line to the trace.
void say(const char *event, unsigned number);

/// Adds a line to the trace, then throws `Error` if this is the point that the run was to fail at.
void risk(const char *event, unsigned number);

/// Whether a coroutine is being destroyed.
bool destroying();

/// An object in the register of live objects. The program aborts if one is used or destroyed while
/// dead, is overwritten, changes its address, or outlives the run.
class Tracked {
public:
  unsigned number;

  Tracked(const Tracked &) = delete;
  Tracked &operator=(const Tracked &) = delete;
  [[nodiscard]] unsigned read() const;

protected:
  /// What shows in the trace. Events whose order is unspecified must stay out of it.
  enum class Shows : unsigned char { Nothing, All };

  Tracked(const char *event, unsigned number, Shows shows = Shows::All);
  ~Tracked();
  void act(const char *event) const;

private:
  unsigned serial;
  Shows shows;
};

/// Is told as each object begins and ends.
extern void (*watchLives)(const Tracked *object, bool begins);

struct Obj : Tracked {
  Obj(unsigned number);
  Obj(const Obj &other);
  Obj(Obj &&other) noexcept(false);
  ~Obj();
  Obj &operator=(const Obj &other);
  Obj &operator+=(unsigned amount);
  const Obj &operator<<(unsigned amount) const;
  unsigned operator[](unsigned index) const;
  explicit operator bool() const;
  [[nodiscard]] unsigned plus(unsigned amount) const;
};

/// Larger than `Obj`, and converts to it.
struct Other : Tracked {
  explicit Other(unsigned number);
  operator Obj() const;
  char padding[40] = {};
};

/// Immovable and over-aligned.
struct alignas(64) Wide : Tracked {
  explicit Wide(unsigned number);
};

/// For operands whose order of evaluation is unspecified.
struct Quiet : Tracked {
  Quiet(unsigned number);
  Quiet(const Quiet &other);
};

/// For by-value parameters, which GCC and Clang destroy at the end of the full-expression.
struct Arg : Tracked {
  Arg(unsigned number);
  Arg(Arg &&other) noexcept(false);
};

/// The same, and immovable.
struct Pinned : Tracked {
  explicit Pinned(unsigned number);
};

/// Built from two operands, which braces evaluate in order.
struct Both : Tracked {
  Both(const Obj &first, unsigned second);
};

/// Shows its allocation and deallocation.
struct Boxed : Tracked {
  explicit Boxed(unsigned number);
  static void *operator new(std::size_t size);
  static void operator delete(void *memory);
};

struct Record {
  Obj left;
  unsigned count;
  Obj right;
};

/// Extends the life of the temporary that it is initialised with.
struct Holder {
  const Obj &held;
  unsigned count;
};

struct Bits {
  unsigned low : 3;
  unsigned high : 7;
};

/// Its arrow goes through a temporary proxy.
struct Locked : Tracked {
  struct Proxy {
    Obj lock;
    const Obj *operator->() const;
  };
  explicit Locked(unsigned number);
  Proxy operator->() const;
};

/// A range of two objects, made on demand.
struct Range : Tracked {
  struct Cursor : Tracked {
    explicit Cursor(unsigned number);
    Obj operator*() const;
    void operator++();
    bool operator!=(unsigned last) const;
  };
  explicit Range(unsigned number);
  [[nodiscard]] Cursor begin() const;
  [[nodiscard]] unsigned end() const;
};

/// Decomposes, as a tuple does, into two temporaries.
struct Halves : Tracked {
  explicit Halves(unsigned number);
  template <std::size_t Index> [[nodiscard]] Obj get() const { return read() + unsigned{Index}; }
};

unsigned note(unsigned number);
unsigned mix(unsigned first, unsigned second, unsigned third);
unsigned peek(const Obj &object);
unsigned category(Obj &object);
unsigned category(const Obj &object);
unsigned category(Obj &&object);
unsigned among(const Quiet &before, const Obj &object, Quiet after);
unsigned consume(Arg argument, unsigned number);
unsigned defaulted(unsigned number, const Quiet &extra = 5);
const Obj &fallback(const Obj &object = 6);
unsigned total(std::initializer_list<unsigned> numbers);
unsigned totalOf(std::initializer_list<Obj> objects);
const Boxed *box(unsigned number);
unsigned unbox(const Boxed *boxed);
unsigned unboxArray(const unsigned *numbers);
unsigned quote(const char *text, unsigned line, unsigned number);
unsigned within(const char *function, unsigned number);
Obj produce(unsigned number);

// decoro reads these bodies, to learn what becomes of the arguments.
inline unsigned &itself(unsigned &number) { return number; }
inline unsigned *whereIs(unsigned &number) { return &itself(number); }
inline unsigned raised(unsigned *number) { return ++*number; }
inline unsigned plus(const unsigned &first, unsigned second) { return first + second; }

class Plain {
public:
  explicit Plain(const unsigned &number) : value_(number) {}
  unsigned &value() { return value_; }
  [[nodiscard]] unsigned doubled() const { return 2 * value_; }

private:
  unsigned value_;
};

using Function = unsigned (*)(unsigned);
Function choose(unsigned number);

/// Aborts if any object is alive, and numbers the next ones from 1 again.
void expectNoObjects();

/// Ends the program over a broken rule.
[[noreturn]] void fail(const char *problem);
