//===- Respeller.cpp - Writing an expression out where it was not written -===//

#include "lower/Respeller.h"

#include "lower/Moves.h"

#include "lower/Plan.h"

using namespace clang;

namespace decoro {

std::string Respeller::need(const std::optional<std::string> &text) {
  complete_ &= text.has_value();
  return text.value_or("");
}

std::string Respeller::print(const Expr *core) {
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral, CXXBoolLiteralExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr>(core)) {
    std::string text;
    llvm::raw_string_ostream out(text);
    core->printPretty(out, nullptr, context_.ast.getPrintingPolicy());
    return text;
  }
  if (const auto *name = dyn_cast<DeclRefExpr>(core))
    return need(name->hasExplicitTemplateArgs() ? std::nullopt : speller_.spell(*name->getDecl()));
  if (const auto *substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(core))
    return print(operandAt(substituted->getReplacement()).core);
  if (isa<CXXThisExpr>(core) && !self_.empty())
    return "__builtin_addressof(" + self_ + ")";
  if (const auto *member = dyn_cast<MemberExpr>(core);
      member && member->getMemberDecl()->getAccess() == AS_public &&
      !member->hasExplicitTemplateArgs()) {
    const Expr *object = operandAt(member->getBase()).core;
    return (isa<CXXThisExpr>(object) && !self_.empty()
                ? self_ + "."
                : print(object) + (member->isArrow() ? "->" : ".")) +
           member->getMemberDecl()->getNameAsString();
  }
  if (isa<ParenExpr>(core))
    return "(" + operands(core) + ")";
  if (const auto *unary = dyn_cast<UnaryOperator>(core)) {
    const std::string sign = UnaryOperator::getOpcodeStr(unary->getOpcode()).str();
    return unary->isPostfix() ? operands(core) + sign : sign + " " + operands(core);
  }
  if (const auto *binary = dyn_cast<BinaryOperator>(core))
    return operands(core, " " + binary->getOpcodeStr().str() + " ");
  if (const auto *call = dyn_cast<CallExpr>(core);
      call && !isa<CXXOperatorCallExpr, UserDefinedLiteral>(call)) {
    const unsigned callee = context_.syntax.operandsOf(core).size() -
                            (call->getNumArgs() - defaultArgumentsOf(core).size());
    return print(operandAt(call->getCallee()).core) + "(" + operands(core, ", ", callee) + ")";
  }
  return construction(core);
}

std::string Respeller::construction(const Expr *core) {
  if ((!isBareList(core) &&
       !isa<CXXTemporaryObjectExpr, CXXScalarValueInitExpr, ExplicitCastExpr>(core)) ||
      !core->isPRValue() || writtenRange(core).isInvalid())
    return need(std::nullopt);
  std::string type = need(speller_.spell(core->getType().getUnqualifiedType()));
  if (type.find_first_of(" *[") != std::string::npos)
    type = context_.runtime("type<") + type + ">";
  const bool braced = context_.source.kind(context_.rangeOf(core).end - 1) == tok::r_brace;
  return type + (braced ? "{" + operands(core) + "}" : "(" + operands(core) + ")");
}

std::string Respeller::operands(const Expr *core, const std::string &separator, unsigned skip) {
  const CXXRecordDecl *result = core->getType()->getAsCXXRecordDecl();
  const Operands all = context_.syntax.operandsOf(core);
  std::vector<std::string> printed;
  for (const Operand &operand : llvm::drop_begin(all, skip)) {
    // An inner temporary gets no slot. That shows through a destructor, or a reference that is
    // kept.
    if (planFor(operand, context_.ast, false, false).any(&Stage::temporary))
      complete_ &=
          core->isPRValue() &&
          (result ? result->isInStdNamespace() : !core->getType()->isPointerType()) &&
          isMoveUnobservable(operand.outer()->getType().getUnqualifiedType(), context_.ast);
    printed.push_back(print(operand.core));
  }
  return llvm::join(printed, separator);
}

} // namespace decoro
