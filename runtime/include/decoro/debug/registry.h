//===- decoro/debug/registry.h - The list of live frames ------------------===//
//
// With DECORO_DEBUG, each frame ends in a record that links it into one list.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_REGISTRY_H
#define DECORO_DEBUG_REGISTRY_H

#include <decoro/core/basics.h>

namespace decoro::detail {

struct frame_record {
  frame_record *older, *newer;
  void *frame;
  const unsigned char *metadata;
  const void *promise, *label;
  std::size_t promise_size, label_size;
};

// NOLINTBEGIN(misc-definitions-in-headers): they are weak or inline.
DECORO_SHARED frame_record *newest_record = nullptr;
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

/// The text of <decoro/debug/metadata.h>, or an empty one for a frame that has none.
template <template <int...> class Text, int... Bytes>
DECORO_LOCAL const unsigned char *bytes_of(Text<Bytes...> *) noexcept {
  static const unsigned char bytes[] = {Bytes..., 0};
  return bytes;
}
inline const unsigned char *bytes_of(void *) noexcept {
  return reinterpret_cast<const unsigned char *>("");
}

struct registry {
  static constexpr std::size_t record_size = sizeof(frame_record);

  template <class Frame> static void add(Frame *frame, std::size_t offset) noexcept {
    const records_lock lock;
    auto *const added = ::new (detail::offset(frame, offset))
        frame_record{newest_record,
                     nullptr,
                     frame,
                     detail::bytes_of(static_cast<typename Frame::decoro_metadata>(nullptr)),
                     &frame->promise,
                     &frame->label,
                     sizeof(frame->promise),
                     sizeof(frame->label)};
    if (newest_record)
      newest_record->newer = added;
    newest_record = added;
  }

  static void remove(void *frame, std::size_t offset) noexcept {
    const records_lock lock;
    const frame_record &record = *object_at<frame_record>(frame, offset);
    (record.newer ? record.newer->older : newest_record) = record.older;
    if (record.older)
      record.older->newer = record.newer;
  }
};

} // namespace decoro::detail

#endif // DECORO_DEBUG_REGISTRY_H
