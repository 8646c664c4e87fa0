//===- Syntax.cpp - Expressions and statements as the user wrote them -----===//

#include "analysis/Syntax.h"

#include "clang/AST/ExprConcepts.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace decoro {
namespace {

bool isConversionCall(const Expr *expr) {
  const auto *call = dyn_cast<CXXMemberCallExpr>(expr);
  if (!call || !isa_and_present<CXXConversionDecl>(call->getMethodDecl()))
    return false;
  const auto *member = dyn_cast<MemberExpr>(call->getCallee()->IgnoreParens());
  return member && member->getOperatorLoc().isInvalid() && !member->isImplicitAccess();
}

/// What `expr` wraps, if nobody wrote it. `converting` says that a constructor call is expected.
const Expr *unwrap(const Expr *expr, bool converting) {
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(expr))
    return cast->getSubExpr();
  if (const auto *full = dyn_cast<FullExpr>(expr))
    return full->getSubExpr();
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(expr))
    return temporary->getSubExpr();
  if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(expr))
    return bound->getSubExpr();
  if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(expr))
    return loop->getCommonExpr()->getSourceExpr();
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(expr))
    return call->getOperator() == OO_Arrow ? call->getArg(0) : nullptr;
  if (isConversionCall(expr))
    return cast<CXXMemberCallExpr>(expr)->getImplicitObjectArgument();
  const auto *construct = dyn_cast<CXXConstructExpr>(expr);
  if (construct && !isa<CXXTemporaryObjectExpr>(construct) && construct->getNumArgs() != 0 &&
      !isa<CXXDefaultArgExpr>(construct->getArg(0)) && !construct->isListInitialization() &&
      (converting || construct->getParenOrBraceRange().isInvalid()))
    return construct->getArg(0);
  return nullptr;
}

/// The operand of the `operator co_await` that Sema applied at `keyword`, if `core` is that.
const Expr *operandOfImplicitAwait(const Expr *core, SourceLocation keyword) {
  if (const auto *unary = dyn_cast<UnaryOperator>(core))
    return unary->getOpcode() == UO_Coawait ? unary->getSubExpr() : nullptr;
  const auto *call = dyn_cast<CXXOperatorCallExpr>(core);
  return call && call->getOperator() == OO_Coawait && call->getOperatorLoc() == keyword
             ? call->getArg(0)
             : nullptr;
}

/// The argument of the call to the promise that Sema made at `keyword`, if `core` is that.
const Expr *argumentOfPromiseCall(const Expr *core, SourceLocation keyword) {
  const auto *call = dyn_cast<CallExpr>(core);
  // The promise's member may be an object with an operator().
  if (const auto *object = dyn_cast<CXXOperatorCallExpr>(core);
      object && object->getOperator() == OO_Call && object->getNumArgs() > 1 &&
      object->getArg(0)->IgnoreImplicit()->getExprLoc() == keyword)
    return object->getArg(1);
  if (!call || call->getNumArgs() == 0 || isa<CXXOperatorCallExpr>(call) ||
      call->getCallee()->IgnoreImplicit()->getExprLoc() != keyword)
    return nullptr;
  // Sema puts the begin() of a `for co_await` at that place too.
  if (const FunctionDecl *callee = call->getDirectCallee();
      callee && !llvm::is_contained<StringRef>({"await_transform", "yield_value", "return_value"},
                                               callee->getNameAsString()))
    return nullptr;
  // An explicit object parameter makes the promise the first argument.
  const auto *method = dyn_cast_if_present<CXXMethodDecl>(call->getDirectCallee());
  const unsigned index = method && method->isExplicitObjectMemberFunction() ? 1 : 0;
  return index < call->getNumArgs() ? call->getArg(index) : nullptr;
}

