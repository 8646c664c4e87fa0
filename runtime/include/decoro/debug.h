//===- decoro/debug.h - What a program can ask about its live coroutines --===//
//
// Empty unless DECORO_DEBUG or DECORO_TRACE is defined. See docs/debugging.md.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_H
#define DECORO_DEBUG_H

#include <decoro/config.h>

#if defined(DECORO_DEBUG) && !DECORO_CUDA

#include <decoro/debug/registry.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <unordered_map>
#include <vector>

namespace decoro {
namespace debug {

struct coroutine {
  enum class status { not_started, suspended, finished };

  void *address; ///< What its coroutine_handle holds.
  std::string function, file;
  /// Of the latest suspension, also if the coroutine is running now.
  unsigned line;
  status state;
  void *awaited_by; ///< The address of another in the list, or null.
  bool running;     ///< It has been resumed, and `state` is what it was before that.
};

/// Every lowered coroutine whose frame exists, oldest first. No other thread may be running one.
/// <decoro/debug/links.h> says when one counts as awaiting another.
inline std::vector<coroutine> live_coroutines() {
  using detail::metadata_line;
  using status = coroutine::status;
  const detail::records_lock lock;
  std::vector<coroutine> live;
  for (const auto *record = detail::newest_record; record; record = record->older) {
    const metadata_line function(record->metadata, metadata_line::function),
        file(record->metadata, metadata_line::file);
    const unsigned label = record->current_label();
    const detail::frame_record *const awaiter = detail::links::awaiter_of(*record);
    live.push_back({record->frame, std::string(function.begin, function.end),
                    std::string(file.begin, file.end), detail::line_of(record->metadata, label),
                    record->finished() ? status::finished
                    : label == 0       ? status::not_started
                                       : status::suspended,
                    awaiter ? awaiter->frame : nullptr, record->run != 0 && !record->awaits});
  }
  std::reverse(live.begin(), live.end());
  return live;
}

#ifdef DECORO_TRACE
/// Writes the events so far, as they are written at exit. Returns whether that worked.
inline bool write_trace(std::FILE *out) { return detail::write_trace(out); }
#endif

/// Prints each chain as a backtrace: the innermost coroutine, then those that await it.
inline void dump(std::FILE *out = stderr) {
  const std::vector<coroutine> live = live_coroutines();
  std::unordered_map<const void *, const coroutine *> by_address;
  std::unordered_map<const void *, bool> awaits;
  for (const coroutine &each : live) {
    by_address[each.address] = &each;
    awaits[each.awaited_by] = true;
  }
  for (const coroutine &innermost : live) {
    if (awaits[innermost.address])
      continue;
    for (const coroutine *each = &innermost; each; each = by_address[each->awaited_by]) {
      std::fprintf(out, "%s%p %s ", each == &innermost ? "" : "  awaited by ", each->address,
                   each->function.c_str());
      if (each->state == coroutine::status::finished)
        std::fputs("finished\n", out);
      else
        std::fprintf(out, "%s %s:%u\n",
                     each->running                                 ? "running after"
                     : each->state == coroutine::status::suspended ? "suspended at"
                                                                   : "starts at",
                     each->file.c_str(), each->line);
    }
  }
}

} // namespace debug
} // namespace decoro

#endif // DECORO_DEBUG

#endif // DECORO_DEBUG_H
