//===- Ownership.cpp - Whether a callee's frame dies with the co_await ----===//
//
// The proof has three parts, and each knows only the usual ways to write a task:
//
//   1. get_return_object() puts the coroutine's handle into a field of the task.
//   2. Nothing that the co_await calls can change that field, or learn where the task is. Or else
//      its `operator co_await` moves the handle on into the awaiter, which is then the owner.
//   3. The owner's destructor destroys the handle.
//
// Copies of the handle do not matter: no valid program uses one after that.
//
//===----------------------------------------------------------------------===//

#include "analysis/Ownership.h"

#include "analysis/Syntax.h"
#include "compat/Ast.h"
#include "find/Coroutines.h"

using namespace clang;

namespace decoro {
namespace {

/// How many calls deep the proof follows.
constexpr unsigned callLimit = 8;

/// What stands for the same value or object, without casts, copies of handles and std::move.
const Expr *stripped(const Expr *expr) {
  for (const Expr *last = nullptr; expr != last;) {
    last = expr;
    expr = expr->IgnoreImplicit()->IgnoreParens();
    const auto *call = dyn_cast<CallExpr>(expr);
    if (const auto *cast = dyn_cast<ExplicitCastExpr>(expr);
        cast && llvm::is_contained({CK_NoOp, CK_ConstructorConversion}, cast->getCastKind()))
      expr = cast->getSubExpr();
    else if (const auto *copy = dyn_cast<CXXConstructExpr>(expr);
             copy && isCoroutineHandle(copy->getType()) && copy->getNumArgs() == 1)
      expr = copy->getArg(0);
    else if (const auto *list = dyn_cast<InitListExpr>(expr); list && list->isTransparent())
      expr = list->getInit(0);
    else if (const auto *member = dyn_cast<CXXMemberCallExpr>(expr);
             member && isCoroutineHandle(member->getObjectType()) &&
             isa<CXXConversionDecl>(member->getMethodDecl()))
      expr = member->getImplicitObjectArgument();
    else if (call && call->getNumArgs() == 1 &&
             llvm::is_contained({"move", "forward"}, standardFunctionOf(*call)))
      expr = call->getArg(0);
  }
  return expr;
}

bool isThis(const Expr *expr) {
  expr = stripped(expr);
  const auto *star = dyn_cast<UnaryOperator>(expr);
  return isa<CXXThisExpr>(star && star->getOpcode() == UO_Deref ? stripped(star->getSubExpr())
                                                                : expr);
}

const FieldDecl *ownFieldAt(const Expr *expr) {
  const auto *member = dyn_cast<MemberExpr>(stripped(expr));
  return member && isThis(member->getBase()) ? dyn_cast<FieldDecl>(member->getMemberDecl())
                                             : nullptr;
}

bool mentionsObjects(const Stmt *statement) {
  if (const auto *preset = dyn_cast<CXXDefaultInitExpr>(statement))
    return mentionsObjects(preset->getExpr());
  const auto *name = dyn_cast<DeclRefExpr>(statement);
  return isa<CXXThisExpr>(statement) || (name && isa<ParmVarDecl>(name->getDecl())) ||
         llvm::any_of(statement->children(),
                      [](const Stmt *child) { return child && mentionsObjects(child); });
}

/// Part 1. Follows the handle through functions that do nothing but pass it on.
class Origin {
public:
  struct Value {
    enum Kind : std::uint8_t { Unknown, Promise, Handle, Owner } kind = Unknown;
    const FieldDecl *field = nullptr;
  };
  explicit Origin(Evidence &read) : read_(read) {}

  /// What a member function returns, whose object is `self`.
  Value resultOf(const CXXMethodDecl *method, Value self) {
    const FunctionDecl *definition = certainDefinitionOf(method, read_);
    const auto *body = definition ? dyn_cast<CompoundStmt>(definition->getBody()) : nullptr;
    if (!body)
      return {};
    self_ = self;
    for (const Stmt *statement : body->body()) {
      if (const auto *exit = dyn_cast<ReturnStmt>(statement))
        return exit->getRetValue() ? valueOf(exit->getRetValue()) : Value();
      const auto *declaration = dyn_cast<DeclStmt>(statement);
      if (!declaration || !llvm::all_of(declaration->decls(), [this](const Decl *decl) {
            const auto *variable = dyn_cast<VarDecl>(decl);
            return !variable || (variable->hasLocalStorage() && variable->getInit() &&
                                 bind(*variable, valueOf(variable->getInit())));
          }))
        return {};
    }
    return {};
  }

