//===- Escapes.cpp - Which variables may be reached without their name ----===//
//
// Each glvalue or pointer has *roots*: the variables that it may point into. They are passed up the
// expression until something consumes them, and whatever has no rule here keeps them.
//
// A call is judged by the callee's body, in which the one parameter is followed in the same way,
// provided that the body cannot change behind the output's back.
//
//===----------------------------------------------------------------------===//

#include "analysis/Escapes.h"

#include "analysis/Certainty.h"
#include "analysis/Syntax.h"
#include "compat/Ast.h"
#include "compat/Containers.h"
#include "find/Coroutines.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {
namespace {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// What may become of an object, besides being read.
enum class Fate : std::uint8_t {
  Read = 0,
  Written = 1,
  PointedTo = 2,
  Returned = 4,
  Kept = 8,
  LLVM_MARK_AS_BITMASK_ENUM(Kept)
};

bool has(Fate fate, Fate part) { return (fate & part) == part; }

/// A call that is nested deeper than this is taken to keep its arguments.
constexpr unsigned callLimit = 16;

/// Null stands for `*this`.
using Root = const ValueDecl *;
using Roots = SmallVector<Root, 1>;

/// Whether a call of the printf family may show an address, by its format.
bool mayPrintAddress(const CallExpr &call, unsigned format) {
  const auto *literal = dyn_cast<StringLiteral>(call.getArg(format)->IgnoreParenImpCasts());
  if (!literal)
    return true;
  for (StringRef rest = literal->getBytes(); rest.contains('%');) {
    rest = rest.split('%').second.ltrim("0123456789$*.-+# ");
    if (rest.starts_with("p"))
      return true;
  }
  return false;
}

/// For the functions that have no body to look at.
std::optional<Fate> fateInBuiltIn(const CallExpr &call, unsigned argument) {
  const Fate result = argument == 0 && (call.isGLValue() || call.getType()->isPointerType())
                          ? Fate::Returned
                          : Fate::Read;
  switch (call.getBuiltinCallee()) {
  case Builtin::BImove:
  case Builtin::BIforward:
  case Builtin::BIas_const:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
  case Builtin::BImemcmp:
  case Builtin::BIstrlen:
  case Builtin::BIstrcmp:
  case Builtin::BIstrncmp:
  case Builtin::BIfwrite:
    return result;
  case Builtin::BImemset:
  case Builtin::BImemcpy:
  case Builtin::BImemmove:
  case Builtin::BI__builtin_memset:
  case Builtin::BI__builtin_memcpy:
  case Builtin::BIstrcpy:
  case Builtin::BIstrncpy:
  case Builtin::BIstrcat:
  case Builtin::BIsscanf:
  case Builtin::BIfread:
    return result | Fate::Written;
  case Builtin::BIprintf:
  case Builtin::BIfprintf:
  case Builtin::BIsprintf:
  case Builtin::BIsnprintf:
    return mayPrintAddress(call, call.getDirectCallee()->getNumParams() - 1) ? Fate::Kept
                                                                             : Fate::Written;
  default:
    return std::nullopt;
  }
}

/// Whether a shared library's call of it may reach another library's function of that name.
bool isInterposable(const FunctionDecl &definition) {
  const LangOptions &language = definition.getASTContext().getLangOpts();
  return language.PICLevel != 0 && !language.PIE &&
         definition.getVisibility() == DefaultVisibility &&
         definition.getASTContext().GetGVALinkageForFunction(&definition) == GVA_StrongExternal;
}

/// The definition that a call runs, if that is certain and the call is over when it returns.
const FunctionDecl *definitionOf(const FunctionDecl &callee) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&callee);
      constructor && constructor->isInheritingConstructor())
    return definitionOf(*constructor->getInheritedConstructor().getConstructor());
  const FunctionDecl *definition = nullptr;
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  const Stmt *body = callee.getBody(definition);
  if (!body || isa<CoroutineBodyStmt>(body) || definition->isDependentContext() ||
      definition->getMostRecentDecl()->isWeak() || definition->isMultiVersion() ||
      definition->hasAttr<NakedAttr>() || definition->hasAttr<GNUInlineAttr>() ||
      isInterposable(*definition) ||
      (method && (method->isVirtual() || method->isLambdaStaticInvoker())))
    return nullptr;
  return definition;
}

