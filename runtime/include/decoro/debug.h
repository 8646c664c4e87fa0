//===- decoro/debug.h - What a program can ask about its live coroutines --===//
//
// Empty unless DECORO_DEBUG is defined. See docs/debugging.md.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_H
#define DECORO_DEBUG_H

#include <decoro/config.h>

#if defined(DECORO_DEBUG) && !DECORO_CUDA

#include <decoro/debug/registry.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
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
};

} // namespace debug

namespace detail {

inline unsigned label_in(const frame_record &record) noexcept {
  return record.label_size == 1   ? *static_cast<const std::uint8_t *>(record.label)
         : record.label_size == 2 ? *static_cast<const std::uint16_t *>(record.label)
                                  : *static_cast<const std::uint32_t *>(record.label);
}

inline void *pointer_at(const void *object, std::size_t offset) noexcept {
  void *pointer;
  std::memcpy(static_cast<void *>(&pointer), static_cast<const unsigned char *>(object) + offset,
              sizeof(pointer));
  return pointer;
}

inline debug::coroutine describe(const frame_record &record) {
  using status = debug::coroutine::status;
  const auto *rest = reinterpret_cast<const char *>(record.metadata);
  const auto take_line = [&rest] {
    std::string line(rest, std::strcspn(rest, "\n"));
    rest += line.size() + (rest[line.size()] ? 1 : 0);
    return line;
  };
  const unsigned label = label_in(record);
  const status state = !pointer_at(record.frame, 0) ? status::finished
                       : label == 0                 ? status::not_started
                                                    : status::suspended;
  debug::coroutine described{record.frame, take_line(), take_line(), 0, state, nullptr};
  for (unsigned each = 0; each <= label; ++each) {
    char *end = nullptr;
    described.line = static_cast<unsigned>(std::strtoul(rest, &end, 10));
    rest = end;
  }
  return described;
}

} // namespace detail

namespace debug {

/// Every lowered coroutine whose frame exists, oldest first. No other thread may be running one.
///
/// C++ has no word for "awaits", but a task keeps its continuation in its promise. So A awaits B if
/// A is suspended, and B's promise holds the address of A's frame or of A's promise. Where promises
/// point at each other, the older coroutine is the one that awaits.
inline std::vector<coroutine> live_coroutines() {
  const detail::records_lock lock;
  std::vector<const detail::frame_record *> records;
  for (const auto *record = detail::newest_record; record; record = record->older)
    records.push_back(record);
  std::reverse(records.begin(), records.end());

  std::vector<coroutine> live;
  std::unordered_map<const void *, std::size_t> waiting;
  for (const auto *record : records) {
    live.push_back(detail::describe(*record));
    if (live.back().state == coroutine::status::suspended)
      waiting[record->frame] = waiting[record->promise] = live.size() - 1;
  }

  // Each entry leads towards the top of its chain. A link within one chain would close a loop.
  std::vector<std::size_t> above;
  while (above.size() != live.size())
    above.push_back(above.size());
  const auto top_of = [&above](std::size_t index) {
    while (above[index] != index)
      index = above[index] = above[above[index]];
    return index;
  };
  for (std::size_t index = live.size(); index-- != 0;) {
    if (live[index].state == coroutine::status::finished)
      continue;
    const detail::frame_record &record = *records[index];
    std::size_t best = 0;
    bool found = false;
    for (std::size_t at = 0; at + sizeof(void *) <= record.promise_size; at += sizeof(void *)) {
      const auto other = waiting.find(detail::pointer_at(record.promise, at));
      // The younger of two is the nearer: a nested generator also points at its root.
      if (other != waiting.end() && top_of(other->second) != index &&
          (!found || other->second > best)) {
        best = other->second;
        found = true;
      }
    }
    if (found) {
      live[index].awaited_by = live[best].address;
      above[index] = best;
    }
  }
  return live;
}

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
        std::fprintf(out, "%s at %s:%u\n",
                     each->state == coroutine::status::suspended ? "suspended" : "starts",
                     each->file.c_str(), each->line);
    }
  }
}

} // namespace debug
} // namespace decoro

#endif // DECORO_DEBUG

#endif // DECORO_DEBUG_H