  bool bind(const VarDecl &variable, Value value) {
    values_[&variable] = value;
    return value.kind == Value::Promise || value.kind == Value::Handle;
  }

  Value valueOf(const Expr *expr) {
    expr = stripped(expr);
    if (isThis(expr))
      return self_.kind == Value::Promise ? self_ : Value();
    if (const auto *name = dyn_cast<DeclRefExpr>(expr))
      return values_.lookup(name->getDecl());
    if (const auto *unary = dyn_cast<UnaryOperator>(expr); unary && unary->getOpcode() == UO_Deref)
      return valueOf(unary->getSubExpr());
    if (const auto *construction = dyn_cast<CXXConstructExpr>(expr))
      return built(*construction);
    if (const auto aggregate = aggregateOf(expr))
      return built(*aggregate);
    const auto *call = dyn_cast<CallExpr>(expr);
    if (!call || !call->getDirectCallee() || !isCoroutineHandle(call->getType()))
      return {};
    const bool isTaken = standardFunctionOf(*call) == "exchange" && self_.field &&
                         ownFieldAt(call->getArg(0)) == self_.field &&
                         !mentionsObjects(call->getArg(1)) && ++takings_ == 1;
    const auto *method = dyn_cast<CXXMethodDecl>(call->getDirectCallee());
    const bool isMade = method && method->getIdentifier() && method->getName() == "from_promise" &&
                        isHandleClass(method->getParent()) &&
                        valueOf(call->getArg(0)).kind == Value::Promise;
    return {isTaken || isMade ? Value::Handle : Value::Unknown};
  }

private:
  static bool isHandleClass(const CXXRecordDecl *record) {
    return isCoroutineHandle(typeOfTag(*record));
  }

  /// Exactly one initialiser may give a field the handle. No other may see it, or the owner.
  bool initialize(Value &owner, const FieldDecl *field, const Expr *init) {
    if (!field || owner.field || !isCoroutineHandle(field->getType()) ||
        valueOf(init).kind != Value::Handle)
      return !mentionsObjects(init);
    owner = {Value::Owner, field};
    return true;
  }

  Value built(const Aggregate &aggregate) {
    const CXXRecordDecl *record = aggregate.type->getAsCXXRecordDecl();
    if (!record || record->isUnion() || record->getNumBases() != 0)
      return {};
    Value owner;
    for (const auto &[field, init] : llvm::zip(record->fields(), aggregate.inits))
      if (!initialize(owner, field, init))
        return {};
    return owner;
  }

  Value built(const CXXConstructExpr &construction) {
    const auto *constructor = cast_if_present<CXXConstructorDecl>(
        certainDefinitionOf(construction.getConstructor(), read_));
    if (!constructor || constructor->getParent()->isUnion() ||
        mentionsObjects(constructor->getBody()))
      return {};
    Origin inner(read_);
    for (const auto &[parameter, argument] :
         llvm::zip(constructor->parameters(), construction.arguments()))
      if (!inner.bind(*parameter, valueOf(argument)))
        return {};
    Value owner;
    for (const CXXCtorInitializer *each : constructor->inits())
      if (each->isDelegatingInitializer() ||
          (each->isBaseInitializer() && !isInert(each->getBaseClass())) ||
          !inner.initialize(owner, each->getMember(), each->getInit()))
        return {};
    return owner;
  }

  /// A base with a constructor of its own could tell others where the object is.
  static bool isInert(const Type *base) {
    const CXXRecordDecl *record = base->getAsCXXRecordDecl();
    return record->hasTrivialDefaultConstructor() && record->isEmpty();
  }

  Evidence &read_;
  Value self_;
  llvm::DenseMap<const ValueDecl *, Value> values_;
  unsigned takings_ = 0;
};

/// Parts 2 and 3, for the members of the class that has `field`.
class Keeping {
public:
  Keeping(const FieldDecl &field, Evidence &read) : field_(field), read_(read) {}

  bool keeps(const FunctionDecl *method, unsigned depth = 0) {
    const FunctionDecl *definition = certainDefinitionOf(method, read_);
    return definition && depth != callLimit && keeps(definition->getBody(), depth + 1);
  }