/// Answers questions about other functions, each once.
class Callees {
public:
  explicit Callees(const Certainty &certainty) : certainty_(certainty) {}

  /// What becomes of the object that a parameter refers to, or with no index of `*this`.
  Fate fateIn(const FunctionDecl &callee, std::optional<unsigned> index);
  /// Whether a constructor or a default member initialiser may keep the address of such an object.
  bool keepsItself(QualType type);

private:
  bool keepsItself(const CXXRecordDecl &record);

  const Certainty &certainty_;
  llvm::DenseMap<std::pair<const FunctionDecl *, Root>, Fate> fates_;
  llvm::DenseMap<const CXXRecordDecl *, bool> records_;
  unsigned depth_ = 0;
};

class Scanner {
public:
  /// Follows only `known`, or else every local variable.
  explicit Scanner(Callees &callees, std::optional<Root> known = std::nullopt)
      : callees_(callees), subject_(known) {}

  llvm::SmallDenseMap<Root, Fate> fates;

  /// Anything may become of the result.
  void scan(const Stmt *statement) { mark(rootsOf(statement), Fate::Kept); }

  void declare(const VarDecl &variable) {
    if (isWorthFollowing(&variable) && callees_.keepsItself(variable.getType()))
      mark({&variable}, Fate::Kept);
  }

private:
  Roots mark(Roots roots, Fate fate) {
    for (const Root root : roots)
      fates[root] |= fate;
    return roots;
  }

  /// Anything else lives to the end of its scope, whatever a callee does with it.
  bool isWorthFollowing(Root root) const {
    return subject_ || (root && root->getType().isTriviallyCopyableType(root->getASTContext()));
  }

  /// Whether it names the subject, and that is a pointer: the object to follow is its target.
  bool isPointerSubject(const Expr *expr) const {
    const auto *name = dyn_cast<DeclRefExpr>(expr->IgnoreParens());
    return name && name->getDecl() == subject_ && name->getDecl()->getType()->isPointerType();
  }

