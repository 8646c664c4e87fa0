//===- decoro/debug/registry.h - What the core tells of each frame --------===//
//
// The hook of that name, with DECORO_DEBUG. It keeps the records, and passes on what happens to
// <decoro/debug/links.h> and <decoro/debug/recorder.h>.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_REGISTRY_H
#define DECORO_DEBUG_REGISTRY_H

#include <decoro/debug/links.h>

namespace decoro::detail {

/// The text of <decoro/debug/metadata.h>, or an empty one for a frame that has none.
template <template <int...> class Text, int... Bytes>
DECORO_LOCAL const unsigned char *bytes_of(Text<Bytes...> *) noexcept {
  static const unsigned char bytes[] = {Bytes..., 0};
  return bytes;
}
inline const unsigned char *bytes_of(void *) noexcept {
  return reinterpret_cast<const unsigned char *>("");
}

class registry {
public:
  static constexpr std::size_t record_size = sizeof(frame_record);

  template <class Frame> static void add(Frame *frame, std::size_t offset) noexcept {
    enlist(*::new (detail::offset(frame, offset)) frame_record{
        nullptr, nullptr, frame,
        detail::bytes_of(static_cast<typename Frame::decoro_metadata>(nullptr)), &frame->promise,
        &frame->label, sizeof(frame->promise), sizeof(frame->label), 0});
  }

  static void remove(void *frame, std::size_t offset) noexcept {
    const records_lock lock;
    frame_record &record = *object_at<frame_record>(frame, offset);
    stop(record);
    recorder::note(happening::destroy, record, recorder::running());
    live_frames.remove(record);
    (record.newer ? record.newer->older : newest_record) = record.older;
    if (record.older)
      record.older->newer = record.newer;
  }

  /// An await_suspend is about to get the frame's handle.
  static void offer(void *frame) noexcept {
    const records_lock lock;
    if (frame_record *const record = record_of(frame); record && record->run != 0)
      links::offer(*record);
  }

  /// Lives while a resume runs. From await_suspend on, the frame may be resumed again or destroyed
  /// before that ends, and whoever does so then notes the suspension.
  class visit {
  public:
    visit(void *frame, std::size_t offset) noexcept : frame_(frame), outer_(recorder::running()) {
      const records_lock lock;
      frame_record &record = *object_at<frame_record>(frame, offset);
      stop(record);
      links::resume(record);
      recorder::note_resume(record);
      recorder::set_running(record.number);
      run_ = record.run = record.turn;
      number_ = record.number;
      metadata_ = record.metadata;
    }
    visit(const visit &) = delete;

    ~visit() {
      const records_lock lock;
      frame_record *const record = record_of(frame_), *const target = record_of(next);
      unsigned label = 0;
      if (record && record->run == run_) {
        stop(*record);
        links::suspend(*record, target);
        label = record->finished() ? 0 : record->current_label();
      }
      if (next)
        recorder::note_transfer(number_, metadata_, label, target ? target->number : 0);
      recorder::set_running(outer_);
    }

    void *next = nullptr; ///< The frame that it transfers to.

  private:
    void *frame_;
    const unsigned char *metadata_;
    std::uint64_t outer_, run_, number_;
  };

private:
  static void enlist(frame_record &record) noexcept {
    const records_lock lock;
    record.number = ++records_made;
    record.older = newest_record;
    if (newest_record)
      newest_record->newer = &record;
    newest_record = &record;
    live_frames.add(record);
    recorder::note(happening::create, record, recorder::running());
  }

  static frame_record *record_of(void *frame) noexcept {
    frame_record *const found = live_frames.holder_of(reinterpret_cast<std::uintptr_t>(frame));
    return found && found->frame == frame ? found : nullptr;
  }

  static void stop(frame_record &record) noexcept {
    if (record.run != 0)
      recorder::note(record.finished() ? happening::finish : happening::suspend, record);
    record.run = 0;
  }
};

} // namespace decoro::detail

#endif // DECORO_DEBUG_REGISTRY_H