  bool destroys(const FunctionDecl *method, unsigned depth = 0) {
    const FunctionDecl *definition = certainDefinitionOf(method, read_);
    return definition && depth != callLimit && destroys(definition->getBody(), depth + 1);
  }

private:
  bool isField(const Expr *expr) const { return ownFieldAt(expr) == &field_; }

  /// For a handle whose value is all that is used.
  bool keepsAsRead(const Expr *handle, unsigned depth) {
    handle = stripped(handle);
    if (const auto *comma = dyn_cast<BinaryOperator>(handle); comma && comma->isCommaOp())
      return keeps(comma->getLHS(), depth) && keepsAsRead(comma->getRHS(), depth);
    if (const auto *choice = dyn_cast<ConditionalOperator>(handle))
      return keeps(choice->getCond(), depth) && keepsAsRead(choice->getTrueExpr(), depth) &&
             keepsAsRead(choice->getFalseExpr(), depth);
    return isField(handle) || keeps(handle, depth);
  }

  bool keeps(const Stmt *statement, unsigned depth) {
    const auto each = [&](auto &&children) {
      return llvm::all_of(children,
                          [&](const Stmt *child) { return !child || keeps(child, depth); });
    };
    if (const auto *call = dyn_cast<CXXMemberCallExpr>(statement); call && call->getMethodDecl()) {
      if (isThis(call->getImplicitObjectArgument()))
        return keeps(call->getMethodDecl(), depth) && each(call->arguments());
      if (isCoroutineHandle(call->getObjectType()) && call->getMethodDecl()->isConst())
        return keepsAsRead(call->getImplicitObjectArgument(), depth) && each(call->arguments());
    }
    if (const auto *copy = dyn_cast<CXXConstructExpr>(statement);
        copy && isCoroutineHandle(copy->getType()) && copy->getNumArgs() == 1)
      return keepsAsRead(copy->getArg(0), depth);
    if (const auto *member = dyn_cast<MemberExpr>(statement); member && ownFieldAt(member))
      return !isField(member);
    return !isa<CXXThisExpr>(statement) && each(statement->children());
  }

  /// `if (handle)`, or `if (handle != nullptr)`.
  bool isTestOfField(const Expr *test) const {
    if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(stripped(test))) {
      const auto form = rewritten->getDecomposedForm();
      return form.Opcode == BO_NE && isField(form.LHS) &&
             isa<CXXNullPtrLiteralExpr>(stripped(form.RHS));
    }
    if (const auto *call = dyn_cast<CXXOperatorCallExpr>(stripped(test)))
      return call->getOperator() == OO_ExclaimEqual && isField(call->getArg(0)) &&
             isa<CXXNullPtrLiteralExpr>(stripped(call->getArg(1)));
    return isField(test);
  }

  bool destroys(const Stmt *statement, unsigned depth) {
    if (const auto *block = dyn_cast<CompoundStmt>(statement)) {
      for (const Stmt *inner : block->body()) {
        if (destroys(inner, depth))
          return true;
        if (!isa<Expr>(inner) || isa<StmtExpr>(inner) || !keeps(inner, depth))
          return false;
      }
      return false;
    }
    if (const auto *branch = dyn_cast<IfStmt>(statement))
      return !branch->getInit() && !branch->getConditionVariable() && branch->getCond() &&
             isTestOfField(branch->getCond()) && destroys(branch->getThen(), depth);
    const auto *call = isa<Expr>(statement)
                           ? dyn_cast<CXXMemberCallExpr>(cast<Expr>(statement)->IgnoreImplicit())
                           : nullptr;
    if (!call || !call->getMethodDecl() || call->getNumArgs() != 0)
      return false;
    if (isThis(call->getImplicitObjectArgument()))
      return destroys(call->getMethodDecl(), depth);
    return isField(call->getImplicitObjectArgument()) && findMemberCall(call, "destroy") == call;
  }

