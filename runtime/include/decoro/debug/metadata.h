//===- decoro/debug/metadata.h - What a debugger needs to read a frame ----===//
//
// The first line of each body states its function, its file, the line of each label and the labels
// at which each variable is alive. The text becomes the name of a type that is never defined, so it
// reaches the debug information and adds no byte to the program. gdb/decoro_gdb.py reads it there.
// The optimiser is also told how many labels it lists.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_METADATA_H
#define DECORO_DEBUG_METADATA_H

#include <decoro/core/frame.h>

namespace decoro::detail {

template <int... Bytes> struct text;
/// The type of a variable in each entry, through which a debugger finds the frame's layout.
template <class Frame>
using description = void (*)(Frame *, typename Frame::decoro_metadata,
                             typename extent<Frame>::late_types *);

} // namespace decoro::detail

/// A number that no label exceeds, from the line of each. A long list is not worth counting.
/// It is in no namespace, since a macro of the program may have the name of one.
template <std::size_t Size> DECORO_HD constexpr int decoro_last_label(const char (&lines)[Size]) {
  if (Size > 1024)
    return Size;
  int last = 0;
  for (const char each : lines)
    last += each == ' ';
  return last;
}

#if DECORO_CUDA
#define DECORO_DESCRIPTION(function, file, lines, variables) void *
#else
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wgnu-string-literal-operator-template"
#endif
template <class Char, Char... Bytes>
decoro::detail::text<static_cast<unsigned char>(Bytes)...> *operator""_decoro_text();
#pragma GCC diagnostic pop

/// `lines` has the line of each label. `variables` has words such as `n:0-2`, alive from label 0 to
/// label 2; `n=n_2:1-1`, kept in a field of another name; and `n=0:1-1`, kept in late slot 0.
#define DECORO_DESCRIPTION(function, file, lines, variables)                                       \
  decltype(function "\n" file "\n" lines "\n" variables ""_decoro_text)
#endif

/// A base of the frame struct, for debuggers and for <decoro/direct.h>. It takes no room.
#define DECORO_ABOUT(...) DECORO_ABOUT_ALL(__VA_ARGS__, 0, 0)
#define DECORO_ABOUT_ALL(function, file, lines, variables, inlinable, ...)                         \
  struct DECORO_INFO {                                                                             \
    using decoro_metadata [[maybe_unused]] = DECORO_DESCRIPTION(function, file, lines, variables); \
    enum : int { decoro_inlinable = (inlinable), decoro_last = ::decoro_last_label(lines) };       \
  };

#endif // DECORO_DEBUG_METADATA_H
