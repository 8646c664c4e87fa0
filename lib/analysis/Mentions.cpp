//===- Mentions.cpp - Where the body names a local ------------------------===//

#include "analysis/Mentions.h"

#include "source/Bytes.h"
#include "source/Transcript.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {

class MentionFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit MentionFinder(Mentions &found) : found_(found), body_(found.body_) {}

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    const TokenIndex token =
        mention(name->getLocation(), name->getDecl(), isInside_ ? Need::Name : Need::Object);
    if (!isInside_ && name->isNonOdrUse() == NOUR_None && !isUnevaluated_)
      found_.evaluations_[name->getDecl()].push_back(token);
    return true;
  }
  bool VisitNamedDecl(const NamedDecl *decl) override {
    if (!decl->getIdentifier() || decl->isImplicit())
      return true;
    const auto *binding = dyn_cast<BindingDecl>(decl);
    const auto *local = dyn_cast_if_present<VarDecl>(binding ? binding->getDecomposedDecl() : decl);
    const TokenIndex token = body_.indexOf(decl->getLocation());
    const bool isOwn = !isInside_ && !(local && local->isInitCapture());
    if (isOwn)
      found_.declarations_[decl->getName()][token] =
          local && body_.variables.has(*local) ? &body_.variables.of(*local) : nullptr;
    found_.mentions_.try_emplace(token);
    return true;
  }

  bool VisitDecltypeTypeLoc(DecltypeTypeLoc type) override {
    return asksType(type.getUnderlyingExpr());
  }
  bool VisitVarDecl(const VarDecl *variable) override {
    const AutoType *placeholder = variable->getType()->getContainedAutoType();
    return !placeholder || !placeholder->isDecltypeAuto() || asksType(variable->getInit());
  }
  /// Whether these move depends on how the name was declared.
  bool VisitCoreturnStmt(const CoreturnStmt *result) override {
    return mayMove(result->getOperand());
  }
  bool VisitCXXThrowExpr(const CXXThrowExpr *thrown) override {
    return mayMove(thrown->getSubExpr());
  }

  bool TraverseTypeLoc(TypeLoc type, bool withQualifier = true) override {
    const llvm::SaveAndRestore inner(isUnevaluated_, true);
    return ConstDynamicRecursiveASTVisitor::TraverseTypeLoc(type, withQualifier);
  }
  bool TraverseLambdaExpr(const LambdaExpr *lambda) override {
    for (const LambdaCapture &capture : lambda->explicit_captures())
      if (lambda->isInitCapture(&capture))
        TraverseDecl(capture.getCapturedVar());
      else if (capture.capturesVariable())
        mention(capture.getLocation(), capture.getCapturedVar(), Need::Name);
    const llvm::SaveAndRestore inner(isInside_, true);
    TraverseTypeLoc(lambda->getCallOperator()->getTypeSourceInfo()->getTypeLoc());
    return TraverseStmt(lambda->getBody());
  }
  bool TraverseCXXRecordDecl(const CXXRecordDecl *record) override {
    const llvm::SaveAndRestore inner(isInside_, true);
    return ConstDynamicRecursiveASTVisitor::TraverseCXXRecordDecl(record);
  }

private:
  using Need = Mentions::Need;

  TokenIndex mention(SourceLocation location, const ValueDecl *decl, Need need) {
    const TokenIndex token = body_.indexOf(location);
    Mentions::Mention &known = found_.mentions_[token];
    known = {decl, std::max(known.need, need)};
    return token;
  }
  bool asksType(const Expr *expr) {
    if (const auto *name = expr ? dyn_cast<DeclRefExpr>(operandAt(expr).core) : nullptr)
      mention(name->getLocation(), name->getDecl(), Need::Type);
    return true;
  }
  bool mayMove(const Expr *operand) {
    return !operand || !operand->isTypeDependent() || asksType(operand->IgnoreParens());
  }

  Mentions &found_;
  const Body &body_;
  bool isInside_ = false, isUnevaluated_ = false;
};

Mentions::Mentions(const Body &body) : body_(body) {
  MentionFinder finder(*this);
  for (const ParmVarDecl *parameter : body.coroutine.pattern->parameters())
    finder.VisitNamedDecl(parameter);
  finder.TraverseStmt(&writtenBody(*body.coroutine.pattern));
  for (const auto &[decl, tokens] : body.variables.constantUses())
    for (const TokenIndex token : tokens)
      mentions_[token] = {decl, std::max(mentions_[token].need, Need::Type)};

  const ArrayRef<MacroCall> calls = body.source.transcript().calls;
  const TokenRange range = body.coroutine.body;
  for (const MacroCall *call = llvm::partition_point(
           calls, [range](const MacroCall &each) { return each.tokens.begin <= range.begin; });
       call != calls.end() && call->tokens.begin < range.end; ++call)
    for (StringRef rest = Lexer::getSourceText(CharSourceRange::getTokenRange(call->spelled),
                                               body.ast.getSourceManager(), body.ast.getLangOpts());
         !rest.empty();) {
      rest = rest.drop_until(isIdentifierByte);
      const StringRef word = rest.take_while(isIdentifierByte);
      if (declarations_.contains(word) && !body.facts.hasSteps(call->tokens) &&
          !body.facts.returnsIn(call->tokens))
        inMacroText_[word].push_back(call->tokens.begin);
      rest = rest.drop_front(word.size());
    }
}

