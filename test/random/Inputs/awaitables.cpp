#include "awaitables.h"
#include "nested.h"

#include <new>
#include <utility>

namespace {

unsigned framesDying = 0;

template <class P> P &attached(P &promise) {
  say("get_return_object ", promise.number);
  promise.self = std::coroutine_handle<P>::from_promise(promise);
  return promise;
}

void *allocateFrame(std::size_t size) {
  return ::operator new(size, std::align_val_t{alignof(Wide)});
}

void freeFrame(void *memory) {
#ifdef NATIVE // When a coroutine throws as it starts, Clang 22 frees the frame and then reads it.
  static void *delayed = nullptr;
  if (std::uncaught_exceptions() > 0)
    std::swap(memory, delayed);
#endif
  ::operator delete(memory, std::align_val_t{alignof(Wide)});
}

} // namespace

bool destroying() { return framesDying != 0; }
void beginDying() { ++framesDying; }
void endDying() { --framesDying; }

Awaiter::~Awaiter() { unpark(*this); }

bool Awaiter::await_ready() const {
  act("await_ready #");
  return false;
}

void Awaiter::await_suspend(Handle coroutine) const {
  act("await_suspend #");
  park(*this, coroutine);
}

unsigned Awaiter::await_resume() const {
  act("await_resume #");
  return number + 1;
}

Wait::Wait(unsigned number) : Awaiter("Wait ", number) {}

Maybe::Maybe(unsigned number) : Awaiter("Maybe ", number) {}
bool Maybe::await_ready() const { return Awaiter::await_ready() || number % 4 == 0; }

bool Maybe::await_suspend(Handle coroutine) const {
  act("await_suspend #");
  if (number % 4 == 1)
    return false;
  park(*this, coroutine);
  return true;
}

Hop::Hop(unsigned number) : Awaiter("Hop ", number) {}

Handle Hop::await_suspend(Handle coroutine) const {
  act("await_suspend #");
  if (number % 3 == 0)
    return coroutine;
  park(*this, coroutine);
  return std::noop_coroutine();
}

Reenter::Reenter(unsigned number) : Awaiter("Reenter ", number) {}

void Reenter::await_suspend(Handle coroutine) const {
  act("await_suspend #");
  coroutine.resume();
  say("left await_suspend ", 0);
}

Blind::Blind(unsigned number) : Awaiter("", number, Shows::Nothing) {}

Pause::Pause(unsigned number) : Awaiter("Pause ", number) {}
void Pause::await_resume() const { Awaiter::await_resume(); }

Fetch::Fetch(unsigned number) : Awaiter("Fetch ", number) {}
Obj Fetch::await_resume() const { return Awaiter::await_resume(); }

Lend::Lend(unsigned number) : Awaiter("Lend ", number), lent(number) {}
Obj &Lend::await_resume() { return lent += Awaiter::await_resume(); }

Borrow::Borrow(const Obj &object) : Awaiter("Borrow ", object.number), borrowed(object) {}
unsigned Borrow::await_resume() const { return borrowed.plus(Awaiter::await_resume()); }

Refer::Refer(unsigned &target) : Awaiter("Refer ", target), target(target) {}
unsigned &Refer::await_resume() const { return target = Awaiter::await_resume(); }

Watch::Watch(const Tracked &object) : Awaiter("Watch ", object.number), watched(object) {}

unsigned Watch::await_resume() const {
  const unsigned own = Awaiter::await_resume();
  return own + watched.read();
}

ViaMember::ViaMember(unsigned number) : Tracked("ViaMember ", number) {}
Maybe ViaMember::operator co_await() const { return Maybe(read()); }

ViaFree::ViaFree(unsigned number) : Tracked("ViaFree ", number) {}
Hop operator co_await(const ViaFree &awaitable) { return Hop(awaitable.read()); }

bool Promise::Initial::await_ready() const noexcept { return eager; }
void Promise::Initial::await_suspend(Handle /*coroutine*/) const noexcept { say("lazy ", 0); }
void Promise::Initial::await_resume() const { risk("start ", eager ? 1 : 0); }

