//===- Moves.cpp - Which objects may gain a move --------------------------===//

#include "lower/Moves.h"

#include "lower/Syntax.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace decoro {
namespace {

bool isStandardMoveUnobservable(const CXXRecordDecl &record, const ASTContext &context) {
  // These hand over a pointer, and touch none of the user's objects.
  static constexpr StringRef owners[] = {
      "basic_string",  "vector",        "deque",      "list",       "forward_list", "map",
      "multimap",      "set",           "multiset",   "unique_ptr", "shared_ptr",   "weak_ptr",
      "function",      "exception_ptr", "allocator",  "future",     "promise",      "thread",
      "unordered_map", "unordered_set", "stop_token", "unique_lock"};
  static constexpr StringRef holders[] = {"pair",  "tuple",    "optional",  "variant",
                                          "array", "expected", "unexpected"};
  if (llvm::is_contained(owners, record.getName()))
    return true;
  const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (!specialization || !llvm::is_contained(holders, record.getName()))
    return false;
  const auto isQuiet = [&](const TemplateArgument &argument) {
    return argument.getKind() != TemplateArgument::Type ||
           isMoveUnobservable(argument.getAsType(), context);
  };
  return llvm::all_of(specialization->getTemplateArgs().asArray(), [&](const auto &argument) {
    return argument.getKind() == TemplateArgument::Pack
               ? llvm::all_of(argument.pack_elements(), isQuiet)
               : isQuiet(argument);
  });
}

/// The definition as it is written. Nothing may have needed its instantiation.
const FunctionDecl *definitionOf(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  const FunctionDecl *definition = (pattern ? *pattern : function).getDefinition();
  return definition && definition->doesThisDeclarationHaveABody() ? definition : nullptr;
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

/// Recognises a class like a task or a file: its move constructor only hands the members over, and
/// leaves values in the source for which the destructor does nothing.
class Handle {
public:
  explicit Handle(const ASTContext &context) : context_(context) {}

  bool onlyHandsOver(const CXXConstructorDecl &move) {
    const auto *written = cast_if_present<CXXConstructorDecl>(definitionOf(move));
    return written && onlyHandsOver(written->getBody()) &&
           llvm::all_of(written->inits(), [this](const CXXCtorInitializer *initializer) {
             return !initializer->isDelegatingInitializer() &&
                    onlyHandsOver(initializer->getInit());
           });
  }

  bool ignoresWhatIsLeft(const FunctionDecl &function, unsigned depth = 0) const {
    const FunctionDecl *written = definitionOf(function);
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
    return !memberAt(expr).first.empty() || constantAt(expr) ||
           (isa<DeclRefExpr>(expr) && isa<ParmVarDecl>(cast<DeclRefExpr>(expr)->getDecl()));
  }

  static bool isStandard(const FunctionDecl &member) {
    const auto *record = dyn_cast<CXXRecordDecl>(member.getDeclContext());
    return record && record->isInStdNamespace();
  }

  /// The members' own move constructors are checked with their types.
  static bool isQuiet(const CXXConstructorDecl &constructor) {
    return constructor.isTrivial() || constructor.isMoveConstructor() ||
           (isStandard(constructor) && !constructor.isCopyConstructor());
  }

  bool assigns(const Expr *target, const Expr *value) {
    const auto [name, isOwn] = memberAt(target);
    if (!name.empty() && !isOwn)
      left_[name] = constantAt(value);
    return !name.empty() && onlyHandsOver(value);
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
  /// What the move constructor leaves in the members of its source.
  llvm::StringMap<std::optional<std::int64_t>> left_;
};

} // namespace

bool isMoveUnobservable(QualType type, const ASTContext &context) {
  const CXXRecordDecl *record = context.getBaseElementType(type)->getAsCXXRecordDecl();
  if (!record)
    return true;
  if (!record->hasDefinition())
    return false;
  if (record->getIdentifier() && record->getDeclContext()->getRedeclContext()->isFileContext() &&
      (record->isInStdNamespace() || record->getName() == "exception_ptr") &&
      isStandardMoveUnobservable(*record, context))
    return !type.isConstQualified() || record->isTriviallyCopyable();
  Handle handle(context);
  const CXXConstructorDecl *copy = nullptr;
  const CXXConstructorDecl *move = nullptr;
  for (const CXXConstructorDecl *constructor : record->ctors())
    if (constructor->isCopyOrMoveConstructor())
      (constructor->isMoveConstructor() ? move : copy) = constructor;
  const CXXDestructorDecl *destructor = record->getDestructor();
  const auto isOutOfReach = [](const CXXMethodDecl *member) {
    return member && (member->isDeleted() || member->getAccess() != AS_public);
  };
  // Without a move constructor the members would be copied, and so would those of a constant.
  const bool moves = record->hasMoveConstructor() && !type.isConstQualified();
  if (!moves && !record->isTriviallyCopyable())
    return false;
  return !isOutOfReach(moves ? move : copy) && !isOutOfReach(destructor) &&
         (!move || !move->isUserProvided() || handle.onlyHandsOver(*move)) &&
         (!destructor || !destructor->isUserProvided() || handle.ignoresWhatIsLeft(*destructor)) &&
         llvm::all_of(
             record->bases(),
             [&](const auto &base) { return isMoveUnobservable(base.getType(), context); }) &&
         llvm::all_of(record->fields(), [&](const FieldDecl *field) {
           return isMoveUnobservable(field->getType(), context);
         });
}

} // namespace decoro
