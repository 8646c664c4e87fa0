//===- Handles.cpp - What a class's own constructors and destructor do ----===//

#include "analysis/Handles.h"

#include "analysis/Syntax.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace decoro {
namespace {

/// The definition as it is written. Nothing may have needed its instantiation.
const FunctionDecl *definitionOf(const FunctionDecl &function, Evidence &read) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  const FunctionDecl *definition = (pattern ? *pattern : function).getDefinition();
  if (!definition || !definition->doesThisDeclarationHaveABody() || definition->isWeak())
    return nullptr;
  read.insert(definition);
  return definition;
}

const Expr *plain(const Expr *expr) { return unparenthesized(operandAt(expr).core); }

/// The name of the data member that `expr` is, and whether it belongs to `*this`.
std::pair<StringRef, bool> memberAt(const Expr *expr) {
  const auto isOwn = [](const auto *member) {
    return member->isImplicitAccess() || isa<CXXThisExpr>(plain(member->getBase()));
  };
  if (const auto *member = dyn_cast<MemberExpr>(plain(expr));
      member && isa<FieldDecl>(member->getMemberDecl()) && member->getMemberDecl()->getIdentifier())
    return {member->getMemberDecl()->getName(), isOwn(member)};
  if (const auto *member = dyn_cast<CXXDependentScopeMemberExpr>(plain(expr));
      member && member->getMember().isIdentifier())
    return {member->getMember().getAsIdentifierInfo()->getName(), isOwn(member)};
  return {};
}

class Handle {
public:
  Handle(const ASTContext &context, Evidence &read) : context_(context), read_(read) {}

  bool onlyHandsOver(const CXXConstructorDecl &move) {
    const auto *written = cast_if_present<CXXConstructorDecl>(definitionOf(move, read_));
    if (!written)
      return false;
    unsigned bases = 0;
    for (const CXXCtorInitializer *initializer : written->inits()) {
      if (initializer->isDelegatingInitializer() || !onlyHandsOver(initializer->getInit()))
        return false;
      if (initializer->isMemberInitializer())
        noteTaken(initializer->getMember()->getName(), initializer->getInit());
      else if (initializer->isBaseInitializer() && isSource(takenBy(initializer->getInit())))
        ++bases;
    }
    // A member that the constructor forgets would be lost by one more move.
    const CXXRecordDecl &record = *move.getParent();
    const auto hasState = [](const CXXBaseSpecifier &base) {
      return !base.getType()->getAsCXXRecordDecl()->isEmpty();
    };
    return onlyHandsOver(written->getBody()) &&
           (bases == record.getNumBases() || llvm::none_of(record.bases(), hasState)) &&
           llvm::all_of(record.fields(), [this](const FieldDecl *field) {
             return taken_.contains(field->getName());
           });
  }

  bool ignoresWhatIsLeft(const FunctionDecl &function, unsigned depth = 0) const {
    const FunctionDecl *written = definitionOf(function, read_);
    const auto *body = written ? dyn_cast_if_present<CompoundStmt>(written->getBody()) : nullptr;
    if (!body || depth > 2)
      return false;
    for (const Stmt *statement : body->body()) {
      const auto *branch = dyn_cast<IfStmt>(statement);
      const auto *call = dyn_cast<CXXMemberCallExpr>(statement);
      const auto *deletion = dyn_cast<CXXDeleteExpr>(statement);
      const auto test = branch && !branch->getInit() && !branch->getElse()
                            ? valueOf(branch->getCond())
                            : std::nullopt;
      if (branch && test.value_or(0) != 0 && isa<ReturnStmt>(branch->getThen()))
        return true;
      if (test != 0 && !(deletion && valueOf(deletion->getArgument()) == 0) &&
          !(call && call->getNumArgs() == 0 && call->getMethodDecl() &&
            !call->getMethodDecl()->isVirtual() &&
            isa<CXXThisExpr>(plain(call->getImplicitObjectArgument())) &&
            ignoresWhatIsLeft(*call->getMethodDecl(), depth + 1)))
        return false;
    }
    return true;
  }

private:
  bool onlyHandsOver(const Stmt *statement) {
    const auto all = [this](auto children) {
      return llvm::all_of(children, [this](const Stmt *child) { return onlyHandsOver(child); });
    };
    const auto *expr = dyn_cast_if_present<Expr>(statement);
    if (!expr)
      return isa_and_present<CompoundStmt>(statement) && all(statement->children());
    for (const Expr *wrapper : operandAt(expr).wrappers)
      if (const auto *construct = dyn_cast<CXXConstructExpr>(wrapper);
          isa<CallExpr>(wrapper) || (construct && !isQuiet(*construct->getConstructor())))
        return false;
    expr = plain(expr);
    const auto *call = dyn_cast<CallExpr>(expr);
    if (const auto *binary = dyn_cast<BinaryOperator>(expr); opcodeOf(expr) == BO_Assign)
      return binary ? assigns(binary->getLHS(), binary->getRHS())
                    : call->getDirectCallee() && isStandard(*call->getDirectCallee()) &&
                          assigns(call->getArg(0), call->getArg(1));
    if (call && standardFunctionOf(*call) == "exchange" && call->getNumArgs() == 2)
      return assigns(call->getArg(0), call->getArg(1));
    if (call)
      return standardFunctionOf(*call) == "move" && all(call->arguments());
    if (const auto *construct = dyn_cast<CXXConstructExpr>(expr))
      return isQuiet(*construct->getConstructor()) && all(construct->arguments());
    if (isa<InitListExpr, ParenListExpr>(expr))
      return all(expr->children());
    return !memberAt(expr).first.empty() || constantAt(expr) || isSource(expr);
  }

