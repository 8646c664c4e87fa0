//===- Expressions.cpp - Writing an expression out where it was not written ===//

#include "spell/Expressions.h"

#include "analysis/Moves.h"
#include "analysis/Plan.h"
#include "analysis/Sinks.h"
#include "spell/Locations.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {
namespace {

/// Whether the operator is found by the types of its operands, wherever it is written.
bool isFoundAnywhere(const CXXOperatorCallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  return callee && llvm::any_of(call.arguments(), [callee](const Expr *argument) {
           const TagDecl *type = operandAt(argument).core->getType()->getAsTagDecl();
           return isa<CXXMethodDecl>(callee)
                      ? callee->getAccess() == AS_public
                      : type && callee->getEnclosingNamespaceContext()->InEnclosingNamespaceSetOf(
                                    type->getEnclosingNamespaceContext());
         });
}

} // namespace

Code ExpressionSpeller::need(const std::optional<Code> &text) {
  complete_ &= text.has_value();
  return text.value_or("");
}

Code ExpressionSpeller::print(const Expr *core) {
  const llvm::SaveAndRestore constant(inConstant_, inConstant_ || isConstantValue(core, site_.ast));
  complete_ &= !keeper_ || missesNoArgument(core, site_);
  return compose(core);
}

Code ExpressionSpeller::compose(const Expr *core) {
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral, CXXBoolLiteralExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr>(core)) {
    std::string text;
    llvm::raw_string_ostream out(text);
    core->printPretty(out, nullptr, site_.ast.getPrintingPolicy());
    return text;
  }
  if (const auto *lambda = dyn_cast<LambdaExpr>(core))
    return closedLambda(*lambda);
  if (const auto *where = dyn_cast<SourceLocExpr>(core))
    return spellLocation(*where, at_, site_);
  if (isa<ImplicitValueInitExpr>(core))
    return "{}";
  if (const auto *written = dyn_cast<DeclRefExpr>(core))
    return name(*written);
  if (const auto *substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(core))
    return print(operandAt(substituted->getReplacement()).core);
  if (isa<CXXThisExpr>(core) && !self_.empty())
    return "__builtin_addressof(" + self_ + ")";
  if (const auto *member = dyn_cast<MemberExpr>(core);
      member && member->getMemberDecl()->getAccess() == AS_public &&
      !member->hasExplicitTemplateArgs()) {
    const Operand object = operandAt(member->getBase());
    return (isa<CXXThisExpr>(object.core) && !self_.empty()
                ? self_ + "."
                : operand(object, core) + (member->isArrow() ? "->" : ".")) +
           member->getMemberDecl()->getNameAsString();
  }
  if (isa<ParenExpr>(core))
    return "(" + operands(core).front() + ")";
  if (const auto *unary = dyn_cast<UnaryOperator>(core)) {
    const std::string sign = UnaryOperator::getOpcodeStr(unary->getOpcode()).str();
    const Code inner = operands(core).front();
    return unary->isPostfix() ? inner + sign : sign + " " + inner;
  }
  if (const auto *binary = dyn_cast<BinaryOperator>(core))
    return joined(operands(core), " " + binary->getOpcodeStr().str() + " ");
  if (isa<ConditionalOperator>(core)) {
    const std::vector<Code> printed = operands(core);
    return printed[0] + " ? " + printed[1] + " : " + printed[2];
  }
  if (const auto *written = dyn_cast<CallExpr>(core))
    return call(*written);
  return construction(core);
}

/// A lambda means the same everywhere if it names nothing but its own parameters.
Code ExpressionSpeller::closedLambda(const LambdaExpr &lambda) {
  const TokenRange range = site_.rangeOf(&lambda);
  for (TokenIndex token = range.begin; token != range.end; ++token)
    complete_ &=
        site_.source.kind(token) != tok::kw_this && site_.source.kind(token) != tok::kw_static &&
        (site_.source.kind(token) != tok::identifier ||
         llvm::any_of(lambda.getCallOperator()->parameters(), [&](const ParmVarDecl *each) {
           return each->getName() == site_.source.name(token);
         }));
  complete_ &= lambda.capture_size() == 0 && !isa<CoroutineBodyStmt>(lambda.getBody());
  return site_.source.text(range);
}

