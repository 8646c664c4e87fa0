//===- Variables.cpp - Which locals a suspension affects ------------------===//

#include "analysis/Variables.h"

#include "analysis/Bindings.h"
#include "analysis/Constants.h"
#include "analysis/Escapes.h"
#include "analysis/Places.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace decoro {
namespace {

/// The most suspensions at which a variable is saved and reloaded. It keeps the output linear.
constexpr std::size_t spillLimit = 8;
/// The most variables whose names are bound at the top of the body. Each costs every resume a store
/// where there is no optimiser.
constexpr std::size_t topLimit = 16;

/// Whether the reference only has an address, which is of no use after the last mention of its
/// name.
bool isMereAddress(const VarDecl *reference) {
  if (!reference->getInit())
    return false;
  const auto changesNothing = [](const Expr *wrapper) {
    const auto *cast = dyn_cast<ImplicitCastExpr>(wrapper);
    return isa<FullExpr>(wrapper) || (cast && cast->getCastKind() == CK_NoOp);
  };
  const Operand operand = operandAt(reference->getInit());
  return operand.core->isGLValue() && llvm::all_of(operand.wrappers, changesNothing) &&
         (!isa<DecompositionDecl>(reference) || !callsGet(reference) ||
          isStandardTuple(reference->getType().getNonReferenceType(), false));
}

/// Whether `child` is a branch or a loop's body, which is a scope even without braces.
bool isBodyOf(const Stmt *child, const Stmt *parent) {
  if (const auto *branch = dyn_cast<IfStmt>(parent))
    return child == branch->getThen() || child == branch->getElse();
  if (const auto *loop = dyn_cast<DoStmt>(parent))
    return child == loop->getBody();
  return isa<ForStmt, WhileStmt, SwitchStmt>(parent) &&
         child == *std::next(parent->child_begin(),
                             std::distance(parent->child_begin(), parent->child_end()) - 1);
}

const VarDecl *conditionVariableOf(const Stmt &statement) {
  return llvm::TypeSwitch<const Stmt *, const VarDecl *>(&statement)
      .Case<IfStmt, SwitchStmt, WhileStmt, ForStmt>(
          [](const auto *each) { return each->getConditionVariable(); })
      .Default([](const Stmt *) { return nullptr; });
}

/// The names by which the body can mention it.
SmallVector<StringRef, 1> namesOf(const VarDecl &decl) {
  const auto *decomposed = dyn_cast<DecompositionDecl>(&decl);
  if (!decomposed)
    return {decl.getName()};
  return llvm::map_to_vector<1>(decomposed->bindings(),
                                [](const BindingDecl *binding) { return binding->getName(); });
}

} // namespace

bool isPlainData(const VarDecl *decl) {
  const ASTContext &context = decl->getASTContext();
  const QualType type = decl->getType();
  if (!type.isTriviallyCopyableType(context) || type.isVolatileQualified())
    return false;
  const CXXRecordDecl *record = context.getBaseElementType(type)->getAsCXXRecordDecl();
  return !record || record->isTrivial() || record->isLambda() || record->canPassInRegisters();
}

bool mayRunAtScopeEnd(const VarDecl &decl, const Facts &facts, const Certainty &certainty) {
  const ArrayRef<const VarDecl *> versions = facts.versionsOf(decl);
  return decl.hasAttr<CleanupAttr>() || versions.empty() ||
         llvm::any_of(versions, [&](const VarDecl *version) {
           const QualType type = version->getType().getNonReferenceType();
           return !(version->getType()->isReferenceType() && isMereAddress(version) &&
                    !extendsTemporary(version->getInit())) &&
                  (type.isDestructedType() || !certainty.ofType(type) ||
                   extendsTemporary(version->getInit()) ||
                   (isa<DecompositionDecl>(version) && callsGet(version) &&
                    !isStandardTuple(type, true)));
         });
}