  const FieldDecl &field_;
  Evidence &read_;
};

/// The field of the task in which the call leaves the handle.
const FieldDecl *handleFieldOf(const FunctionDecl &callee, Evidence &read) {
  const CoroutineBodyStmt &body = coroutineBody(callee);
  const auto *declared = dyn_cast_if_present<DeclStmt>(body.getResultDecl());
  const CXXMemberCallExpr *call = findMemberCall(body.getReturnValue(), "get_return_object");
  // A promise that can fail returns some other object then.
  if (!call || body.getReturnStmtOnAllocFailure())
    return nullptr;
  Origin origin(read);
  Origin::Value value = origin.resultOf(call->getMethodDecl(), {Origin::Value::Promise});
  if (value.kind == Origin::Value::Handle && declared) {
    origin.bind(*cast<VarDecl>(declared->getSingleDecl()), value);
    value = origin.valueOf(cast<ReturnStmt>(body.getReturnStmt())->getRetValue());
  }
  return value.field;
}

bool isFieldOf(const FieldDecl *field, QualType type) {
  return field && type->isRecordType() &&
         declaresSameEntity(field->getParent(), type->getAsCXXRecordDecl());
}

/// Whether await_transform() returns the very reference that it is given.
bool passesOn(const Expr *transform, Evidence &read) {
  const FunctionDecl *definition =
      certainDefinitionOf(cast<CallExpr>(transform)->getDirectCallee(), read);
  const auto *body = definition ? dyn_cast<CompoundStmt>(definition->getBody()) : nullptr;
  const auto *exit = body && body->size() == 1 ? dyn_cast<ReturnStmt>(body->body_front()) : nullptr;
  const auto *name =
      exit && exit->getRetValue() ? dyn_cast<DeclRefExpr>(stripped(exit->getRetValue())) : nullptr;
  return name && name->getDecl() == definition->getParamDecl(0) &&
         name->getDecl()->getType()->isReferenceType() &&
         definition->getReturnType()->isReferenceType() &&
         definition->getASTContext().hasSameUnqualifiedType(
             transform->getType(), operandAt(cast<CallExpr>(transform)->getArg(0)).core->getType());
}

} // namespace

bool isCoroutineHandle(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->isInStdNamespace() && record->getIdentifier() &&
         record->getName() == "coroutine_handle";
}

const CXXMemberCallExpr *findMemberCall(const Stmt *statement, StringRef name) {
  if (!statement)
    return nullptr;
  if (const auto *call = dyn_cast<CXXMemberCallExpr>(statement);
      call && call->getMethodDecl() && call->getMethodDecl()->getIdentifier() &&
      call->getMethodDecl()->getName() == name)
    return call;
  for (const Stmt *child : statement->children())
    if (const CXXMemberCallExpr *call = findMemberCall(child, name))
      return call;
  return nullptr;
}

const FunctionDecl *certainDefinitionOf(const FunctionDecl *function, Evidence &read) {
  const FunctionDecl *definition = function ? function->getDefinition() : nullptr;
  const auto *method = dyn_cast_if_present<CXXMethodDecl>(definition);
  if (!definition || !definition->getBody() || definition->isWeak() ||
      (method && method->isVirtual() && !isa<CXXDestructorDecl>(method)))
    return nullptr;
  read.insert(definition);
  return definition;
}

bool diesWithAwait(const FunctionDecl &callee, const Expr *suspension, Evidence &read) {
  const AwaitSyntax syntax = syntaxOf(suspension);
  const FieldDecl *field = handleFieldOf(callee, read);
  if (!isFieldOf(field, callee.getReturnType()) ||
      (syntax.promiseCall.core && !passesOn(syntax.promiseCall.core, read)))
    return false;

  // Where there is no operator, the task is the awaiter.
  bool isAwaiter = true;
  if (const Expr *made = syntax.operatorCall.core) {
    const auto *method = dyn_cast<CXXMethodDecl>(cast<CallExpr>(made)->getDirectCallee());
    if (!method || !method->isImplicitObjectMemberFunction())
      return false;
    isAwaiter = !Keeping(*field, read).keeps(method);
    if (isAwaiter)
      field = Origin(read).resultOf(method, {Origin::Value::Owner, field}).field;
    if (isAwaiter && !(made->isPRValue() && isFieldOf(field, made->getType())))
      return false;
  }
  Keeping owner(*field, read);
  read.insert(field->getParent());
  for (const StringRef name : {"await_ready", "await_suspend", "await_resume"})
    if (const auto *call = cast_if_present<CallExpr>(awaiterCallOf(suspension, name));
        isAwaiter && !(call && owner.keeps(call->getDirectCallee())))
      return false;
  return owner.destroys(cast<CXXRecordDecl>(field->getParent())->getDestructor());
}

} // namespace decoro