bool Promise::Final::await_ready() const noexcept { return false; }
void Promise::Final::await_resume() const noexcept { fail("a finished coroutine was resumed"); }

Handle Promise::Final::await_suspend(Handle coroutine) const noexcept {
  say("done ", coroutine.done() ? 1 : 0);
  return continuation;
}

Promise::Promise(unsigned number, bool eager) : Tracked("Promise ", number), started(eager) {}
Promise::~Promise() = default;
Promise::Initial Promise::initial_suspend() const noexcept { return {started}; }
Promise::Final Promise::final_suspend() const noexcept { return {continuation}; }

Maybe Promise::yield_value(unsigned yielded) {
  act("yield_value #");
  return Maybe(yielded);
}

Borrow Promise::yield_value(const Obj &yielded) {
  act("yield_value #");
  return Borrow(yielded);
}

Watch Promise::yield_value(Pinned yielded) {
  act("yield_value #");
  return Watch(yielded);
}

void Promise::unhandled_exception() noexcept {
  say("unhandled_exception ", number);
  error = std::current_exception();
}

#ifdef NATIVE
void *Promise::operator new(std::size_t size) { return allocateFrame(size); }
void Promise::operator delete(void *memory) { freeFrame(memory); }
#endif

void ValuePromise::return_value(unsigned result) {
  risk("return_value ", result);
  number = result;
}

void ValuePromise::return_value(const Obj &result) { return_value(category(result)); }

void ValuePromise::return_value(Obj &&result) {
  return_value(category(static_cast<Obj &&>(result)));
}

Owner::Owner(Promise &promise) : promise(promise) {}

Owner::~Owner() {
  beginDying();
  promise.self.destroy();
  endDying();
}

bool Owner::await_ready() const { return promise.self.done(); }

Handle Owner::await_suspend(Handle caller) const {
  promise.continuation = caller;
  if (promise.started)
    return std::noop_coroutine();
  promise.started = true;
  return promise.self;
}

unsigned Owner::await_resume() const {
  if (promise.error)
    std::rethrow_exception(promise.error);
  return promise.read();
}

Task::promise_type::promise_type() : ValuePromise(1, false) {}
Task Task::promise_type::get_return_object() { return Task(attached(*this)); }

Job::promise_type::promise_type() : Promise(2, true) {}
Job Job::promise_type::get_return_object() { return Job(attached(*this)); }
void Job::promise_type::return_void() { act("return_void #"); }

Custom::promise_type::promise_type() : ValuePromise(3, true) {}

// The increment shows whether the promise was given the coroutine's own copy of the parameter.
Custom::promise_type::promise_type(Tag /*tag*/, unsigned &parameter)
    : ValuePromise(parameter++, true) {}

void *Custom::promise_type::operator new(std::size_t size) { return operator new(size, Tag{}, 0); }

void *Custom::promise_type::operator new(std::size_t size, Tag /*tag*/, unsigned parameter) {
  risk("allocate frame ", parameter);
  return allocateFrame(size);
}

void Custom::promise_type::operator delete(void *memory) {
  say("free frame ", 0);
  freeFrame(memory);
}

Custom::Ticket Custom::promise_type::get_return_object() { return {attached(*this)}; }
Wait Custom::promise_type::await_transform(Tag /*tag*/) { return Wait(read()); }
Custom::Custom(Ticket ticket) : Owner(ticket.promise) { say("convert ", ticket.promise.number); }

ScarcePromise::ScarcePromise() : ValuePromise(4, false) {}
void ScarcePromise::operator delete(void *memory) { freeFrame(memory); }
Scarce ScarcePromise::get_return_object() { return Scarce(attached(*this)); }
Scarce ScarcePromise::get_return_object_on_allocation_failure() { throw Error{404}; }

void *ScarcePromise::operator new(std::size_t size) noexcept {
  try {
    risk("allocate frame ", 0);
    return allocateFrame(size);
  } catch (const Error &) {
    return nullptr;
  }
}
