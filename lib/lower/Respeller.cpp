//===- Respeller.cpp - Writing an expression out where it was not written -===//

#include "lower/Respeller.h"

#include "lower/Moves.h"
#include "lower/Plan.h"

#include "llvm/Support/SaveAndRestore.h"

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
  if (const auto *literal = dyn_cast<UserDefinedLiteral>(core))
    return userLiteral(*literal);
  if (const auto *lambda = dyn_cast<LambdaExpr>(core))
    return closedLambda(*lambda);
  // These speak of the call either way. GCC has no built-in for the column.
  if (const auto *where = dyn_cast<SourceLocExpr>(core))
    return where->getIdentKind() == SourceLocIdentKind::Column
               ? "0U"
               : where->getBuiltinStr().str() + "()";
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
                : operand(operandAt(member->getBase()), core) + (member->isArrow() ? "->" : ".")) +
           member->getMemberDecl()->getNameAsString();
  }
  if (isa<ParenExpr>(core))
    return "(" + operands(core) + ")";
  if (const auto *unary = dyn_cast<UnaryOperator>(core)) {
    const std::string sign = UnaryOperator::getOpcodeStr(unary->getOpcode()).str();
    return unary->isPostfix() ? operands(core) + sign : sign + " " + operands(core);
  }
  if (const auto opcode = opcodeOf(core)) {
    // An operand that may be skipped cannot be evaluated ahead.
    const llvm::SaveAndRestore inPlace(printed_,
                                       BinaryOperator::isLogicalOp(*opcode) ? nullptr : printed_);
    return operands(core, " " + BinaryOperator::getOpcodeStr(*opcode).str() + " ");
  }
  if (const auto *call = dyn_cast<CallExpr>(core);
      call && !isa<CXXOperatorCallExpr, UserDefinedLiteral>(call)) {
    const unsigned callee = context_.syntax.operandsOf(core).size() -
                            (call->getNumArgs() - defaultArgumentsOf(core).size());
    return print(operandAt(call->getCallee()).core) + "(" + operands(core, ", ", callee) + ")";
  }
  return construction(core);
}

/// A lambda means the same everywhere if it names nothing but its own parameters.
std::string Respeller::closedLambda(const LambdaExpr &lambda) {
  const TokenRange range = context_.rangeOf(&lambda);
  for (TokenIndex token = range.begin; token != range.end; ++token)
    complete_ &=
        context_.source.kind(token) != tok::kw_this &&
        context_.source.kind(token) != tok::kw_static &&
        (context_.source.kind(token) != tok::identifier ||
         llvm::any_of(lambda.getCallOperator()->parameters(), [&](const ParmVarDecl *each) {
           return each->getName() == context_.source.name(token);
         }));
  complete_ &= lambda.capture_size() == 0 && !isa<CoroutineBodyStmt>(lambda.getBody());
  return context_.source.text(range);
}

std::string Respeller::userLiteral(const UserDefinedLiteral &literal) {
  const std::string token = context_.source.spelling(context_.rangeOf(&literal).begin);
  const auto *home = dyn_cast<NamespaceDecl>(literal.getDirectCallee()->getDeclContext());
  if (!home)
    return token;
  const std::string space = home->isStdNamespace() || home->isInStdNamespace()
                                ? context_.standard("literals")
                                : need(speller_.spell(*home));
  return "[] { using namespace " + space + "; return " + token + "; }()";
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

std::string Respeller::operand(const Operand &inner, const Expr *parent) {
  std::string text = print(inner.core);
  if (!planFor(inner, context_.ast, false, false).any(&Stage::temporary))
    return text;
  if (printed_) {
    printed_->push_back({inner, std::move(text)});
    return markOf(printed_->size() - 1);
  }
  // Its early end would show through a destructor, or a reference that is kept.
  const CXXRecordDecl *result = parent->getType()->getAsCXXRecordDecl();
  const CXXRecordDecl *given = inner.outer()->getType()->getAsCXXRecordDecl();
  complete_ &= (given && given->isInStdNamespace() && given->getName() == "source_location") ||
               (parent->isPRValue() &&
                (result ? result->isInStdNamespace() : !parent->getType()->isPointerType()) &&
                isMoveUnobservable(inner.outer()->getType().getUnqualifiedType(), context_.ast));
  return text;
}

std::string Respeller::operands(const Expr *core, const std::string &separator, unsigned skip) {
  const Operands all = context_.syntax.operandsOf(core);
  std::vector<std::string> printed;
  for (const Operand &inner : llvm::drop_begin(all, skip))
    printed.push_back(operand(inner, core));
  return llvm::join(printed, separator);
}

} // namespace decoro