bool isUnevaluated(const Expr *core) {
  if (const auto *type = dyn_cast<CXXTypeidExpr>(core))
    return type->isTypeOperand() || !type->isPotentiallyEvaluated();
  if (const auto *call = dyn_cast<CallExpr>(core))
    return isa<UserDefinedLiteral>(call) ||
           (call->getDirectCallee() &&
            call->isUnevaluatedBuiltinCall(call->getDirectCallee()->getASTContext()));
  return isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr, SubstNonTypeTemplateParmExpr,
             PredefinedExpr, StmtExpr, BinaryConditionalOperator, PseudoObjectExpr, ChooseExpr,
             GenericSelectionExpr, CXXDefaultArgExpr, CXXDefaultInitExpr, OpaqueValueExpr>(core);
}

} // namespace

Operand operandAt(const Expr *outer, bool underCast) {
  Operand operand;
  operand.core = outer;
  while (const Expr *inner = unwrap(operand.core, underCast)) {
    if (isa<CXXConstructExpr, CallExpr>(operand.core))
      underCast = false;
    operand.wrappers.insert(operand.wrappers.begin(), operand.core);
    operand.core = inner;
  }
  return operand;
}

bool isSuspension(const Stmt *statement) {
  return isa<CoroutineSuspendExpr, DependentCoawaitExpr>(statement);
}

AwaitSyntax syntaxOf(const Expr *suspension) {
  AwaitSyntax await;
  if (const auto *dependent = dyn_cast<DependentCoawaitExpr>(suspension)) {
    await.keyword = dependent->getKeywordLoc();
    await.operand = operandAt(dependent->getOperand());
    return await;
  }
  const auto *resolved = cast<CoroutineSuspendExpr>(suspension);
  await.keyword = resolved->getKeywordLoc();
  await.isYield = isa<CoyieldExpr>(resolved);
  await.operand = operandAt(resolved->getCommonExpr());
  if (const Expr *inner = operandOfImplicitAwait(await.operand.core, await.keyword))
    await.operatorCall = std::exchange(await.operand, operandAt(inner));
  if (const Expr *inner = argumentOfPromiseCall(await.operand.core, await.keyword))
    await.promiseCall = std::exchange(await.operand, operandAt(inner));
  return await;
}

const Expr *awaiterCallOf(const Expr *suspension, StringRef name) {
  const auto *resolved = dyn_cast<CoroutineSuspendExpr>(suspension);
  if (!resolved)
    return nullptr;
  SmallVector<const Stmt *> open{resolved->getReadyExpr(), resolved->getSuspendExpr(),
                                 resolved->getResumeExpr()};
  while (!open.empty()) {
    const Stmt *part = open.pop_back_val();
    const auto *call = dyn_cast_if_present<CallExpr>(part);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (callee && callee->getIdentifier() && callee->getName() == name)
      return call;
    if (part)
      llvm::append_range(open, part->children());
  }
  return nullptr;
}

Operand operandOf(const CoreturnStmt &statement) {
  if (!statement.getOperand())
    return {};
  const Expr *argument = statement.getPromiseCall()
                             ? argumentOfPromiseCall(operandAt(statement.getPromiseCall()).core,
                                                     statement.getKeywordLoc())
                             : nullptr;
  return operandAt(argument ? argument : statement.getOperand());
}

const MaterializeTemporaryExpr *backingArrayOf(const Expr *core) {
  if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(core);
      cast && cast->isListInitialization())
    core = operandAt(cast->getSubExpr()).core;
  if (const auto *construct = dyn_cast<CXXConstructExpr>(core);
      construct && construct->isStdInitListInitialization())
    core = operandAt(construct->getArg(0)).core;
  const auto *list = dyn_cast<CXXStdInitializerListExpr>(core);
  return list ? dyn_cast<MaterializeTemporaryExpr>(list->getSubExpr()->IgnoreImpCasts()) : nullptr;
}

