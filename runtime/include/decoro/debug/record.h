//===- decoro/debug/record.h - What is kept of each live frame ------------===//
//
// With DECORO_DEBUG, each frame ends in a record. All of them are in one list, which
// gdb/decoro_gdb.py also reads, and one lock guards them.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_RECORD_H
#define DECORO_DEBUG_RECORD_H

#include <decoro/core/basics.h>
#include <decoro/platform/entry.h>

namespace decoro::detail {

/// Refers to a frame until it next resumes or calls an await_suspend, and may outlive it.
struct ticket {
  std::uintptr_t frame;
  std::uint64_t turn;
};

struct frame_record {
  frame_record *older, *newer;
  void *frame;
  const unsigned char *metadata;
  const void *promise, *label;
  std::size_t promise_size, label_size;
  std::uint64_t number; ///< From 1, in the order of creation.

  std::uint64_t run = 0;  ///< Which resume it is in. Zero unless it is running.
  std::uint64_t turn = 0; ///< For a ticket.

  // See <decoro/debug/index.h>.
  frame_record *sides[2] = {}, *outer = nullptr;

  // See <decoro/debug/links.h>.
  ticket awaited_by = {}, suitor = {};
  std::uint64_t inherited = 0;
  unsigned offered_at = 0;
  bool examined = false, awaits = false;

  std::uintptr_t begin() const noexcept { return reinterpret_cast<std::uintptr_t>(frame); }
  bool has(std::uintptr_t address) const noexcept {
    return begin() <= address && address < reinterpret_cast<std::uintptr_t>(this);
  }
  bool finished() const noexcept { return !*static_cast<const frame_entry *>(frame); }
  unsigned current_label() const noexcept {
    return label_size == 1   ? *static_cast<const std::uint8_t *>(label)
           : label_size == 2 ? *static_cast<const std::uint16_t *>(label)
                             : *static_cast<const std::uint32_t *>(label);
  }
};

// NOLINTBEGIN(misc-definitions-in-headers): they are weak or inline.
DECORO_SHARED frame_record *newest_record = nullptr;
DECORO_SHARED std::uint64_t records_made = 0;
DECORO_SHARED std::uint64_t turns_taken = 0;
DECORO_SHARED bool records_held = false;
// NOLINTEND(misc-definitions-in-headers)

class records_lock {
public:
  records_lock() noexcept {
    while (DECORO_TEST_AND_SET(&records_held)) {
    }
  }
  records_lock(const records_lock &) = delete;
  ~records_lock() { DECORO_CLEAR(&records_held); }
};

/// One line of the text of <decoro/debug/metadata.h>.
struct metadata_line {
  enum which { function, file, lines };

  metadata_line(const unsigned char *text, which wanted) noexcept
      : begin(reinterpret_cast<const char *>(text)), end(begin) {
    for (int line = 0; line <= wanted; ++line) {
      begin = line != 0 && *end ? end + 1 : end;
      for (end = begin; *end && *end != '\n';)
        ++end;
    }
  }

  const char *begin, *end;
};

/// The source line of a label.
inline unsigned line_of(const unsigned char *metadata, unsigned label) noexcept {
  const metadata_line lines(metadata, metadata_line::lines);
  unsigned line = 0, word = 0;
  for (const char *each = lines.begin; each != lines.end && word <= label; ++each)
    if (*each == ' ')
      ++word;
    else if (word == label)
      line = line * 10 + static_cast<unsigned>(*each - '0');
  return line;
}

} // namespace decoro::detail

#endif // DECORO_DEBUG_RECORD_H
