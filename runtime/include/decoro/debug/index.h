//===- decoro/debug/index.h - Which frame an address is in ----------------===//
//
// A splay tree of the records, by the addresses of their frames. It needs no heap, and the frames
// that were last asked for are the quickest to find again.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_INDEX_H
#define DECORO_DEBUG_INDEX_H

#include <decoro/debug/record.h>

namespace decoro::detail {

/// Each member needs the records_lock.
class frame_index {
public:
  void add(frame_record &record) noexcept {
    record.outer = holder_of(record.begin());
    if (root_) {
      root_ = splay(root_, record.begin());
      const bool after = record.begin() > root_->begin();
      record.sides[after] = root_->sides[after];
      record.sides[!after] = root_;
      root_->sides[after] = nullptr;
    }
    root_ = &record;
    const auto end = reinterpret_cast<std::uintptr_t>(&record);
    lowest_ = highest_ == 0 || record.begin() < lowest_ ? record.begin() : lowest_;
    highest_ = end > highest_ ? end : highest_;
  }

  void remove(frame_record &record) noexcept {
    splay(root_, record.begin());
    root_ = record.sides[0] ? splay(record.sides[0], record.begin()) : record.sides[1];
    if (record.sides[0])
      root_->sides[1] = record.sides[1];
  }

  /// The innermost frame that has this address, since an allocator may put one inside another.
  frame_record *holder_of(std::uintptr_t address) noexcept {
    if (!root_ || address < lowest_ || address >= highest_)
      return nullptr;
    frame_record *before = root_ = splay(root_, address);
    if (before->begin() > address)
      before = root_->sides[0] ? root_->sides[0] = splay(root_->sides[0], address) : nullptr;
    while (before && !before->has(address))
      before = before->outer;
    return before;
  }

private:
  /// Brings the frame at `address`, or else a neighbour of that, to the top.
  static frame_record *splay(frame_record *top, std::uintptr_t address) noexcept {
    frame_record *trees[2] = {}, **ends[2] = {&trees[0], &trees[1]};
    while (top->begin() != address) {
      const bool side = address > top->begin();
      frame_record *child = top->sides[side];
      if (child && child->begin() != address && (address > child->begin()) == side) {
        top->sides[side] = child->sides[!side];
        child->sides[!side] = top;
        top = child;
        child = top->sides[side];
      }
      if (!child)
        break;
      *ends[!side] = top;
      ends[!side] = &top->sides[side];
      top = child;
    }
    for (int side = 0; side != 2; ++side) {
      *ends[side] = top->sides[side];
      top->sides[side] = trees[side];
    }
    return top;
  }

  frame_record *root_ = nullptr;
  std::uintptr_t lowest_ = 0, highest_ = 0; ///< Of all the frames that there have been.
};

DECORO_SHARED frame_index live_frames{}; // NOLINT(misc-definitions-in-headers): weak or inline.

} // namespace decoro::detail

#endif // DECORO_DEBUG_INDEX_H
