//===- Respeller.cpp - Writing an expression out where it was not written -===//

#include "lower/Respeller.h"

#include "lower/Locations.h"
#include "lower/Moves.h"
#include "lower/Plan.h"
#include "lower/Sinks.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {
namespace {

/// An empty object with no destructor to speak of, such as an allocator, cannot dangle to any
/// effect.
bool isInert(QualType type, const Context &context) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->isEmpty() &&
         context.judge.accepts([type](Evidence &read) { return isPlainValue(type, read); });
}

/// Whether a call that nobody wrote may destroy its by-value arguments when it returns.
bool missesNoArgument(const Expr *call, const Context &context) {
  return llvm::all_of(invocationsOf(call), [&](const Invocation &invocation) {
    return llvm::all_of(invocation.byAddress(), [&](unsigned position) {
      return context.judge.accepts(
          [&](Evidence &read) { return diesUnseen(invocation, position, read); });
    });
  });
}

bool isConstantValue(const Stmt *statement, const ASTContext &ast) {
  const auto *expr = dyn_cast<Expr>(statement);
  return expr && expr->isPRValue() && !expr->isValueDependent() && expr->isCXX11ConstantExpr(ast);
}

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

bool hasTemporary(const Stmt *statement, const Context &context) {
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement))
    return hasTemporary(argument->getExpr(), context);
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(statement);
      temporary && !isInert(temporary->getType(), context))
    return true;
  if (const auto *expr = dyn_cast<Expr>(statement); expr && !missesNoArgument(expr, context))
    return true;
  return !isa<LambdaExpr>(statement) && llvm::any_of(statement->children(), [&](const Stmt *child) {
    return child && hasTemporary(child, context);
  }) && !isConstantValue(statement, context.ast);
}

const Expr *callIn(const Expr *core) {
  const auto *cast = dyn_cast<CXXFunctionalCastExpr>(core);
  return cast ? cast->getSubExpr()->IgnoreImplicit() : core;
}

Operands defaultsToWrite(const Expr *core, Defaults wanted, const Context &context) {
  auto defaults = defaultArgumentsOf(callIn(core));
  while (!defaults.empty() && wanted != Defaults::All &&
         askedBy(defaults.back()) == Asked::Nothing &&
         !(wanted == Defaults::Temporaries && hasTemporary(defaults.back(), context)))
    defaults.pop_back();
  return llvm::map_to_vector<2>(
      defaults, [](const CXXDefaultArgExpr *argument) { return operandAt(argument->getExpr()); });
}

std::string Respeller::need(const std::optional<std::string> &text) {
  complete_ &= text.has_value();
  return text.value_or("");
}

std::string Respeller::print(const Expr *core) {
  const llvm::SaveAndRestore constant(inConstant_,
                                      inConstant_ || isConstantValue(core, context_.ast));
  complete_ &= !keeper_ || missesNoArgument(core, context_);
  return compose(core);
}

std::string Respeller::compose(const Expr *core) {
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral, CXXBoolLiteralExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr>(core)) {
    std::string text;
    llvm::raw_string_ostream out(text);
    core->printPretty(out, nullptr, context_.ast.getPrintingPolicy());
    return text;
  }
  if (const auto *lambda = dyn_cast<LambdaExpr>(core))
    return closedLambda(*lambda);
  if (const auto *where = dyn_cast<SourceLocExpr>(core))
    return spellLocation(*where, at_, context_);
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
    const std::string inner = operands(core).front();
    return unary->isPostfix() ? inner + sign : sign + " " + inner;
  }
  if (const auto *binary = dyn_cast<BinaryOperator>(core))
    return llvm::join(operands(core), " " + binary->getOpcodeStr().str() + " ");
  if (isa<ConditionalOperator>(core)) {
    const std::vector<std::string> parts = operands(core);
    return parts[0] + " ? " + parts[1] + " : " + parts[2];
  }
  if (const auto *written = dyn_cast<CallExpr>(core))
    return call(*written);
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

std::string Respeller::name(const DeclRefExpr &written) {
  std::vector<std::string> list;
  for (const TemplateArgumentLoc &each : written.template_arguments())
    if (const TemplateArgument &argument = each.getArgument();
        argument.getKind() == TemplateArgument::Expression)
      list.push_back("(" + print(operandAt(argument.getAsExpr()).core) + ")");
    else
      list.push_back(need(argument.getKind() == TemplateArgument::Type
                              ? speller_.spell(argument.getAsType())
                              : std::nullopt));
  const std::string qualified = need(speller_.spell(*written.getDecl()));
  return written.hasExplicitTemplateArgs() ? qualified + "<" + llvm::join(list, ", ") + ">"
                                           : qualified;
}

std::string Respeller::call(const CallExpr &written) {
  if (const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(&written))
    return operatorCall(*overloaded);
  if (const auto *literal = dyn_cast<UserDefinedLiteral>(&written)) {
    const auto *space = dyn_cast<NamespaceDecl>(literal->getDirectCallee()->getDeclContext());
    while (space && space->isAnonymousNamespace())
      space = dyn_cast<NamespaceDecl>(space->getDeclContext());
    const TokenRange tokens = context_.rangeOf(literal);
    return "[]() -> decltype(auto) { using " + (space ? need(speller_.spell(*space)) : "") +
           "::operator\"\"" + literal->getUDSuffix()->getName().str() + "; return " +
           context_.text(tokens) + "; }()";
  }
  const unsigned callee = context_.syntax.operandsOf(&written).size() -
                          (written.getNumArgs() - defaultArgumentsOf(&written).size());
  const std::string function = print(operandAt(written.getCallee()).core);
  return function + "(" + llvm::join(operands(&written, callee), ", ") + ")";
}