  Roots rootsOf(const Stmt *statement) {
    if (!statement || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement))
      return {};
    if (const auto *name = dyn_cast<DeclRefExpr>(statement)) {
      const auto *variable = dyn_cast<VarDecl>(name->getDecl());
      if (const auto range = ranges_.find(variable); range != ranges_.end())
        return range->second;
      if (!variable || (subject_ ? variable != subject_ : !variable->hasLocalStorage()))
        return {};
      return mark({variable}, isPointerSubject(name) ? Fate::Kept : Fate::Read);
    }
    if (isa<CXXThisExpr>(statement))
      return subject_ == Root() ? Roots{nullptr} : Roots();
    if (const auto *expr = dyn_cast<Expr>(statement); expr && !expr->isTypeDependent())
      if (auto roots = rootsByRule(*expr))
        return std::move(*roots);
    scanParts(*statement);
    return {};
  }

  void scanParts(const Stmt &statement) {
    if (const auto *lambda = dyn_cast<LambdaExpr>(&statement)) {
      // The body can change a copy only, but that has to be a copy of a variable.
      for (const Expr *capture : lambda->capture_inits())
        if (const auto *copy = dyn_cast_if_present<CXXConstructExpr>(capture);
            copy && copy->getNumArgs() == 1 && copy->getConstructor()->isTrivial())
          mark(rootsOf(copy->getArg(0)), Fate::Written);
        else
          scan(capture);
      // In a template, the implicit captures are not known yet.
      if (lambda->getCaptureDefault() != LCD_None &&
          lambda->getLambdaClass()->getDeclContext()->isDependentContext())
        keepAllIn(lambda->getBody());
    } else if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(&statement)) {
      scan(suspension->getCommonExpr());
    } else if (const auto *result = dyn_cast<CoreturnStmt>(&statement)) {
      scan(result->getPromiseCall());
      if (!result->getPromiseCall() || !result->getOperand() ||
          result->getOperand()->getType()->isVoidType())
        scan(result->getOperand());
    } else if (const auto *returned = dyn_cast<ReturnStmt>(&statement)) {
      mark(rootsOf(returned->getRetValue()), Fate::Returned);
    } else if (const auto *opaque = dyn_cast<OpaqueValueExpr>(&statement)) {
      scan(opaque->getSourceExpr());
    } else if (const auto *fallback = dyn_cast<CXXDefaultInitExpr>(&statement)) {
      scan(fallback->getExpr());
    } else if (const auto *block = dyn_cast<StmtExpr>(&statement)) {
      for (const Stmt *child : block->getSubStmt()->body())
        scan(child);
    } else if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement);
               loop && copiesFromArray(*loop)) {
      rootsOf(loop->getInit());
      rootsOf(loop->getRangeInit());
      rootsOf(loop->getLoopVarStmt());
      rootsOf(loop->getBody());
    } else if (loop && loop->getBeginStmt() && loop->getCoawaitLoc().isInvalid()) {
      // The reference to the range is used only to make the iterators.
      const Roots range = mark(rootsOf(loop->getRangeInit()), Fate::PointedTo);
      ranges_[cast<VarDecl>(loop->getRangeStmt()->getSingleDecl())] = range;
      for (const Stmt *child : loop->children())
        if (child != loop->getRangeStmt())
          rootsOf(child);
    } else {
      if (const auto *declaration = dyn_cast<DeclStmt>(&statement); declaration && !subject_)
        for (const Decl *decl : declaration->decls())
          if (const auto *variable = dyn_cast<VarDecl>(decl))
            declare(*variable);
      const bool discards = isa<CompoundStmt, IfStmt, SwitchStmt, SwitchCase, ValueStmt, ForStmt,
                                CXXForRangeStmt, WhileStmt, DoStmt>(statement) &&
                            !isa<Expr>(statement);
      for (const Stmt *child : statement.children())
        mark(rootsOf(child), discards ? Fate::Read : Fate::Kept);
    }
  }

  void keepAllIn(const Stmt *statement) {
    if (isa_and_present<DeclRefExpr>(statement))
      scan(statement);
    else if (statement)
      for (const Stmt *child : statement->children())
        keepAllIn(child);
  }

  /// Whether the loop names an array, and takes a copy of each element. It has no iterators.
  static bool copiesFromArray(const CXXForRangeStmt &loop) {
    const VarDecl &element = *loop.getLoopVariable();
    if (!lengthOfRange(loop) || !isa<DeclRefExpr>(loop.getRangeInit()) || !element.getInit() ||
        loop.getRangeInit()->getType()->isDependentType() || element.getType()->isReferenceType())
      return false;
    const auto *copy = dyn_cast<CXXConstructExpr>(element.getInit());
    const Expr *read = copy && copy->getConstructor()->isTrivial() && copy->getNumArgs() == 1
                           ? copy->getArg(0)
                           : element.getInit();
    return isa<UnaryOperator>(read->IgnoreImpCasts()) &&
           !read->IgnoreImpCasts()->getType()->isArrayType();
  }

  std::optional<Roots> rootsByRule(const Expr &expr) {
    if (const auto *parentheses = dyn_cast<ParenExpr>(&expr))
      return rootsOf(parentheses->getSubExpr());
    if (const auto *full = dyn_cast<FullExpr>(&expr))
      return rootsOf(full->getSubExpr());
    if (const auto *cast = dyn_cast<CastExpr>(&expr))
      return rootsOfCast(*cast);
    if (const auto *member = dyn_cast<MemberExpr>(&expr);
        member && isa<FieldDecl>(member->getMemberDecl()))
      return rootsOf(member->getBase());
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr)) {
      scan(subscript->getIdx());
      return rootsOf(subscript->getBase());
    }
    if (const auto *choice = dyn_cast<ConditionalOperator>(&expr)) {
      scan(choice->getCond());
      Roots roots = rootsOf(choice->getTrueExpr());
      llvm::append_range(roots, rootsOf(choice->getFalseExpr()));
      return roots;
    }
    if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
      return rootsOfUnary(*unary);
    if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
      return rootsOfBinary(*binary);
    if (const auto *call = dyn_cast<CallExpr>(&expr); call && call->getDirectCallee())
      return rootsOfCall(*call);
    if (const auto *construct = dyn_cast<CXXConstructExpr>(&expr)) {
      for (const auto &[index, argument] : llvm::enumerate(construct->arguments()))
        pass(argument, *construct->getConstructor(), index);
      return Roots();
    }
    return std::nullopt;
  }

  std::optional<Roots> rootsOfCast(const CastExpr &cast) {
    const Expr *operand = cast.getSubExpr();
    switch (cast.getCastKind()) {
    case CK_LValueToRValue:
      if (isPointerSubject(operand))
        return Roots{*subject_};
      [[fallthrough]];
    case CK_ToVoid:
    case CK_PointerToBoolean:
      rootsOf(operand);
      return Roots();
    case CK_ArrayToPointerDecay:
      return mark(rootsOf(operand), Fate::PointedTo);
    case CK_NoOp:
    case CK_BitCast:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived:
      return rootsOf(operand);
    default:
      return std::nullopt;
    }
  }

  std::optional<Roots> rootsOfUnary(const UnaryOperator &unary) {
    if (unary.getOpcode() == UO_Deref)
      return rootsOf(unary.getSubExpr());
    if (unary.getOpcode() == UO_AddrOf)
      return mark(rootsOf(unary.getSubExpr()), Fate::PointedTo);
    if (!unary.isIncrementDecrementOp())
      return std::nullopt;
    const Roots changed = mark(rootsOf(unary.getSubExpr()), Fate::Written);
    return unary.isPrefix() ? changed : Roots();
  }

  std::optional<Roots> rootsOfBinary(const BinaryOperator &binary) {
    if (binary.isAssignmentOp()) {
      scan(binary.getRHS());
      return mark(rootsOf(binary.getLHS()), Fate::Written);
    }
    if (binary.isCommaOp()) {
      rootsOf(binary.getLHS());
      return rootsOf(binary.getRHS());
    }
    if (binary.isAdditiveOp() && binary.getLHS()->getType()->isPointerType()) {
      scan(binary.getRHS());
      return rootsOf(binary.getLHS());
    }
    return std::nullopt;
  }

  Roots rootsOfCall(const CallExpr &call) {
    const FunctionDecl &callee = *call.getDirectCallee();
    const auto *method = dyn_cast<CXXMethodDecl>(&callee);
    const auto *member = dyn_cast<CXXMemberCallExpr>(&call);
    ArrayRef<const Expr *> arguments(call.getArgs(), call.getNumArgs());
    Roots roots;
    if (member) {
      roots = pass(member->getImplicitObjectArgument(), callee, std::nullopt);
    } else if (isa<CXXOperatorCallExpr>(call) && method &&
               !method->isExplicitObjectMemberFunction()) {
      roots = pass(takeFirst(arguments), callee, std::nullopt);
    } else {
      scan(call.getCallee());
    }
    for (const auto &[index, argument] : llvm::enumerate(arguments)) {
      const std::optional<Fate> known = fateInBuiltIn(call, index);
      llvm::append_range(roots, known ? suffer(rootsOf(argument), *known | Fate::PointedTo)
                                      : pass(argument, callee, index));
    }
    return roots;
  }

  /// Returns the roots that the call's result gains from this argument.
  Roots pass(const Expr *argument, const FunctionDecl &callee, std::optional<unsigned> index) {
    const Roots roots = rootsOf(argument);
    if (callee.isTrivial())
      return suffer(roots, index ? Fate::PointedTo : Fate::Written | Fate::Returned);
    if (llvm::none_of(roots, [this](Root root) { return isWorthFollowing(root); }))
      return suffer(roots, Fate::Kept);
    return suffer(roots, callees_.fateIn(callee, index) | Fate::PointedTo);
  }

  Roots suffer(const Roots &roots, Fate fate) {
    mark(roots, fate & ~Fate::Returned);
    return has(fate, Fate::Returned) ? roots : Roots();
  }

  Callees &callees_;
  std::optional<Root> subject_;
  llvm::SmallDenseMap<const VarDecl *, Roots> ranges_;
};

