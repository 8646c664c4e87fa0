//===- Unsettled.h - Calls in a header that is lowered alone --------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_UNSETTLED_H
#define DECORO_LOWER_EXPRESSIONS_UNSETTLED_H

#include "lower/Walk.h"

namespace decoro {

class Unsettled : public Walk {
public:
  explicit Unsettled(const Walk &walk) : Walk(walk) {}

  Value flattenUnsettled(const clang::Expr *core, bool split);

private:
  Code checkUnsettled(const clang::Expr *core, const Code &residual,
                      llvm::ArrayRef<Code> codes) const;
  Code refuse(TokenRange where) const;
};

} // namespace decoro

#endif
