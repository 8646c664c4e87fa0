#include "nested.h"

#include <vector>

namespace {
std::vector<Handle> detached;
} // namespace

Detached::promise_type::Own Detached::adopt(promise_type::Own handle) {
  detached.emplace_back(handle);
  return handle;
}

Handle Detached::Awaiter::await_suspend(Handle caller) const {
  handle.promise().continuation = caller;
  return handle;
}

unsigned Detached::Awaiter::await_resume() const {
  if (handle.promise().error)
    std::rethrow_exception(handle.promise().error);
  return handle.promise().read();
}

// The oldest goes first, since it may have been suspended on a later one.
void destroyDetached() {
  beginDying();
  for (const Handle each : std::exchange(detached, {}))
    each.destroy();
  endDying();
}