  static bool isSource(const Expr *expr) {
    const auto *name = dyn_cast_if_present<DeclRefExpr>(expr);
    return name && isa<ParmVarDecl>(name->getDecl());
  }

  /// What gives an initialiser its value, inside any brackets, std::move and std::exchange.
  static const Expr *takenBy(const Expr *expr) {
    expr = plain(expr);
    if (const auto *call = dyn_cast<CallExpr>(expr))
      return call->getNumArgs() != 0 ? takenBy(call->getArg(0)) : nullptr;
    if (isa<InitListExpr, ParenListExpr, CXXConstructExpr>(expr))
      return llvm::hasSingleElement(expr->children()) ? takenBy(cast<Expr>(*expr->child_begin()))
                                                      : nullptr;
    return expr;
  }

  void noteTaken(StringRef member, const Expr *value) {
    const Expr *source = takenBy(value);
    if (source && memberAt(source) == std::pair(member, false))
      taken_.insert(member);
    else
      taken_.erase(member);
  }

  /// The members' own move constructors are checked with their types.
  static bool isQuiet(const CXXConstructorDecl &constructor) {
    return constructor.isTrivial() || constructor.isMoveConstructor() ||
           (isStandard(constructor) && !constructor.isCopyConstructor());
  }

  bool assigns(const Expr *target, const Expr *value) {
    const auto [name, isOwn] = memberAt(target);
    if (name.empty() || !onlyHandsOver(value))
      return false;
    if (isOwn)
      noteTaken(name, value);
    else
      left_[name] = constantAt(value);
    return true;
  }

  /// Null counts as zero, and so does `{}`.
  std::optional<std::int64_t> constantAt(const Expr *expr) const {
    expr = plain(expr);
    const auto *construct = dyn_cast<CXXConstructExpr>(expr);
    if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(expr) ||
        (isa<InitListExpr>(expr) && expr->children().empty()) ||
        (construct && construct->getNumArgs() == 0 && isStandard(*construct->getConstructor())))
      return 0;
    const auto value =
        expr->isValueDependent() ? std::nullopt : expr->getIntegerConstantExpr(context_);
    return value ? value->tryExtValue() : std::nullopt;
  }

  /// The value in an object that has been moved from, if it is known.
  std::optional<std::int64_t> valueOf(const Expr *expr) const {
    expr = plain(expr);
    if (const auto [name, isOwn] = memberAt(expr); isOwn)
      return left_.lookup(name);
    if (const auto *unary = dyn_cast<UnaryOperator>(expr); unary && unary->getOpcode() == UO_LNot)
      if (const auto operand = valueOf(unary->getSubExpr()))
        return *operand == 0;
    if (const auto *binary = dyn_cast<BinaryOperator>(expr))
      return compare(binary->getOpcode(), *binary->getLHS(), *binary->getRHS());
    if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expr))
      return compare(rewritten->getOpcode(), *rewritten->getLHS(), *rewritten->getRHS());
    return constantAt(expr);
  }

  std::optional<std::int64_t> compare(BinaryOperatorKind opcode, const Expr &left,
                                      const Expr &right) const {
    const auto a = valueOf(&left);
    const auto b = valueOf(&right);
    if (opcode == BO_LAnd && a == 0)
      return 0;
    if (!a || !b || (left.getType()->isUnsignedIntegerType() && std::min(*a, *b) < 0))
      return std::nullopt;
    switch (opcode) {
    case BO_EQ:
      return *a == *b;
    case BO_NE:
      return *a != *b;
    case BO_LT:
      return *a < *b;
    case BO_GT:
      return *a > *b;
    case BO_GE:
      return *a >= *b;
    default:
      return std::nullopt;
    }
  }

  const ASTContext &context_;
  Evidence &read_;
  /// The members that get the value of their namesake in the source.
  llvm::StringSet<> taken_;
  /// What the move constructor leaves in the members of its source.
  llvm::StringMap<std::optional<std::int64_t>> left_;
};