std::optional<std::uint64_t> lengthOfRange(const CXXForRangeStmt &loop) {
  const Expr *range = operandAt(loop.getRangeInit()).core;
  if (loop.getCoawaitLoc().isValid() || range->isTypeDependent())
    return std::nullopt;
  if (const auto *backing = isBareList(range) ? backingArrayOf(range) : nullptr)
    range = backing;
  if (const auto *array =
          dyn_cast_if_present<ConstantArrayType>(range->getType()->getAsArrayTypeUnsafe()))
    return array->getZExtSize();
  const auto *record =
      dyn_cast_if_present<ClassTemplateSpecializationDecl>(range->getType()->getAsCXXRecordDecl());
  if (record && record->isInStdNamespace() && record->getName() == "array" &&
      !record->isExplicitSpecialization() &&
      isa<ClassTemplateDecl *>(record->getSpecializedTemplateOrPartial()))
    return record->getTemplateArgs()[1].getAsIntegral().getZExtValue();
  return std::nullopt;
}

SmallVector<const CXXDefaultArgExpr *> defaultArgumentsOf(const Expr *core) {
  SmallVector<const CXXDefaultArgExpr *> defaults;
  if (isa<CallExpr, CXXConstructExpr>(core))
    for (const Stmt *child : core->children())
      if (const auto *argument = dyn_cast_if_present<CXXDefaultArgExpr>(child))
        defaults.push_back(argument);
  return defaults;
}

std::optional<BinaryOperatorKind> opcodeOf(const Expr *core) {
  if (const auto *binary = dyn_cast<BinaryOperator>(core))
    return binary->getOpcode();
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(core); call && call->isInfixBinaryOp())
    return BinaryOperator::getOverloadedOpcode(call->getOperator());
  return std::nullopt;
}

StringRef standardFunctionOf(const CallExpr &call) {
  const Expr *callee = call.getCallee()->IgnoreParenImpCasts();
  const NamedDecl *function = call.getDirectCallee();
  if (const auto *lookup = dyn_cast<UnresolvedLookupExpr>(callee);
      lookup && lookup->getQualifier() && lookup->getNumDecls() != 0)
    function = *lookup->decls_begin();
  return function && function->isInStdNamespace() && function->getIdentifier() ? function->getName()
                                                                               : "";
}

const Expr *patternOf(const Expr *core) {
  const auto *expansion = dyn_cast<PackExpansionExpr>(core);
  return expansion ? operandAt(expansion->getPattern()).core : core;
}

const Expr *unparenthesized(const Expr *core) {
  const auto *extension = dyn_cast<UnaryOperator>(core);
  if (extension && extension->getOpcode() == UO_Extension)
    return unparenthesized(operandAt(extension->getSubExpr()).core);
  const auto *parentheses = dyn_cast<ParenExpr>(core);
  return parentheses ? unparenthesized(operandAt(parentheses->getSubExpr()).core) : core;
}

bool isFoldStep(const Expr *core, const Source &source) {
  return (opcodeOf(core) || isa<CXXRewrittenBinaryOperator>(core)) &&
         source.kind(source.indexOf(core->getExprLoc())) == tok::ellipsis;
}

std::optional<Aggregate> aggregateOf(const Expr *core) {
  if (const auto *array = backingArrayOf(core))
    core = operandAt(array).core;
  else if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(core))
    core = operandAt(cast->getSubExpr()).core;
  if (const auto *list = dyn_cast<CXXParenListInitExpr>(core))
    return Aggregate{list->getType(), list->getInitExprs(), list->getInitializedFieldInUnion()};
  const auto *list = dyn_cast<InitListExpr>(core);
  if (list && !list->isSemanticForm())
    list = list->getSemanticForm();
  if (!list || list->isTransparent() || !list->getType()->isAggregateType())
    return std::nullopt;
  return Aggregate{list->getType(), list->inits(), list->getInitializedFieldInUnion()};
}