Variables::Variables(const Coroutine &coroutine, const Source &source, const Facts &facts,
                     const Options &options)
    : certainty(*coroutine.pattern, options), coroutine_(coroutine), source_(source), facts_(facts),
      shortcuts_(options.shortcuts), syntax_(source) {
  for (TokenIndex token = coroutine.body.begin; token != coroutine.body.end; ++token) {
    expandsPacks_ |= source.kind(token) == tok::ellipsis && source.kind(token - 2) != tok::kw_catch;
    if (source.kind(token) == tok::identifier &&
        !llvm::is_contained({tok::period, tok::arrow, tok::coloncolon}, source.kind(token - 1)))
      mentions_[source.name(token)].push_back(token);
  }
  walk(&writtenBody(*coroutine.pattern), {coroutine.body.end, std::nullopt});
  for (const ParmVarDecl *parameter : coroutine.pattern->parameters())
    declare(*parameter);
  llvm::sort(labels_);
  findHoistable();

  const Escapes escapes = findEscapes(coroutine.instances.empty() ? ArrayRef(coroutine.pattern)
                                                                  : ArrayRef(coroutine.instances),
                                      certainty);
  for (auto &[decl, variable] : variables_) {
    // An instance may have the parameters of an earlier declaration, which stand elsewhere.
    variable.escapes =
        !shortcuts_ || escapes.escaped.contains(decl->getLocation()) ||
        (isa<ParmVarDecl>(decl) && facts.versionsOf(*decl).size() != coroutine.instances.size());
    variable.constant = !isa<ParmVarDecl>(decl) && isConstant(*decl);
    variable.escapes |=
        isUncertainObject(*decl) ||
        (variable.constant && llvm::any_of(facts_.versionsOf(*decl), [](const VarDecl *version) {
           return hasMutableParts(version->getType());
         }));
    variable.written =
        escapes.written.contains(decl->getLocation()) && !decl->getType().isConstQualified();
    variable.needed = variable.scope;
    if (!livesToScopeEnd(variable))
      endAtLastUse(variable);
    // A pointer that waits for a suspension needs the object to stay where it is.
    const bool isPinned =
        escapes.pointedTo.contains(decl->getLocation()) && isUsedIn(variable, &Span::isExpression);
    variable.spills = !isPinned && isWorthSpilling(variable);
    if (isa<ParmVarDecl>(decl))
      continue;
    variable.escapes |= variable.constant && isPinned;
    variable.inTheWay = facts.suspensionsIn(variable.scope) != 0;
    variable.crosses = facts.suspensionsIn(variable.needed) != 0;
    if (variable.crosses && !variable.escapes && !escapes.written.contains(decl->getLocation()))
      findSources(variable, isPinned);
    if (decl->getInit() && writtenRange(operandAt(decl->getInit()).core).isValid())
      continue;
    for (auto label = llvm::lower_bound(labels_, std::pair(variable.name, 0U));
         !variable.skipped && label != labels_.end() && label->first < variable.scope.end; ++label)
      variable.skipped = label->second < variable.name && !decl->isCXXForRangeDecl() &&
                         (decl->getType()->isDependentType() ||
                          decl->getType().isTrivialType(decl->getASTContext()));
  }
  const auto isAtTop = [](const auto &each) {
    return each.second.hoistable && each.second.inTheWay;
  };
  if (static_cast<std::size_t>(llvm::count_if(variables_, isAtTop)) > topLimit)
    for (auto &[decl, variable] : variables_)
      variable.hoistable &=
          variable.spills || (!variable.crosses && decl->getType()->isScalarType());
  keepSources();
  findConstantUses();
}

bool Variables::isUncertainObject(const VarDecl &decl) const {
  return llvm::any_of(facts_.versionsOf(decl), [this](const VarDecl *version) {
    const QualType type = version->getType();
    return !type->isScalarType() && !type->isReferenceType() && !certainty.ofType(type);
  });
}

