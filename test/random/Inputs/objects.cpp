#include "objects.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace {

struct Entry {
  const Tracked *object;
  unsigned serial;
};

std::vector<Entry> alive;
unsigned lastSerial = 0;

std::vector<Entry>::iterator entryAt(const Tracked *object) {
  return std::find_if(alive.begin(), alive.end(),
                      [&](const Entry &entry) { return entry.object == object; });
}

std::vector<Entry>::iterator expectAlive(const Tracked *object, unsigned serial) {
  auto entry = entryAt(object);
  if (entry == alive.end())
    fail("no object is alive at this address");
  if (entry->serial != serial)
    fail("a live object was overwritten");
  return entry;
}

unsigned twice(unsigned number) { return note(number * 2); }

} // namespace

void (*watchLives)(const Tracked *, bool) = [](const Tracked * /*object*/, bool /*begins*/) {};

void fail(const char *problem) {
  std::fflush(stdout);
  std::fprintf(stderr, "error: %s\n", problem);
  std::abort();
}

void expectNoObjects() {
  if (!alive.empty())
    fail("an object was never destroyed");
  lastSerial = 0;
}

Tracked::Tracked(const char *event, unsigned number, Shows shows)
    : number(number), serial(shows == Shows::Nothing ? 0 : ++lastSerial), shows(shows) {
  if (entryAt(this) != alive.end())
    fail("an object was built on top of a live one");
  if (shows != Shows::Nothing)
    risk(event, number);
  alive.push_back({this, serial});
  watchLives(this, true);
}

Tracked::~Tracked() {
  watchLives(this, false);
  alive.erase(expectAlive(this, serial));
  if (shows == Shows::All)
    say("destroy #", serial);
}

void Tracked::act(const char *event) const {
  expectAlive(this, serial);
  if (shows != Shows::Nothing)
    risk(event, serial);
}

unsigned Tracked::read() const {
  expectAlive(this, serial);
  if (shows != Shows::Nothing)
    say("read ", number);
  return number;
}

Obj::Obj(unsigned number) : Tracked("Obj ", number) {}
Obj::Obj(const Obj &other) : Tracked("copy ", other.read()) {}
Obj::Obj(Obj &&other) noexcept(false) : Tracked("move ", other.read()) { other.number += 100; }
Obj::~Obj() = default;

Obj &Obj::operator=(const Obj &other) {
  act("assign to #");
  number = other.read();
  return *this;
}

Obj &Obj::operator+=(unsigned amount) {
  act("add to #");
  number += amount;
  return *this;
}

const Obj &Obj::operator<<(unsigned amount) const {
  act("shift #");
  say("by ", amount);
  return *this;
}

unsigned Obj::operator[](unsigned index) const { return note(read() ^ index); }
Obj::operator bool() const { return read() % 2 != 0; }
unsigned Obj::plus(unsigned amount) const { return note(read() + amount); }

Other::Other(unsigned number) : Tracked("Other ", number) {}
Other::operator Obj() const { return read(); }

Wide::Wide(unsigned number) : Tracked("Wide ", number) {
  const volatile auto address = reinterpret_cast<std::uintptr_t>(this);
  if (address % alignof(Wide) != 0)
    fail("an object is misaligned");
}

Quiet::Quiet(unsigned number) : Tracked("", number, Shows::Nothing) {}
Quiet::Quiet(const Quiet &other) : Quiet(other.read()) {}

Arg::Arg(unsigned number) : Tracked("Arg ", number) {}
Arg::Arg(Arg &&other) noexcept(false) : Tracked("move Arg ", other.read()) {}

Pinned::Pinned(unsigned number) : Tracked("Pinned ", number) {}

Both::Both(const Obj &first, unsigned second) : Tracked("Both ", (first.read() * 3) + second) {}

Boxed::Boxed(unsigned number) : Tracked("Boxed ", number) {}

void *Boxed::operator new(std::size_t size) {
  risk("new ", 0);
  return ::operator new(size);
}

void Boxed::operator delete(void *memory) {
  if (!destroying()) // Nothing says whether destroying a coroutine frees what `new` has allocated.
    say("delete ", 0);
  ::operator delete(memory);
}

Locked::Locked(unsigned number) : Tracked("Locked ", number) {}
Locked::Proxy Locked::operator->() const { return {read()}; }
const Obj *Locked::Proxy::operator->() const { return &lock; }

Range::Range(unsigned number) : Tracked("Range ", number) {}
Range::Cursor Range::begin() const { return Cursor(read()); }
unsigned Range::end() const { return read() + 2; }
Range::Cursor::Cursor(unsigned number) : Tracked("Cursor ", number) {}
Obj Range::Cursor::operator*() const { return read(); }
bool Range::Cursor::operator!=(unsigned last) const { return read() != last; }

void Range::Cursor::operator++() {
  act("advance #");
  ++number;
}

Halves::Halves(unsigned number) : Tracked("Halves ", number) {}

unsigned note(unsigned number) {
  risk("note ", number);
  return number;
}

unsigned mix(unsigned first, unsigned second, unsigned third) {
  return total({first, second, third});
}

unsigned peek(const Obj &object) { return object.read(); }
unsigned category(Obj &object) { return note(1) + object.number; }
unsigned category(const Obj &object) { return note(2) + object.number; }
unsigned category(Obj &&object) { return note(3) + object.number; }

unsigned among(const Quiet &before, const Obj &object, Quiet after) {
  return mix(before.read(), object.read(), after.read());
}

unsigned consume(Arg argument, unsigned number) { return note(argument.read() - number); }
unsigned defaulted(unsigned number, const Quiet &extra) { return note(number + extra.read()); }
const Obj &fallback(const Obj &object) { return object; }

unsigned total(std::initializer_list<unsigned> numbers) {
  unsigned sum = 0;
  for (const unsigned number : numbers)
    sum = (sum * 3) + number;
  return note(sum);
}

unsigned totalOf(std::initializer_list<Obj> objects) {
  unsigned sum = 0;
  for (const Obj &object : objects)
    sum = (sum * 3) + object.read();
  return note(sum);
}

const Boxed *box(unsigned number) { return new Boxed(number); }

unsigned unbox(const Boxed *boxed) {
  const unsigned number = boxed->read();
  delete boxed;
  return number;
}

unsigned unboxArray(const unsigned *numbers) {
  const unsigned sum = numbers[0] + numbers[1];
  delete[] numbers;
  return sum;
}

unsigned quote(const char *text, unsigned line, unsigned number) {
  say(text, line);
  return note(number);
}

// For a specialisation, GCC adds the template arguments to the name.
unsigned within(const char *function, unsigned number) {
  return quote(std::string(function, std::strcspn(function, "<")).c_str(), 0, number);
}

Obj produce(unsigned number) { return note(number); }
Function choose(unsigned number) { return note(number) % 2 != 0 ? note : twice; }