bool isBareList(const Expr *core) {
  // An instance of `T{...}` says that its braces start at the type, so only the text can tell.
  if (const auto *made = dyn_cast<CXXTemporaryObjectExpr>(core)) {
    const SourceManager &sources = made->getConstructor()->getASTContext().getSourceManager();
    return made->getBeginLoc().isValid() &&
           StringRef("{(<").contains(*sources.getCharacterData(made->getBeginLoc()));
  }
  return isa<InitListExpr, ParenListExpr, CXXStdInitializerListExpr, CXXParenListInitExpr,
             CXXConstructExpr>(core);
}

SourceRange writtenRange(const Expr *core) {
  if (const auto *construct = dyn_cast<CXXConstructExpr>(core);
      construct && !isa<CXXTemporaryObjectExpr>(construct)) {
    if (construct->getParenOrBraceRange().isInvalid() && construct->isStdInitListInitialization())
      return construct->getArg(0)->getSourceRange();
    return construct->getParenOrBraceRange();
  }
  if (isSuspension(core)) {
    const AwaitSyntax await = syntaxOf(core);
    return {await.keyword, writtenRange(await.operand.core).getEnd()};
  }
  if (const auto *self = dyn_cast<CXXThisExpr>(core); self && self->isImplicit())
    return {};
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr, ImplicitValueInitExpr, NoInitExpr>(core))
    return {};
  return core->getSourceRange();
}

bool Syntax::isWritten(const InitListExpr &list) const {
  if (list.getSyntacticForm())
    return list.getBeginLoc().isValid() &&
           source_.kind(source_.indexOf(list.getBeginLoc())) == tok::l_brace;
  return list.getType()->isVoidType() || list.isTypeDependent();
}

void Syntax::addElements(const InitListExpr &list, Operands &operands) const {
  for (const Expr *element : (list.isSemanticForm() ? list : *list.getSemanticForm()).inits()) {
    if (!element)
      continue;
    if (const auto *designated = dyn_cast<DesignatedInitExpr>(element))
      element = designated->getInit();
    const Operand operand = operandAt(element);
    const auto *inner = dyn_cast<InitListExpr>(operand.core);
    const SourceRange range = writtenRange(operand.core);
    if (inner && !isWritten(*inner))
      addElements(*inner, operands);
    else if (range.isValid() && source_.kind(source_.indexOf(range.getBegin())) != tok::r_brace)
      operands.push_back(operand);
  }
}

// A member function is no value. Its object is the operand.
void Syntax::addCallee(const Expr *callee, Operands &operands) const {
  const Operand operand = operandAt(callee);
  const Expr *bare = operand.core->IgnoreParens();
  const auto *member = dyn_cast<MemberExpr>(bare);
  const auto *binary = dyn_cast<BinaryOperator>(bare);
  if ((member && isa<CXXMethodDecl>(member->getMemberDecl())) || (binary && binary->isPtrMemOp()) ||
      isa<CXXDependentScopeMemberExpr, UnresolvedMemberExpr, CXXPseudoDestructorExpr>(bare))
    operands.append(operandsOf(bare));
  else
    operands.push_back(operand);
}

