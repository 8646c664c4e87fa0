//===- Walk.h - What each class of the walk works with --------------------===//
#ifndef DECORO_LOWER_WALK_H
#define DECORO_LOWER_WALK_H

#include "analysis/Needs.h"
#include "lower/Builder.h"
#include "lower/keep/Value.h"

namespace decoro {

class Keeper;
class Expressions;

/// These belong to one Lowering. A class of the walk is made from any other, as in `Awaits(*this)`.
class Walk {
public:
  Walk(Context &context, Builder &builder, Needs &needs, Keeper &keeper, Expressions &expressions)
      : context_(context), builder_(builder), needs_(needs), keeper_(keeper),
        expressions_(expressions) {}

protected:
  Context &context_;
  Builder &builder_;
  Needs &needs_;
  Keeper &keeper_;
  Expressions &expressions_;
};

} // namespace decoro

#endif
