//===- Allocations.cpp - A new-expression whose initialiser suspends ------===//
//
// The storage is allocated before the initialiser is evaluated, and freed if that does not finish.
//
//   new T(co_await x)    becomes    a slot with a decoro::reserved<T>;  steps of `co_await x`;
//                                   reserved->release(::new (reserved->storage()) T(residual))
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"

using namespace clang;

namespace decoro {

Value Lowering::flattenNew(const CXXNewExpr &written, bool keep) {
  const TokenRange range = context_.rangeOf(&written);
  const Expr *initializer =
      written.getInitializer() ? operandAt(written.getInitializer()).core : nullptr;
  const auto works = [&](const Operand &operand) {
    return context_.rangeOf(initializer).contains(context_.rangeOf(operand.core)) &&
           hasWork(operand, &written, keep);
  };
  if (!initializer || writtenRange(initializer).isInvalid() ||
      llvm::none_of(context_.syntax.operandsOf(&written), works))
    return flattenOperands(&written, keep);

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
    return flattenOperands(&written, keep);

  const TokenRange type =
      context_.source.rangeOf(written.getAllocatedTypeSourceInfo()->getTypeLoc().getSourceRange());
  const TokenIndex keyword = range.begin + (written.isGlobalNew() ? 1 : 0);
  const TokenRange brackets{context_.syntax.partnerOf(range.end - 1), range.end};
  const Code allocated = written.isParenTypeId() ? type : TokenRange{keyword + 1, brackets.begin};
  Storage storage;
  storage.type =
      context_.runtime("reserved<") + allocated + (written.isGlobalNew() ? ", true>" : ">");
  storage.early = isEarly(allocated) && !written.isTypeDependent();
  Purpose purpose = temporaryPurpose(false);
  purpose.name = "allocation";
  const Value reserved = store({"{}"}, storage, range, purpose);

  if (isPiecewise(initializer, keep)) {
    const std::string object = reserved.slot + "->object_address()";
    buildPiecewise(initializer, object, keep);
    return {reserved.slot + "->release(" + object + ")"};
  }
  const Code rest = context_.splice({keyword + 1, range.end}, evaluateInOrder(&written, keep));
  return {reserved.slot + "->release(::new (" + reserved.slot + "->storage()) " + rest + ")"};
}

} // namespace decoro
