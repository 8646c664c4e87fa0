//===- borrowers.h - What keeps the address of an argument, or of itself --===//
//
// Each goes wrong if an object dies early, moves, or is found again by an expression that now leads
// somewhere else.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "awaitables.h"

#include <any>
#include <string>
#include <string_view>
#include <vector>

// By-value parameters. The awaiters read them only when they are resumed.

Watch watchCopy(Obj object);
Watch watchPinned(Pinned object, unsigned ignored);
inline Watch watchInSight(Pinned object) { return Watch(object); }
template <class T> Watch watchAny(T object) { return Watch(object); }

struct Watcher {
  virtual Watch watch(Pinned object) const;
};

/// Immovable. All of them leave the same trace, so they may be made in an unspecified order.
struct Token : Tracked {
  explicit Token(unsigned number);
  ~Token();
};

/// Leaves the trace that `Blind` does.
struct Mint : Awaiter {
  explicit Mint(unsigned number);
  Token await_resume() const;
};

unsigned redeem(Token first, Token second);
inline unsigned redeemInSight(Token first, unsigned between, Token second) {
  return mix(first.read(), between, second.read());
}
Watch watchSecond(Token first, Token second);

// Constructors that take lists.

struct Listed : Tracked {
  Listed(std::initializer_list<unsigned> numbers);
  Listed(unsigned first, unsigned second);
};

struct Gathered : Tracked {
  Gathered(std::initializer_list<Obj> objects);
};

/// Refers to the array behind its list, and has no destructor.
struct Slice {
  Slice(std::initializer_list<unsigned> numbers) : first(numbers.begin()), count(numbers.size()) {}
  const unsigned *first;
  std::size_t count;
};

/// Adds up numbers or characters that someone else keeps alive.
struct Scan : Awaiter {
  Scan(const void *first, std::size_t bytes);
  unsigned await_resume() const;
  std::string_view bytes;
};

Watch watchListed(const Listed &listed);
Watch watchGathered(const Gathered &gathered);
Scan scanSlice(Slice slice);
Scan scanSliceAt(const Slice &slice);
Scan scanVector(const std::vector<unsigned> &numbers);

// The standard library's own types.

/// Short enough to lie inside the string if `number` is even.
std::string textOf(unsigned number);
unsigned sumOf(std::string_view text);
Scan scanText(const std::string &text);
Scan scanCopy(std::string text);
unsigned joinTexts(std::string first, unsigned second);
unsigned joinAny(std::any first, std::any second);

// Objects that point into themselves.

struct Knot {
  unsigned value;
  unsigned *self = &value;
};

/// Its implicit move leaves `start` behind.
struct Caption {
  explicit Caption(unsigned number) : text(textOf(number)) {}
  std::string text;
  const char *start = text.c_str();
};

struct Captioned {
  Caption caption;
  unsigned count;
};

unsigned readCaption(Caption caption, unsigned number);

// References that are found through something that changes.

struct Link {
  unsigned &target;
};

/// Puts a new Link in the place of `link`.
void relink(Link &link, unsigned &target);

extern thread_local unsigned perThread;

/// Has its coroutine resumed on another thread.
struct Migrate : Awaiter {
  explicit Migrate(unsigned number);
  void await_suspend(Handle coroutine) const;
};

// Default arguments that say where the call is.

unsigned whence(unsigned number, const char *function = __builtin_FUNCTION(),
                unsigned line = __builtin_LINE());

struct Located : Awaiter {
  explicit Located(unsigned number, const char *function = __builtin_FUNCTION());
  void await_suspend(Handle coroutine, const char *function = __builtin_FUNCTION(),
                     unsigned line = __builtin_LINE()) const;
  unsigned await_resume(const char *function = __builtin_FUNCTION()) const;
};

// Attributes.

typedef unsigned Aligned __attribute__((aligned(32)));
typedef unsigned AlignedPair[2] __attribute__((aligned(32)));

/// Gives `number` back, and ends the program unless its address is a multiple of 32.
unsigned &aligned(unsigned &number);

struct __attribute__((packed)) Packed {
  char tag;
  unsigned count;
};

#if defined(__x86_64__) || defined(__i386__)
#define TARGETED __attribute__((target("popcnt")))
#else
#define TARGETED
#endif
