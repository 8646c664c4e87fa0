//===- Allocations.cpp - A new-expression whose initialiser suspends ------===//
//
// The storage is allocated before the initialiser is evaluated, and freed if that does not finish.
//
//   new T(co_await x)    becomes    a slot with a decoro::reserved<T>;  steps of `co_await x`;
//                                   reserved->release(::new (reserved->storage()) T(residual))
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Allocations.h"

#include "lower/expressions/Expressions.h"
#include "lower/expressions/Members.h"
#include "lower/keep/Keeper.h"

using namespace clang;

namespace decoro {

Value Allocations::flattenNew(const CXXNewExpr &written, bool split) {
  const TokenRange range = context_.rangeOf(&written);
  const Expr *initializer =
      written.getInitializer() ? operandAt(written.getInitializer()).core : nullptr;
  const auto works = [&](const Operand &operand) {
    return context_.rangeOf(initializer).contains(context_.rangeOf(operand.core)) &&
           needs_.hasWork(operand, &written, split);
  };
  if (!initializer || writtenRange(initializer).isInvalid() ||
      llvm::none_of(context_.syntax.operandsOf(&written), works))
    return expressions_.flattenOperands(&written, split);

  const bool isSimple = !written.isArray() && written.getNumPlacementArgs() == 0 &&
                        !written.getAllocatedTypeSourceInfo()->getType()->getContainedDeducedType();
  bool reserves = isSimple;
  for (const Use &use : context_.facts.usesOf(&written)) {
    const auto &version = *cast<CXXNewExpr>(use.core);
    const FunctionDecl &function = *version.getOperatorNew();
    const bool isUsual =
        isSimple && !version.passAlignment() && !version.shouldNullCheckAllocation();
    reserves &= isUsual;
    // The global functions may be called later than the standard says, or not at all.
    if (!isUsual && !function.isReplaceableGlobalAllocationFunction() &&
        !function.isReservedGlobalPlacementOperator())
      context_.refuse(range,
                      "this 'operator new' would be called after its initialiser, not before it",
                      "put the arguments into variables before the new-expression", use.instance);
  }
  if (!reserves)
    return expressions_.flattenOperands(&written, split);

  const TokenRange type =
      context_.source.rangeOf(written.getAllocatedTypeSourceInfo()->getTypeLoc().getSourceRange());
  const TokenIndex keyword = range.begin + (written.isGlobalNew() ? 1 : 0);
  const TokenRange brackets{context_.syntax.partnerOf(range.end - 1), range.end};
  const Code allocated = written.isParenTypeId() ? type : TokenRange{keyword + 1, brackets.begin};
  Storage storage;
  storage.type = Helper::Reserved + "<" + allocated + (written.isGlobalNew() ? ", true>" : ">");
  storage.early = context_.isEarly(allocated) && !written.isTypeDependent();
  SlotRequest request = keeper_.temporaryRequest();
  request.name = "allocation";
  const Value reserved = keeper_.store({"{}"}, storage, range, request);

  if (needs_.isMemberwise(initializer, split)) {
    const Code object = reserved.members() + Helper::ObjectAddress + "()";
    Members(*this).buildMemberwise(initializer, object);
    return {reserved.members() + Helper::Release + "(" + object + ")"};
  }
  const Code rest =
      context_.splice({keyword + 1, range.end}, expressions_.evaluateInOrder(&written, split));
  return {reserved.members() + Helper::Release + "(::new (" + reserved.members() + Helper::Storage +
          "()) " + rest + ")"};
}

} // namespace decoro