void Variables::walk(const Stmt *statement, Position position) {
  if (!statement)
    return;
  const bool isLoop = isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(statement);
  const auto open = [&](TokenRange range) {
    spans_.push_back({range, position.span, position.branches, isLoop});
    position.span = spans_.size() - 1;
  };
  if (isLoop || isa<CompoundStmt, IfStmt, SwitchStmt, CXXCatchStmt>(statement)) {
    position.scopeEnd = syntax_.endOf(statement);
    position.inExpression = false;
    if (isLoop && !isa<CXXForRangeStmt>(statement))
      open({source_.indexOf(statement->getBeginLoc()), position.scopeEnd});
  } else if (!position.inExpression && isa<Expr, DeclStmt, CoreturnStmt>(statement) &&
             statement->getSourceRange().isValid()) {
    position.inExpression = true;
    if (const TokenRange range = source_.rangeOf(statement->getSourceRange());
        facts_.suspensionsIn(range) != 0)
      open(range);
  }

  if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
    for (const Operand &capture : syntax_.operandsOf(lambda))
      walk(capture.core, position);
    return findCaptures(lambda);
  }
  if (isSuspension(statement)) {
    noteSuspension(*cast<Expr>(statement), position);
    return walk(syntaxOf(cast<Expr>(statement)).operand.core, position);
  }
  position.branches += isa<IfStmt, SwitchStmt>(statement) ? 1 : 0;
  if (const auto *result = dyn_cast<CoreturnStmt>(statement))
    return walk(result->getOperand(), position);
  if (const auto *declaration = dyn_cast<DeclStmt>(statement))
    declare(*declaration, position);
  if (const auto *branch = dyn_cast<IfStmt>(statement))
    position.inConstexprArm |= branch->isConstexpr();
  if (const auto *choice = dyn_cast<SwitchStmt>(statement))
    for (const SwitchCase *label = choice->getSwitchCaseList(); label;
         label = label->getNextSwitchCase())
      labels_.emplace_back(source_.indexOf(label->getKeywordLoc()),
                           source_.indexOf(choice->getSwitchLoc()));
  if (isa<LabelStmt>(statement)) {
    hasNamedLabel_ = true;
    labels_.emplace_back(source_.indexOf(statement->getBeginLoc()), 0);
  }
  if (const auto *handler = dyn_cast<CXXCatchStmt>(statement);
      handler && handler->getExceptionDecl())
    localNames_.insert(handler->getExceptionDecl()->getName());

  if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement)) {
    walk(loop->getInit(), position);
    const TokenRange head{source_.indexOf(loop->getForLoc()),
                          source_.indexOf(loop->getRParenLoc())};
    declare(*loop->getLoopVariable(), head, position);
    // The range is evaluated once, unless the loop counts over it or awaits it.
    const bool repeatsRange = loop->getCoawaitLoc().isValid() || lengthOfRange(*loop) ||
                              llvm::any_of(facts_.versionsOf(*loop), [](const Facts::Loop &each) {
                                return lengthOfRange(*each.statement);
                              });
    if (repeatsRange)
      open({source_.indexOf(loop->getColonLoc()), position.scopeEnd});
    walk(loop->getRangeInit(), position);
    if (!repeatsRange)
      open({head.end, position.scopeEnd});
    return walk(loop->getBody(), position);
  }
  const auto *loop = dyn_cast<ForStmt>(statement);
  for (const Stmt *child : statement->children()) {
    // A declaration that is itself a branch or a loop's body has a scope of its own.
    Position inner = position;
    if (isa_and_present<DeclStmt>(child) && !isa<CompoundStmt, SwitchCase, LabelStmt>(statement)) {
      if (isBodyOf(child, statement))
        inner.scopeEnd = syntax_.endOf(child);
      else if (loop || isa<WhileStmt>(statement))
        for (const Decl *decl : cast<DeclStmt>(child)->decls())
          inLoopHead_.insert(dyn_cast<VarDecl>(decl));
    }
    walk(child, inner);
  }
  if (const VarDecl *condition = conditionVariableOf(*statement))
    variables_[condition].isCondition = true;
}

void Variables::noteWrittenAgain(const Expr &core) {
  for (const TokenRange range = syntax_.rangeOf(&core);
       const TokenIndex token : llvm::seq(range.begin, range.end))
    writtenAgain_.insert(source_.name(token));
}

void Variables::noteSuspension(const Expr &suspension, Position position) {
  const AwaitSyntax await = syntaxOf(&suspension);
  const Expr *operand = await.operand.core;
  if (!await.isYield && (!isa<CallExpr>(operand) || isName(operand)) &&
      llvm::any_of(facts_.usesOf(operand), [](const Use &use) { return use.core->isGLValue(); }))
    noteWrittenAgain(*operand);
  if (position.span && facts_.suspensionsIn(spans_[*position.span].range) == 1 &&
      !spans_[*position.span].isLoop)
    spans_[*position.span].onlySuspension = syntax_.rangeOf(&suspension);
  for (auto index = position.span; index && spans_[*index].branches == position.branches;
       index = spans_[*index].parent)
    spans_[*index].alwaysSuspends = true;
}

