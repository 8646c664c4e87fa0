//===- decoro/lowering/layout.h - What a build or a template asks of a frame's struct ---------===//

#ifndef DECORO_LOWERING_LAYOUT_H
#define DECORO_LOWERING_LAYOUT_H

#include <decoro/core.h>

// Round a frame struct that `#pragma pack` or -fpack-struct would pack.
#define DECORO_UNPACK _Pragma("pack(push)") _Pragma("pack()")
#define DECORO_UNPACK_DEFAULT _Pragma("pack(push, 16)")
#define DECORO_REPACK _Pragma("pack(pop)")
#define DECORO_FRAME_ALIGNED DECORO_ALIGNED(alignof(void *) > 4 ? alignof(void *) : 4)

DECORO_WRAPPERS_BEGIN

namespace decoro {

/// The largest frame that a coroutine may have: `using size_limit = frame_limit<N>;`.
template <std::size_t Bytes> struct frame_limit {
  /// `Frame` puts the coroutine's name into the compiler's message.
  template <class Frame, std::size_t Size> DECORO_HD DECORO_INLINE static void check() noexcept {
    static_assert(Size <= Bytes, "decoro: this coroutine's frame is larger than --max-frame-size");
  }
};

/// Declares what a frame's struct usually does, where a template parameter has one of the names.
template <class Base, class Label, unsigned LateSlots, unsigned ResultSlot,
          std::size_t SizeLimit = ~std::size_t{}>
struct described : Base {
  using size_limit = frame_limit<SizeLimit>;
  enum { late_slots = LateSlots, result_slot = ResultSlot };
  Label label;
};

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_LAYOUT_H