/// Whether `statement` may learn the address of `*this`, or of a part of it.
bool seesOwnAddress(const Stmt *statement) {
  if (!statement)
    return false;
  const auto isOwnMember = [](const Expr *expr) {
    return operandAt(expr).wrappers.empty() && memberAt(expr).second;
  };
  if (const auto *load = dyn_cast<ImplicitCastExpr>(statement);
      load && load->getCastKind() == CK_LValueToRValue && isOwnMember(load->getSubExpr()))
    return false;
  if (const auto *block = dyn_cast<CompoundStmt>(statement))
    return llvm::any_of(block->body(), [&](const Stmt *inner) {
      const auto *expr = dyn_cast<Expr>(inner);
      const auto *store = dyn_cast_if_present<BinaryOperator>(expr ? plain(expr) : nullptr);
      return seesOwnAddress(store && store->isAssignmentOp() && isOwnMember(store->getLHS())
                                ? store->getRHS()
                                : inner);
    });
  if (const auto *byDefault = dyn_cast<CXXDefaultInitExpr>(statement))
    return seesOwnAddress(byDefault->getExpr());
  // In a template these may have `this` without a node for it.
  const auto *dependent = dyn_cast<CXXDependentScopeMemberExpr>(statement);
  const auto *overloaded = dyn_cast<UnresolvedMemberExpr>(statement);
  return isa<CXXThisExpr>(statement) || (dependent && dependent->isImplicitAccess()) ||
         (overloaded && overloaded->isImplicitAccess()) ||
         llvm::any_of(statement->children(), seesOwnAddress);
}

} // namespace

bool isHandle(const CXXRecordDecl &record, Evidence &read) {
  Handle handle(record.getASTContext(), read);
  const CXXDestructorDecl *destructor = record.getDestructor();
  return llvm::all_of(record.ctors(),
                      [&](const CXXConstructorDecl *each) {
                        return !each->isMoveConstructor() || !each->isUserProvided() ||
                               handle.onlyHandsOver(*each);
                      }) &&
         (!destructor || !destructor->isUserProvided() || handle.ignoresWhatIsLeft(*destructor));
}

bool ignoresOwnAddress(const CXXRecordDecl &record, Evidence &read) {
  const CXXRecordDecl *pattern = record.getTemplateInstantiationPattern();
  for (const FieldDecl *field : (pattern ? *pattern : record).fields())
    if (seesOwnAddress(field->getInClassInitializer()))
      return false;
  return llvm::all_of(record.decls(), [&](const Decl *member) {
    const auto *constructor = dyn_cast_if_present<CXXConstructorDecl>(member->getAsFunction());
    if (!constructor || !constructor->isUserProvided() || constructor->isMoveConstructor() ||
        constructor->isInheritingConstructor())
      return true;
    if (const auto *generic = dyn_cast<FunctionTemplateDecl>(member);
        generic && generic->getInstantiatedFromMemberTemplate())
      constructor = cast<CXXConstructorDecl>(
          generic->getInstantiatedFromMemberTemplate()->getTemplatedDecl());
    const auto *written = cast_if_present<CXXConstructorDecl>(definitionOf(*constructor, read));
    return written && !seesOwnAddress(written->getBody()) &&
           llvm::none_of(written->inits(), [](const CXXCtorInitializer *initializer) {
             return seesOwnAddress(initializer->getInit());
           });
  });
}

} // namespace decoro