std::string Respeller::operatorCall(const CXXOperatorCallExpr &written) {
  complete_ &= isFoundAnywhere(written);
  const std::string sign = getOperatorSpelling(written.getOperator());
  const std::vector<std::string> parts = operands(&written);
  if (sign == "()" || sign == "[]")
    return parts[0] + sign[0] + llvm::join(llvm::drop_begin(parts), ", ") + sign[1];
  if (written.isInfixBinaryOp())
    return llvm::join(parts, " " + sign + " ");
  return written.getNumArgs() == 2 ? parts[0] + sign : sign + " " + parts[0];
}

std::string Respeller::construction(const Expr *core) {
  if ((!isBareList(core) &&
       !isa<CXXTemporaryObjectExpr, CXXScalarValueInitExpr, ExplicitCastExpr>(core)) ||
      !core->isPRValue() || writtenRange(core).isInvalid())
    return need(std::nullopt);
  std::string type = need(speller_.spell(core->getType().getUnqualifiedType()));
  if (type.find_first_of(" *[") != std::string::npos)
    type = context_.runtime("type<") + type + ">";
  const std::string list = llvm::join(operands(core), ", ");
  if (const auto *array = backingArrayOf(core); array && keeper_ && !inConstant_)
    return type + "(" + context_.runtime("list_of(") + keep(operandAt(array), "{" + list + "}") +
           "))";
  const bool braced = context_.source.kind(context_.rangeOf(core).end - 1) == tok::r_brace;
  return type + (braced ? "{" + list + "}" : "(" + list + ")");
}

/// The `.name = ` that an element of a list has, if any.
std::string Respeller::designatorOf(const Operand &element) const {
  const Source &source = context_.source;
  TokenIndex field = context_.rangeOf(element.core).begin - 1;
  if (source.kind(field) == tok::equal)
    --field;
  const bool isDesignated = source.kind(field) == tok::identifier &&
                            source.kind(field - 1) == tok::period &&
                            llvm::is_contained({tok::l_brace, tok::comma}, source.kind(field - 2));
  return isDesignated ? "." + source.spelling(field) + " = " : "";
}

std::vector<std::string> Respeller::operands(const Expr *core, unsigned skip) {
  Operands all = context_.syntax.operandsOf(core);
  const std::size_t written = all.size();
  all.append(defaultsToWrite(
      core, keeper_ && !inConstant_ ? Defaults::Temporaries : Defaults::Locations, context_));
  // The members that a list leaves out are not written, so they must not ask where they are.
  complete_ &= llvm::none_of(callIn(core)->children(), [](const Stmt *member) {
    return isa_and_present<CXXDefaultInitExpr>(member) && askedBy(member) != Asked::Nothing;
  });
  const bool isList = context_.source.kind(context_.rangeOf(core).end - 1) == tok::r_brace;
  const auto opcode = opcodeOf(core);
  const bool isConditional =
      isa<ConditionalOperator>(core) || (opcode && BinaryOperator::isLogicalOp(*opcode));
  const bool isOrdered =
      isList ||
      (opcode && (BinaryOperator::isShiftOp(*opcode) || BinaryOperator::isCommaOp(*opcode)));
  // What gets a slot is evaluated before the rest, and on every path.
  bool mayBeKept = true;
  std::vector<std::string> printed;
  for (std::size_t i = skip; i != all.size(); ++i) {
    const unsigned before = kept_;
    printed.push_back((isList && i < written ? designatorOf(all[i]) : "") + operand(all[i], core));
    complete_ &= mayBeKept || kept_ == before;
    const bool isDone = isa<MaterializeTemporaryExpr>(all[i].outer()) ||
                        !all[i].outer()->HasSideEffects(context_.ast);
    mayBeKept &= !isConditional && (!isOrdered || isDone);
  }
  return printed;
}

std::string Respeller::arguments(ArrayRef<Operand> all, bool inPlace) {
  return llvm::join(llvm::map_to_vector(all,
                                        [&](const Operand &each) {
                                          const Expr &outer = *each.outer();
                                          return inPlace && outer.isPRValue() &&
                                                         isPassedByAddress(outer.getType())
                                                     ? keep(each, print(each.core))
                                                     : operand(each, nullptr);
                                        }),
                    ", ");
}

/// Writes out a conversion whose constructor asks where it is called.
std::string Respeller::converted(const Operand &inner, std::string text) {
  for (const Expr *wrapper : inner.wrappers)
    if (const Operands more = defaultsToWrite(wrapper, Defaults::Locations, context_);
        !more.empty())
      text = need(speller_.spell(wrapper->getType().getUnqualifiedType())) + "(" + text + ", " +
             arguments(more) + ")";
  return text;
}

std::string Respeller::operand(const Operand &inner, const Expr *parent) {
  std::string text = print(inner.core);
  const bool hasTemporaries =
      !inConstant_ && planFor(inner, context_.ast, false, false).any(&Stage::temporary);
  if (hasTemporaries && keeper_)
    return keep(inner, text);
  // It gets no slot. That shows through a destructor, or a reference that is kept.
  const QualType given = inner.outer()->getType();
  if (hasTemporaries && parent && askedBy(inner.outer()) == Asked::Nothing) {
    const CXXRecordDecl *result = parent->getType()->getAsCXXRecordDecl();
    complete_ &=
        parent->isPRValue() &&
        (result ? isContainer(parent->getType()) : !parent->getType()->isPointerType()) &&
        context_.judge.accepts([given](Evidence &read) { return isPlainValue(given, read); });
  }
  return converted(inner, std::move(text));
}

std::string Respeller::keep(const Operand &temporary, const std::string &text) {
  ++kept_;
  return keeper_(temporary, text);
}

} // namespace decoro
