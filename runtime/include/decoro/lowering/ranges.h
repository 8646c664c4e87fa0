//===- decoro/lowering/ranges.h - Lookups that a range-based for does by itself ---------------===//

#ifndef DECORO_LOWERING_RANGES_H
#define DECORO_LOWERING_RANGES_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {
namespace detail::probe {
template <class Range>
using member_range = decltype(void(lvalue<Range>().begin()), void(lvalue<Range>().end()));
} // namespace detail::probe

/// The iterators of a range-based for ([stmt.ranged]).
DECORO_EITHER_SIDE
template <class Range> DECORO_HD DECORO_INLINE decltype(auto) range_begin(Range &range) {
  if constexpr (std::is_array<Range>::value)
    return range + 0;
  else if constexpr (detail::probe::valid<detail::probe::member_range, Range>)
    return range.begin();
  else
    return begin(range);
}
DECORO_EITHER_SIDE
template <class Range> DECORO_HD DECORO_INLINE decltype(auto) range_end(Range &range) {
  if constexpr (std::is_array<Range>::value)
    return range + std::extent<Range>::value;
  else if constexpr (detail::probe::valid<detail::probe::member_range, Range>)
    return range.end();
  else
    return end(range);
}

template <class Range>
using begin_of = std::decay_t<decltype(decoro::range_begin(detail::probe::lvalue<Range>()))>;
template <class Range>
using end_of = std::decay_t<decltype(decoro::range_end(detail::probe::lvalue<Range>()))>;

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_RANGES_H