/// A macro call that has steps is printed as its expansion anyway.
bool Mentions::isInCopiedMacro(TokenIndex token) const {
  const MacroCall *call = body_.source.transcript().callOf(token);
  return call && !body_.facts.hasSteps(call->tokens) && !body_.facts.returnsIn(call->tokens);
}

bool Mentions::isHidden(TokenIndex token, const Variable &variable, StringRef name) const {
  const auto &namesakes = declarations_.find(name)->second;
  return std::any_of(
      namesakes.lower_bound(variable.scope.begin),
      namesakes.upper_bound(std::max(token, variable.scope.begin)),
      [token](const auto &each) { return each.second && token < each.second->scope.end; });
}

Bind::Name Mentions::of(const Variable &variable, const ValueDecl &name) const {
  const Source &source = body_.source;
  Bind::Name found;
  found.name = name.getName();
  found.isUnique = declarations_.find(found.name)->second.size() == 1;
  // The `decltype` of an object's name, and its uses as a constant, are edited away.
  const bool isObject = isa<VarDecl>(name) && !name.getType()->isReferenceType() &&
                        !name.getType()->isDependentType();
  const TokenRange scope{variable.decl->isCXXForRangeDecl() || isa<BindingDecl>(name)
                             ? variable.scope.begin
                             : variable.name + 1,
                         variable.scope.end};
  // An `auto` variable cannot be named in its own initialiser. What reads so is a label or the
  // like.
  const Expr *init = variable.decl->getInit();
  const TokenRange unnamable = init && variable.decl->getType()->getContainedDeducedType() &&
                                       !variable.decl->isCXXForRangeDecl()
                                   ? source.rangeOf(init->getSourceRange())
                                   : TokenRange();
  for (const TokenIndex token : body_.variables.mentionsOf(found.name, scope)) {
    const auto known = mentions_.find(token);
    if (known == mentions_.end()
            ? unnamable.contains(token) || isHidden(token, variable, found.name)
            : known->second.decl != &name)
      continue;
    const Need need = known == mentions_.end() ? Need::Name : known->second.need;
    if (isObject && need == Need::Type && source.kind(token - 2) == tok::kw_decltype)
      continue;
    found.uses.push_back(token);
    if (need != Need::Object || isInCopiedMacro(token))
      found.fixed.push_back(token);
    if (source.kind(token + 1) == tok::period)
      found.beforeDot.push_back(token);
    if (source.kind(token - 1) == tok::slash ||
        llvm::is_contained(
            {tok::period, tok::arrow, tok::l_paren, tok::l_square, tok::plusplus, tok::minusminus},
            source.kind(token + 1)))
      found.beforePostfix.push_back(token);
  }
  if (const auto calls = inMacroText_.find(found.name); calls != inMacroText_.end()) {
    for (const TokenIndex token : calls->second)
      if (variable.scope.contains(token) && !isHidden(token, variable, found.name)) {
        found.uses.push_back(token);
        found.fixed.push_back(token);
      }
    llvm::sort(found.fixed);
  }
  return found;
}

bool Mentions::isPortable(const Code &code, const Variable &variable) const {
  const auto isDeclaredAgain = [&](StringRef name) {
    const auto namesakes = declarations_.find(name);
    if (namesakes == declarations_.end())
      return false;
    const auto next = namesakes->second.lower_bound(variable.scope.begin);
    return next != namesakes->second.end() && next->first < variable.scope.end;
  };
  return llvm::none_of(code.pieces(), [&](const Code::Piece &piece) {
    return (piece.kind == Code::Kind::Name && isDeclaredAgain(piece.text)) ||
           llvm::any_of(llvm::seq(piece.range.begin, piece.range.end), [&](TokenIndex token) {
             const auto known = mentions_.find(token);
             const bool isDeclaration = known != mentions_.end() && !known->second.decl;
             return !isDeclaration && body_.source.kind(token) == tok::identifier &&
                    (body_.variables.usesNamespace() || isDeclaredAgain(body_.source.name(token)));
           });
  });
}

} // namespace decoro
