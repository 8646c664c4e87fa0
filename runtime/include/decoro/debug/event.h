//===- decoro/debug/event.h - One thing that happened to a coroutine ------===//

#ifndef DECORO_DEBUG_EVENT_H
#define DECORO_DEBUG_EVENT_H

#include <cstdint>

namespace decoro::detail {

enum class happening : unsigned char {
  create,   ///< By `other`.
  resume,   ///< By `other`, in a call or by a transfer.
  suspend,  ///< At any suspension but the first and the last.
  finish,   ///< It has reached its final suspension.
  await,    ///< It awaits `other`.
  transfer, ///< `other` runs in its place.
  destroy   ///< By `other`. The body's objects have died, and the frame is about to be freed.
};

struct trace_event {
  std::uint64_t time; ///< In nanoseconds.
  /// The numbers of two frames. Zero stands for code that is no lowered coroutine.
  std::uint64_t coroutine, other;
  const unsigned char *metadata;
  unsigned label; ///< For `create`, the size of the frame instead.
  unsigned thread;
  happening what;
};

/// The least time between two events, which leaves room to draw an arrow.
inline constexpr std::uint64_t event_spacing = 4;

} // namespace decoro::detail

#endif // DECORO_DEBUG_EVENT_H