Code ExpressionSpeller::name(const DeclRefExpr &written) {
  std::vector<Code> list;
  for (const TemplateArgumentLoc &each : written.template_arguments())
    if (const TemplateArgument &argument = each.getArgument();
        argument.getKind() == TemplateArgument::Expression)
      list.push_back("(" + print(operandAt(argument.getAsExpr()).core) + ")");
    else
      list.push_back(need(argument.getKind() == TemplateArgument::Type
                              ? speller_.spell(argument.getAsType())
                              : std::nullopt));
  const Code qualified = need(speller_.spell(*written.getDecl()));
  return written.hasExplicitTemplateArgs() ? qualified + "<" + joined(list, ", ") + ">" : qualified;
}

Code ExpressionSpeller::call(const CallExpr &written) {
  if (const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(&written))
    return operatorCall(*overloaded);
  if (const auto *literal = dyn_cast<UserDefinedLiteral>(&written)) {
    const auto *space = dyn_cast<NamespaceDecl>(literal->getDirectCallee()->getDeclContext());
    while (space && space->isAnonymousNamespace())
      space = dyn_cast<NamespaceDecl>(space->getDeclContext());
    const TokenRange tokens = site_.rangeOf(literal);
    return "[]() -> decltype(auto) { using " + (space ? need(speller_.spell(*space)) : "") +
           "::operator\"\"" + literal->getUDSuffix()->getName().str() + "; return " +
           site_.source.text(tokens) + "; }()";
  }
  const unsigned callee = site_.syntax.operandsOf(&written).size() -
                          (written.getNumArgs() - defaultArgumentsOf(&written).size());
  const Code function = print(operandAt(written.getCallee()).core);
  return function + "(" + joined(operands(&written, callee), ", ") + ")";
}

Code ExpressionSpeller::operatorCall(const CXXOperatorCallExpr &written) {
  complete_ &= isFoundAnywhere(written);
  const std::string sign = getOperatorSpelling(written.getOperator());
  const std::vector<Code> printed = operands(&written);
  if (sign == "()" || sign == "[]")
    return printed[0] + sign.substr(0, 1) + joined(llvm::drop_begin(printed), ", ") +
           sign.substr(1);
  if (written.isInfixBinaryOp())
    return joined(printed, " " + sign + " ");
  return written.getNumArgs() == 2 ? printed[0] + sign : sign + " " + printed[0];
}

Code ExpressionSpeller::construction(const Expr *core) {
  if ((!isBareList(core) &&
       !isa<CXXTemporaryObjectExpr, CXXScalarValueInitExpr, ExplicitCastExpr>(core)) ||
      !core->isPRValue() || writtenRange(core).isInvalid())
    return need(std::nullopt);
  Code type = need(speller_.spell(core->getType().getUnqualifiedType()));
  if (!type.empty() && !isOneWord(type))
    type = Helper::TypeAlias + "<" + type + ">";
  const Code list = joined(operands(core), ", ");
  if (const auto *array = backingArrayOf(core); array && keeper_ && !inConstant_)
    return type + "(" + Helper::ListOf + "(" +
           keep(operandAt(array), "{" + list + "}", /*bare=*/true) + "))";
  const bool braced = site_.source.kind(site_.rangeOf(core).end - 1) == tok::r_brace;
  return type + (braced ? "{" + list + "}" : "(" + list + ")");
}

/// The `.name = ` that an element of a list has, if any.
std::string ExpressionSpeller::designatorOf(const Operand &element) const {
  const Source &source = site_.source;
  TokenIndex field = site_.rangeOf(element.core).begin - 1;
  if (source.kind(field) == tok::equal)
    --field;
  const bool isDesignated = source.kind(field) == tok::identifier &&
                            source.kind(field - 1) == tok::period &&
                            llvm::is_contained({tok::l_brace, tok::comma}, source.kind(field - 2));
  return isDesignated ? "." + source.spelling(field) + " = " : "";
}