Operands Syntax::operandsOf(const Expr *core) const {
  Operands operands;
  const auto add = [&](const Stmt *child, bool underCast = false) {
    if (const auto *expr = dyn_cast_if_present<Expr>(child))
      if (const Operand operand = operandAt(expr, underCast); writtenRange(operand.core).isValid())
        operands.push_back(operand);
  };
  // The brackets of `T{...}` and `new T(...)` belong to the expression itself.
  const auto addInitializer = [&](const Expr *initializer, bool underCast) {
    if (const Expr *list = operandAt(initializer, underCast).core; isBareList(list))
      operands.append(operandsOf(list));
    else
      add(initializer, underCast);
  };

  if (isUnevaluated(core))
    return operands;
  if (isSuspension(core))
    return {syntaxOf(core).operand};
  if (const auto *array = backingArrayOf(core))
    return operandsOf(operandAt(array).core);

  if (const auto *list = dyn_cast<InitListExpr>(core)) {
    addElements(*list, operands);
  } else if (const auto *list = dyn_cast<CXXParenListInitExpr>(core)) {
    for (const Expr *element : list->getUserSpecifiedInitExprs())
      add(element);
  } else if (const auto *call = dyn_cast<CXXOperatorCallExpr>(core)) {
    const bool postfix = call->getOperator() == OO_PlusPlus || call->getOperator() == OO_MinusMinus;
    for (unsigned i = 0; i != (postfix ? 1 : call->getNumArgs()); ++i)
      add(call->getArg(i));
  } else if (const auto *call = dyn_cast<CallExpr>(core)) {
    addCallee(call->getCallee(), operands);
    // With an explicit object parameter, the object is an argument that precedes the callee.
    for (const Expr *argument : call->arguments())
      add(argument);
  } else if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(core)) {
    add(rewritten->getLHS());
    add(rewritten->getRHS());
  } else if (const auto *cast = dyn_cast<ExplicitCastExpr>(core)) {
    const auto *functional = dyn_cast<CXXFunctionalCastExpr>(cast);
    if (functional && (functional->isListInitialization() ||
                       isa<CXXParenListInitExpr>(cast->getSubExpr()->IgnoreImplicit())))
      addInitializer(cast->getSubExpr(), true);
    else if (functional && cast->getCastKind() == CK_ConstructorConversion)
      operands = operandsOf(cast->getSubExpr()->IgnoreImplicit());
    else
      add(cast->getSubExpr(), true);
  } else if (const auto *construct = dyn_cast<CXXUnresolvedConstructExpr>(core);
             construct && construct->isListInitialization()) {
    addInitializer(construct->getArg(0), false);
  } else if (const auto *allocation = dyn_cast<CXXNewExpr>(core)) {
    for (const Expr *argument : allocation->placement_arguments())
      add(argument);
    if (allocation->getArraySize())
      add(*allocation->getArraySize());
    if (allocation->getInitializer())
      addInitializer(allocation->getInitializer(), false);
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(core)) {
    for (const LambdaCapture &capture : lambda->explicit_captures())
      if (lambda->isInitCapture(&capture))
        addInitializer(llvm::cast<VarDecl>(capture.getCapturedVar())->getInit(), false);
  } else if (const auto *fold = dyn_cast<CXXFoldExpr>(core)) {
    add(fold->getLHS());
    add(fold->getRHS());
  } else {
    for (const Stmt *child : core->children())
      add(child);
  }
  return operands;
}

TokenIndex Syntax::endOf(const Stmt *statement) const {
  if (const auto *branch = dyn_cast<IfStmt>(statement))
    return endOf(branch->getElse() ? branch->getElse() : branch->getThen());
  if (const auto *label = dyn_cast<SwitchCase>(statement))
    return endOf(label->getSubStmt());
  if (isa<ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt, LabelStmt, AttributedStmt>(statement)) {
    const Stmt *last = nullptr;
    for (const Stmt *child : statement->children())
      last = child;
    return endOf(last);
  }
  SourceLocation last = statement->getEndLoc();
  if (const auto *expr = dyn_cast<Expr>(statement))
    last = writtenRange(operandAt(expr).core).getEnd();
  TokenIndex end = source_.indexOf(last) + 1;
  if (isa<CompoundStmt, CXXTryStmt, CXXCatchStmt, DeclStmt, NullStmt>(statement))
    return end;
  while (source_.kind(end) != tok::semi)
    ++end;
  return end + 1;
}

TokenIndex Syntax::partnerOf(TokenIndex token) const {
  const auto nesting = [this](TokenIndex at) {
    const tok::TokenKind kind = source_.kind(at);
    return int{kind == tok::l_paren || kind == tok::l_square || kind == tok::l_brace} -
           int{kind == tok::r_paren || kind == tok::r_square || kind == tok::r_brace};
  };
  const int direction = nesting(token);
  for (int depth = direction; depth != 0; depth += nesting(token))
    token += direction;
  return token;
}

} // namespace decoro
