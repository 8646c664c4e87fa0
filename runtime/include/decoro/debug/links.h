//===- decoro/debug/links.h - Who awaits whom -----------------------------===//
//
// C++ has no record of that, and a pointer between two promises proves nothing: it may be left from
// an earlier await, or lead to a parent, a root or the innermost of a chain. So this watches what
// an await_suspend of A does. A awaits B if B's promise then holds an address in A's frame, and
//
//   - A's fields referred to B, and B's promise held no such address before the call; or
//   - the call returned B, to run next.
//
// A word of B's promise that pointed into a frame before any await_suspend had run is passed over.
// The link lasts until A resumes or B finishes. Each function needs the records_lock.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_LINKS_H
#define DECORO_DEBUG_LINKS_H

#include <decoro/debug/index.h>
#include <decoro/debug/recorder.h>

namespace decoro::detail::links {

/// The word may hold nothing, or be another thread's.
DECORO_UNCHECKED inline std::uintptr_t word_at(const void *object, std::size_t index) noexcept {
  typedef std::uintptr_t DECORO_MAY_ALIAS any_word;
  return static_cast<const volatile any_word *>(object)[index];
}
inline std::size_t promise_words(const frame_record &record) noexcept {
  return record.promise_size / sizeof(void *);
}
inline std::uint64_t bit_for(std::size_t word) noexcept { return std::uint64_t{1} << word % 64; }

/// The ticket's frame, if that is still at the same await_suspend.
inline frame_record *waiter_of(ticket held) noexcept {
  frame_record *const found = live_frames.holder_of(held.frame);
  return found && found->turn == held.turn && found->current_label() == found->offered_at &&
                 !found->finished()
             ? found
             : nullptr;
}

inline frame_record *awaiter_of(const frame_record &callee) noexcept {
  return callee.finished() ? nullptr : waiter_of(callee.awaited_by);
}

inline bool points_at(const frame_record &callee, const frame_record &caller) noexcept {
  for (std::size_t word = 0; word != promise_words(callee); ++word)
    if (const std::uintptr_t address = word_at(callee.promise, word);
        !(callee.inherited & bit_for(word)) && caller.has(address) &&
        live_frames.holder_of(address) == &caller)
      return true;
  return false;
}

/// Calls `use` with each other frame that the fields of `caller` refer to.
template <class Use> void for_each_referred(const frame_record &caller, Use use) noexcept {
  const auto promise = reinterpret_cast<std::uintptr_t>(caller.promise);
  const std::size_t first = (promise + caller.promise_size - caller.begin()) / sizeof(void *);
  for (std::size_t word = first; caller.has(caller.begin() + word * sizeof(void *)); ++word)
    if (frame_record *const other = live_frames.holder_of(word_at(caller.frame, word));
        other && other != &caller)
      use(*other);
}

inline void join(frame_record &caller, frame_record &callee) noexcept {
  if (awaiter_of(callee) == &caller || callee.finished() || !points_at(callee, caller))
    return;
  // A callee may tell those above it where it is, which would close a loop.
  for (const frame_record *above = &caller; above && callee.awaits; above = awaiter_of(*above))
    if (above == &callee)
      return;
  callee.awaited_by = {caller.begin(), caller.turn};
  caller.awaits = true;
  recorder::note(happening::await, caller, callee.number);
}

/// An await_suspend is about to get the handle of `caller`.
inline void offer(frame_record &caller) noexcept {
  for (frame_record *each = newest_record; each && !each->examined; each = each->older) {
    each->examined = true;
    for (std::size_t word = 0; word != promise_words(*each); ++word)
      if (live_frames.holder_of(word_at(each->promise, word)))
        each->inherited |= bit_for(word);
  }
  caller.turn = ++turns_taken;
  caller.offered_at = caller.current_label();
  caller.awaits = false;
  for_each_referred(caller, [&caller](frame_record &callee) {
    if (!points_at(callee, caller))
      callee.suitor = {caller.begin(), caller.turn};
  });
}

/// `caller` has suspended, and `next` runs in its place unless that is null.
inline void suspend(frame_record &caller, frame_record *next) noexcept {
  if (caller.offered_at == 0 || !waiter_of({caller.begin(), caller.turn}))
    return;
  for_each_referred(caller, [&caller](frame_record &callee) {
    if (callee.suitor.turn == caller.turn)
      join(caller, callee);
  });
  // To pass control to one that awaits is to wake it.
  if (next && next != &caller && !next->awaits)
    join(caller, *next);
}

/// `record` is about to run, perhaps from inside the await_suspend that has made a link to it.
inline void resume(frame_record &record) noexcept {
  if (frame_record *const caller = waiter_of(record.suitor))
    join(*caller, record);
  record.suitor = {};
  record.turn = ++turns_taken;
  record.offered_at = 0;
  record.awaits = false;
}

} // namespace decoro::detail::links

#endif // DECORO_DEBUG_LINKS_H