std::vector<Code> ExpressionSpeller::operands(const Expr *core, unsigned skip) {
  Operands all = site_.syntax.operandsOf(core);
  const std::size_t written = all.size();
  all.append(defaultsToWrite(
      core, keeper_ && !inConstant_ ? Defaults::Temporaries : Defaults::Locations, site_));
  // The members that a list leaves out are not written, so they must not ask where they are.
  complete_ &= llvm::none_of(callIn(core)->children(), [](const Stmt *member) {
    return isa_and_present<CXXDefaultInitExpr>(member) && askedBy(member) != Asked::Nothing;
  });
  const bool isList = site_.source.kind(site_.rangeOf(core).end - 1) == tok::r_brace;
  const auto opcode = opcodeOf(core);
  const bool isConditional =
      isa<ConditionalOperator>(core) || (opcode && BinaryOperator::isLogicalOp(*opcode));
  const bool isOrdered =
      isList ||
      (opcode && (BinaryOperator::isShiftOp(*opcode) || BinaryOperator::isCommaOp(*opcode)));
  // What gets a slot is evaluated before the rest, and on every path.
  bool mayBeKept = true;
  std::vector<Code> printed;
  for (std::size_t i = skip; i != all.size(); ++i) {
    const unsigned before = kept_;
    printed.push_back((isList && i < written ? designatorOf(all[i]) : "") + operand(all[i], core));
    complete_ &= mayBeKept || kept_ == before;
    const bool isDone =
        isa<MaterializeTemporaryExpr>(all[i].outer()) || !all[i].outer()->HasSideEffects(site_.ast);
    mayBeKept &= !isConditional && (!isOrdered || isDone);
  }
  return printed;
}

Code ExpressionSpeller::arguments(ArrayRef<Operand> all, bool inPlace) {
  return joined(llvm::map_to_vector(all,
                                    [&](const Operand &each) {
                                      const Expr &outer = *each.outer();
                                      return inPlace && outer.isPRValue() &&
                                                     isPassedByAddress(outer.getType())
                                                 ? keep(each, print(each.core),
                                                        isa<ImplicitValueInitExpr>(each.core))
                                                 : operand(each, nullptr);
                                    }),
                ", ");
}

/// Writes out a conversion whose constructor asks where it is called.
Code ExpressionSpeller::converted(const Operand &inner, Code text) {
  for (const Expr *wrapper : inner.wrappers)
    if (const Operands more = defaultsToWrite(wrapper, Defaults::Locations, site_); !more.empty())
      text = need(speller_.spell(wrapper->getType().getUnqualifiedType())) + "(" + text + ", " +
             arguments(more) + ")";
  return text;
}

Code ExpressionSpeller::operand(const Operand &inner, const Expr *parent) {
  Code text = print(inner.core);
  const bool hasTemporaries =
      !inConstant_ && planFor(inner, site_.ast).any(&Intermediate::temporary);
  if (hasTemporaries && keeper_)
    return keep(inner, text, isa<ImplicitValueInitExpr>(inner.core));
  // It gets no slot. That shows through a destructor, or a reference that is kept.
  const QualType given = inner.outer()->getType();
  if (hasTemporaries && parent && askedBy(inner.outer()) == Asked::Nothing) {
    const CXXRecordDecl *result = parent->getType()->getAsCXXRecordDecl();
    complete_ &= parent->isPRValue() &&
                 (result ? isContainer(parent->getType()) : !parent->getType()->isPointerType()) &&
                 site_.judge.accepts([given](Evidence &read) { return isPlainValue(given, read); });
  }
  return converted(inner, std::move(text));
}

Code ExpressionSpeller::keep(const Operand &temporary, const Code &text, bool bare) {
  ++kept_;
  return keeper_(temporary, text, bare);
}

} // namespace decoro
