//===- decoro/debug/recorder.h - The events of a run ----------------------===//
//
// With DECORO_TRACE, the first DECORO_TRACE_EVENTS of them are kept, and the rest are counted. They
// are written to a file as the program exits. Each member needs the records_lock.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_RECORDER_H
#define DECORO_DEBUG_RECORDER_H

#include <decoro/debug/event.h>
#include <decoro/debug/record.h>

#ifdef DECORO_TRACE

#include <decoro/debug/trace_file.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>

#ifndef DECORO_TRACE_EVENTS
#define DECORO_TRACE_EVENTS 65536
#endif

namespace decoro::detail {

struct thread_trace {
  unsigned number;       ///< From 1, in the order of their first events.
  std::uint64_t running; ///< The innermost coroutine on its stack, or zero.
  /// The latest transfer, until its target has resumed.
  std::uint64_t from, to;
};

// NOLINTBEGIN(misc-definitions-in-headers): they are weak or inline.
DECORO_SHARED trace_event trace_events[DECORO_TRACE_EVENTS] = {};
DECORO_SHARED std::uint64_t events_noted = 0;
DECORO_SHARED unsigned threads_seen = 0;
DECORO_SHARED thread_local thread_trace this_thread = {};
// NOLINTEND(misc-definitions-in-headers)

/// Takes the records_lock itself, but not while it writes: an event never changes.
inline bool write_trace(std::FILE *out) noexcept {
  const std::uint64_t noted = (records_lock(), events_noted);
  const auto kept =
      static_cast<std::size_t>(noted < DECORO_TRACE_EVENTS ? noted : DECORO_TRACE_EVENTS);
  return trace_file(out).write(trace_events, kept, noted - kept);
}

inline void save_trace() noexcept {
  const char *const chosen = std::getenv("DECORO_TRACE_FILE");
  const char *const path = chosen ? chosen : "decoro-trace.json";
  if (!*path)
    return;
  std::FILE *const out = std::fopen(path, "w");
  const bool written = out && detail::write_trace(out);
  if (!out || std::fclose(out) != 0 || !written)
    std::fprintf(stderr, "decoro: cannot write the trace to '%s': %s\n", path,
                 std::strerror(errno));
}

struct recorder {
  /// The coroutine that this thread is running, or zero.
  static std::uint64_t running() noexcept { return this_thread.running; }
  static void set_running(std::uint64_t number) noexcept { this_thread.running = number; }

  static void note(happening what, const frame_record &record, std::uint64_t other = 0) noexcept {
    const auto size = reinterpret_cast<std::uintptr_t>(&record) - record.begin();
    keep({0, record.number, other, record.metadata,
          what == happening::create ? static_cast<unsigned>(size)
          : record.finished()       ? 0
                                    : record.current_label(),
          0, what});
  }

  static void note_resume(const frame_record &record) noexcept {
    note(happening::resume, record,
         this_thread.to == record.number ? this_thread.from : this_thread.running);
    this_thread.to = 0;
  }

  /// The frame that transfers may be gone. `to` is zero for a coroutine that is not lowered.
  static void note_transfer(std::uint64_t from, const unsigned char *metadata, unsigned label,
                            std::uint64_t to) noexcept {
    keep({0, from, to, metadata, label, 0, happening::transfer});
    this_thread.from = from;
    this_thread.to = to;
  }

private:
  static void keep(trace_event event) noexcept {
    const std::uint64_t index = events_noted++;
    if (index == 0)
      std::atexit(&save_trace);
    if (index >= DECORO_TRACE_EVENTS)
      return;
    if (this_thread.number == 0)
      this_thread.number = ++threads_seen;
    event.thread = this_thread.number;
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    event.time = static_cast<std::uint64_t>(
        std::chrono::duration_cast<std::chrono::nanoseconds>(now).count());
    if (index != 0 && event.time < trace_events[index - 1].time + event_spacing)
      event.time = trace_events[index - 1].time + event_spacing;
    trace_events[index] = event;
  }
};

} // namespace decoro::detail

#else

namespace decoro::detail {
struct recorder {
  static std::uint64_t running() noexcept { return 0; }
  static void set_running(std::uint64_t) noexcept {}
  static void note(happening, const frame_record &, std::uint64_t = 0) noexcept {}
  static void note_resume(const frame_record &) noexcept {}
  static void note_transfer(std::uint64_t, const unsigned char *, unsigned,
                            std::uint64_t) noexcept {}
};
} // namespace decoro::detail

#endif // DECORO_TRACE

#endif // DECORO_DEBUG_RECORDER_H