void Variables::declare(const ParmVarDecl &parameter) {
  Variable &variable = variables_[&parameter];
  variable.decl = &parameter;
  variable.name = coroutine_.body.begin;
  variable.scope = variable.life = coroutine_.body;
  variable.hidden = !localNames_.insert(parameter.getName()).second;
  otherNames_.insert(parameter.getName());
}

void Variables::declare(const DeclStmt &statement, Position position) {
  const auto addName = [this](const NamedDecl &decl) {
    if (decl.getIdentifier()) {
      localNames_.insert(decl.getName());
      otherNames_.insert(decl.getName());
    }
  };
  for (const Decl *decl : statement.decls()) {
    usesNamespace_ |= isa<UsingDirectiveDecl, UsingEnumDecl>(decl);
    if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasLocalStorage())
      declare(*variable, source_.rangeOf(statement.getSourceRange()), position);
    else if (const auto *named = dyn_cast<NamedDecl>(decl))
      addName(*named);
    const auto *record = dyn_cast<RecordDecl>(decl);
    if (isa<EnumDecl>(decl) || (record && record->isAnonymousStructOrUnion()))
      for (const Decl *member : cast<DeclContext>(decl)->decls())
        if (const auto *value = dyn_cast<ValueDecl>(member))
          addName(*value);
  }
}

void Variables::declare(const VarDecl &decl, TokenRange statement, Position position) {
  Variable &variable = variables_[&decl];
  variable.decl = &decl;
  variable.name = source_.indexOf(decl.getLocation());
  TokenIndex initialized = variable.name + 1;
  if (decl.isCXXForRangeDecl())
    initialized = statement.end;
  else if (decl.getInit())
    if (const Expr *core = operandAt(decl.getInit()).core; writtenRange(core).isValid()) {
      initialized = syntax_.rangeOf(core).end;
      if (llvm::any_of(facts_.versionsOf(decl), [](const VarDecl *version) {
            return version->getType()->isReferenceType();
          }))
        noteWrittenAgain(*core);
    }
  variable.scope = {initialized, position.scopeEnd};
  variable.life = {statement.begin, position.scopeEnd};
  variable.inConstexprArm = position.inConstexprArm;
  localNames_.insert(decl.getName());
  if (const auto *decomposed = dyn_cast<DecompositionDecl>(&decl))
    for (const BindingDecl *binding : decomposed->bindings()) {
      localNames_.insert(binding->getName());
      otherNames_.insert(binding->getName());
    }
}

void Variables::findCaptures(const Stmt *statement) {
  if (const auto *lambda = dyn_cast<LambdaExpr>(statement))
    for (const LambdaCapture &capture : lambda->explicit_captures())
      if (capture.capturesVariable())
        captured_.insert(capture.getCapturedVar());
  if (isSuspension(statement))
    return findCaptures(syntaxOf(cast<Expr>(statement)).operand.core);
  if (const auto *body = dyn_cast<CoroutineBodyStmt>(statement))
    return findCaptures(body->getBody());
  if (const auto *result = dyn_cast<CoreturnStmt>(statement))
    return result->getOperand() ? findCaptures(result->getOperand()) : void();
  for (const Stmt *child : statement->children())
    if (child)
      findCaptures(child);
}

bool Variables::livesToScopeEnd(const Variable &variable) const {
  const ArrayRef<const VarDecl *> versions = facts_.versionsOf(*variable.decl);
  if (!shortcuts_ || hasNamedLabel_ || inLoopHead_.contains(variable.decl) || versions.empty())
    return true;
  if (variable.decl->getType()->isReferenceType())
    return isa<ParmVarDecl>(variable.decl) || !llvm::all_of(versions, isMereAddress) ||
           llvm::any_of(namesOf(*variable.decl),
                        [this](StringRef name) { return writtenAgain_.contains(name); });
  return variable.escapes || !variable.decl->getIdentifier() ||
         !llvm::all_of(versions, isPlainData);
}

SmallVector<const Variables::Span *> Variables::spansAround(TokenIndex token) const {
  const auto after = llvm::partition_point(
      spans_, [token](const Span &span) { return span.range.begin <= token; });
  std::optional<std::size_t> index;
  if (after != spans_.begin())
    index = after - spans_.begin() - 1;
  SmallVector<const Span *> around;
  for (; index; index = spans_[*index].parent)
    if (spans_[*index].range.contains(token))
      around.push_back(&spans_[*index]);
  return around;
}