Fate Callees::fateIn(const FunctionDecl &callee, std::optional<unsigned> index) {
  const FunctionDecl *definition = definitionOf(callee);
  if (!definition || !certainty_.ofBody(*definition) || depth_ == callLimit ||
      (index && *index >= definition->getNumParams()))
    return Fate::Kept;
  const Root known = index ? definition->getParamDecl(*index) : nullptr;
  // A lambda's body reaches its closure by the names of the captures.
  if (known ? !isPointerOrReference(known->getType()) : isLambdaCallOperator(definition))
    return Fate::Kept;
  // A recursive call finds the worst answer.
  if (const auto [found, isNew] = fates_.try_emplace({definition, known}, Fate::Kept); !isNew)
    return found->second;

  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  Scanner scanner(*this, known);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      scanner.scan(initializer->getInit());
  scanner.scan(definition->getBody());
  return fates_[{definition, known}] = scanner.fates.lookup(known);
}

bool Callees::keepsItself(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isLambda())
    return false;
  if (const auto [found, isNew] = records_.try_emplace(record, true); !isNew)
    return found->second;
  const bool keeps = keepsItself(*record->getDefinition());
  return records_[record] = keeps;
}

bool Callees::keepsItself(const CXXRecordDecl &record) {
  const auto constructorKeeps = [this](const FunctionDecl *function) {
    const bool neverRuns = function->isImplicitlyInstantiable() && !function->isUsed();
    return isa<CXXConstructorDecl>(function) && function->isUserProvided() && !neverRuns &&
           has(fateIn(*function, std::nullopt), Fate::Kept);
  };
  const auto memberKeeps = [&](const Decl *member) {
    if (const auto *field = dyn_cast<FieldDecl>(member)) {
      Scanner scanner(*this, Root());
      scanner.scan(field->getInClassInitializer());
      return has(scanner.fates.lookup(nullptr), Fate::Kept) || keepsItself(field->getType());
    }
    if (const auto *family = dyn_cast<FunctionTemplateDecl>(member))
      return llvm::any_of(family->specializations(), constructorKeeps);
    const auto *function = dyn_cast<FunctionDecl>(member);
    return function && constructorKeeps(function);
  };
  return llvm::any_of(record.decls(), memberKeeps) ||
         llvm::any_of(record.bases(),
                      [this](const auto &base) { return keepsItself(base.getType()); });
}

} // namespace

Escapes findEscapes(ArrayRef<const FunctionDecl *> coroutines, const Certainty &certainty) {
  Callees callees(certainty);
  Scanner scanner(callees);
  for (const FunctionDecl *coroutine : coroutines) {
    for (const ParmVarDecl *parameter : coroutine->parameters())
      scanner.declare(*parameter);
    scanner.scan(&writtenBody(*coroutine));
  }
  Escapes escapes;
  for (const auto &[variable, fate] : scanner.fates) {
    if (has(fate, Fate::Kept))
      escapes.escaped.insert(variable->getLocation());
    if (has(fate, Fate::PointedTo))
      escapes.pointedTo.insert(variable->getLocation());
    if (has(fate, Fate::Written))
      escapes.written.insert(variable->getLocation());
  }
  return escapes;
}

} // namespace decoro
