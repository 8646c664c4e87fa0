//===- Lists.h - The array behind a std::initializer_list -----------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_LISTS_H
#define DECORO_LOWER_EXPRESSIONS_LISTS_H

#include "lower/Walk.h"

namespace decoro {

class Lists : public Walk {
public:
  explicit Lists(const Walk &walk) : Walk(walk) {}

  Value keepBackingArray(const clang::Expr *core, bool split);
};

} // namespace decoro

#endif