void Variables::endAtLastUse(Variable &variable) const {
  const auto names = namesOf(*variable.decl);
  variable.life.end = variable.needed.end = variable.scope.begin;
  TokenIndex last = 0;
  for (const StringRef name : names)
    if (mentions(name, variable.scope))
      last = std::max(
          last, *std::prev(llvm::lower_bound(mentions_.find(name)->second, variable.scope.end)));
  if (last == 0)
    return;
  variable.life.end = variable.needed.end = last + 1;
  for (const Span *span : spansAround(last)) {
    // The variable of a range-based for is new in each round of its own loop.
    const TokenIndex outside =
        variable.decl->isCXXForRangeDecl() ? variable.scope.begin + 1 : variable.life.begin;
    if (span->range.end > variable.scope.end || span->range.begin < outside)
      continue;
    // An operand is evaluated before its suspension, unless a pack repeats the two.
    const TokenRange suspension = span->onlySuspension;
    const bool isOperand =
        suspension.contains(last) && !expandsPacks_ && llvm::none_of(names, [&](StringRef name) {
          return mentions(name, {span->range.begin, suspension.begin});
        });
    variable.life.end = std::max(variable.life.end, span->range.end);
    variable.needed.end = isOperand ? suspension.begin : variable.life.end;
  }
}

bool Variables::isUsedIn(const Variable &variable, bool (Span::*isWanted)() const) const {
  const auto found = mentions_.find(variable.decl->getName());
  return found != mentions_.end() &&
         std::any_of(llvm::lower_bound(found->second, variable.scope.begin),
                     llvm::lower_bound(found->second, variable.scope.end), [&](TokenIndex mention) {
                       return llvm::any_of(spansAround(mention), std::mem_fn(isWanted));
                     });
}

bool Variables::isWorthSpilling(const Variable &variable) const {
  const ArrayRef<const VarDecl *> versions = facts_.versionsOf(*variable.decl);
  const auto isScalar = [&](const VarDecl *version) {
    const QualType type = version->getType();
    return type->isScalarType() && !type.isVolatileQualified() &&
           !(variable.written && type.isConstQualified());
  };
  // The machine of a pack's element suspends with no step of the body's to save anything in.
  return !variable.escapes && !variable.hidden && !expandsPacks_ && !versions.empty() &&
         llvm::all_of(versions, isScalar) && facts_.suspensionsIn(variable.needed) <= spillLimit &&
         isUsedIn(variable, &Span::isHot);
}

ArrayRef<TokenIndex> Variables::mentionsOf(StringRef name, TokenRange range) const {
  const auto found = mentions_.find(name);
  if (found == mentions_.end() || range.empty())
    return {};
  const ArrayRef<TokenIndex> all = found->second;
  return {llvm::lower_bound(all, range.begin), llvm::lower_bound(all, range.end)};
}

// A name may be bound at the top if, wherever it is written, some variable of that name hides the
// binding or is the binding.
void Variables::findHoistable() {
  llvm::StringMap<std::vector<Variable *>> outermost;
  for (auto &[decl, variable] : variables_) {
    std::vector<Variable *> &namesakes = outermost[decl->getName()];
    if (namesakes.empty() || namesakes.back()->scope.end <= variable.name)
      namesakes.push_back(&variable);
    else
      namesakes.back()->hidden = true;
  }
  for (auto &[name, namesakes] : outermost) {
    if (name.empty() || otherNames_.contains(name))
      continue;
    bool covered = true;
    TokenIndex from = coroutine_.body.begin;
    for (const Variable *variable : namesakes) {
      covered &= !mentions(name, {from, variable->name});
      // The range of a range-based for is outside its variable's scope.
      covered &= !variable->decl->isCXXForRangeDecl() ||
                 !mentions(name, {variable->name + 1, variable->scope.begin});
      from = variable->scope.end;
    }
    if (!covered || mentions(name, {from, coroutine_.body.end}))
      continue;
    // The top is also the scope of the body's outermost variables.
    if (namesakes.back()->scope.end == coroutine_.body.end)
      namesakes.back()->hoistable = true;
    else
      for (Variable *variable : namesakes)
        variable->hoistable = true;
  }
}

} // namespace decoro
