#include "borrowers.h"

#include <cstdint>
#include <new>

Watch watchCopy(Obj object) { return Watch(object); }
Watch watchPinned(Pinned object, unsigned /*ignored*/) { return Watch(object); }
Watch Watcher::watch(Pinned object) const { return Watch(object); }

Token::Token(unsigned number) : Tracked("", number, Shows::Nothing) {}
Token::~Token() { say("destroy token ", 0); }

Mint::Mint(unsigned number) : Awaiter("", number, Shows::Nothing) {}
Token Mint::await_resume() const { return Token(Awaiter::await_resume()); }

unsigned redeem(Token first, Token second) { return mix(first.read(), 0, second.read()); }
Watch watchSecond(Token /*first*/, Token second) { return Watch(second); }

Listed::Listed(std::initializer_list<unsigned> numbers) : Tracked("Listed ", total(numbers)) {}
Listed::Listed(unsigned first, unsigned second) : Tracked("Listed from two ", first - second) {}
Gathered::Gathered(std::initializer_list<Obj> objects) : Tracked("Gathered ", totalOf(objects)) {}

Scan::Scan(const void *first, std::size_t bytes)
    : Awaiter("Scan ", static_cast<unsigned>(bytes)),
      bytes(static_cast<const char *>(first), bytes) {}

unsigned Scan::await_resume() const {
  Awaiter::await_resume();
  return sumOf(bytes);
}

Watch watchListed(const Listed &listed) { return Watch(listed); }
Watch watchGathered(const Gathered &gathered) { return Watch(gathered); }
Scan scanSlice(Slice slice) { return scanSliceAt(slice); }
Scan scanSliceAt(const Slice &slice) { return {slice.first, slice.count * sizeof(unsigned)}; }

Scan scanVector(const std::vector<unsigned> &numbers) {
  return {numbers.data(), numbers.size() * sizeof(unsigned)};
}

std::string textOf(unsigned number) {
  return std::string(number % 2 == 0 ? 3 : 40, static_cast<char>('a' + (number % 26)));
}

unsigned sumOf(std::string_view text) {
  unsigned sum = 0;
  for (const char each : text)
    sum = (sum * 3) + static_cast<unsigned char>(each);
  return sum % 1000;
}

Scan scanText(const std::string &text) { return {text.data(), text.size()}; }
Scan scanCopy(std::string text) { return scanText(text); }
unsigned joinTexts(std::string first, unsigned second) { return mix(sumOf(first), 0, second); }

unsigned joinAny(std::any first, std::any second) {
  return mix(std::any_cast<unsigned>(first), 0, std::any_cast<unsigned>(second));
}

unsigned readCaption(Caption caption, unsigned number) {
  if (caption.start != caption.text.c_str())
    fail("an object that points into itself was moved");
  return mix(sumOf(caption.start), 0, number);
}

void relink(Link &link, unsigned &target) { ::new (&link) Link{target}; }

thread_local unsigned perThread = 0;

Migrate::Migrate(unsigned number) : Awaiter("Migrate ", number) {}

void Migrate::await_suspend(Handle coroutine) const {
  act("await_suspend #");
  park(*this, coroutine, Thread::Other);
}

unsigned whence(unsigned number, const char *function, unsigned line) {
  say("line ", line);
  return within(function, number);
}

Located::Located(unsigned number, const char *function)
    : Awaiter("Located ", within(function, number)) {}

void Located::await_suspend(Handle coroutine, const char *function, unsigned line) const {
  whence(number, function, line);
  Awaiter::await_suspend(coroutine);
}

unsigned Located::await_resume(const char *function) const {
  return within(function, Awaiter::await_resume());
}

unsigned &aligned(unsigned &number) {
  const volatile auto address = reinterpret_cast<std::uintptr_t>(&number);
  if (address % alignof(Aligned) != 0)
    fail("a variable is misaligned");
  return number;
}
