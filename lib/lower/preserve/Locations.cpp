//===- Locations.cpp - Code that asks where it is -------------------------===//

#include "lower/preserve/Locations.h"

#include "spell/CommonType.h"
#include "spell/Locations.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace decoro {
namespace {

/// What the defaults that `expr` itself uses ask.
Asked askedByDefaultsOf(const Expr *expr) {
  Asked most = Asked::Nothing;
  for (const Stmt *child : expr->children())
    if (isa_and_present<CXXDefaultArgExpr, CXXDefaultInitExpr>(child))
      most = std::max(most, askedBy(child));
  const auto *list = dyn_cast<InitListExpr>(expr);
  return list && list->hasArrayFiller() ? std::max(most, askedBy(list->getArrayFiller())) : most;
}

class Preserver {
public:
  explicit Preserver(Context &context) : context_(context) {}

  void run() {
    for (const ArrayRef<Use> uses : context_.facts.operands()) {
      writeDefaultsOf(uses);
      writeConversionOf(uses);
    }
    for (const FunctionDecl *instance : context_.coroutine.instances)
      check(&writtenBody(*instance), *instance);
  }

private:
  /// Tokens stay on their lines, so only the function's name has to be supplied.
  bool needsWriting(const Expr *call) {
    const Asked asked = askedByDefaultsOf(call);
    if (asked == Asked::Line)
      context_.writtenDefaults.insert(call);
    return asked == Asked::Function && !context_.writtenDefaults.contains(call);
  }

  static const Expr *unwrapped(const Expr *core) {
    const auto *allocation = dyn_cast<CXXNewExpr>(core);
    return allocation && allocation->getInitializer()
               ? allocation->getInitializer()->IgnoreImplicit()
               : callIn(core);
  }

  void writeDefaultsOf(ArrayRef<Use> written) {
    SmallVector<Use, 1> uses(written);
    for (Use &use : uses)
      use.core = unwrapped(use.core);
    if (llvm::count_if(uses, [this](const Use &use) { return needsWriting(use.core); }) == 0)
      return;
    const TokenRange range = context_.rangeOf(written.front().core);
    const TokenIndex close = range.end - 1;
    const bool hasNoPlace = backingArrayOf(uses.front().core) ||
                            (isa<CXXNewExpr>(written.front().core) &&
                             !cast<CXXNewExpr>(written.front().core)->hasInitializer());
    if (isa<CXXOperatorCallExpr>(uses.front().core) && context_.source.kind(close) != tok::r_paren)
      return;
    if (hasNoPlace ||
        !llvm::is_contained({tok::r_paren, tok::r_brace}, context_.source.kind(close)))
      return;
    const bool isFirst = llvm::is_contained({tok::l_paren, tok::l_brace, tok::comma},
                                            context_.source.kind(close - 1));
    const Code text = isa<InitListExpr>(uses.front().core)
                          ? (isFirst ? "" : ", ") +
                                writeAlike(uses, range, context_,
                                           [this](const Use &use, ExpressionSpeller &printer) {
                                             return lastMembers(*use.core, printer, *use.instance);
                                           })
                          : writeLocations(uses, range, isFirst ? "" : ", ", context_);
    context_.edits.push_back({{close, close}, text});
    if (const auto *made = dyn_cast<CXXTemporaryObjectExpr>(written.front().core))
      fixDeducedType(made->getTypeSourceInfo()->getTypeLoc(), uses);
    else if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(written.front().core))
      fixDeducedType(cast->getTypeInfoAsWritten()->getTypeLoc(), uses);
    else if (const auto *allocation = dyn_cast<CXXNewExpr>(written.front().core))
      fixDeducedType(allocation->getAllocatedTypeSourceInfo()->getTypeLoc(), uses);
  }

  /// The members of an aggregate after those that its list has, up to the last that asks.
  Code lastMembers(const Expr &core, ExpressionSpeller &printer, const FunctionDecl &instance) {
    const auto *list = dyn_cast<InitListExpr>(&core);
    const CXXRecordDecl *record = core.getType()->getAsCXXRecordDecl();
    const InitListExpr *syntax = list ? list->getSyntacticForm() : nullptr;
    if (!record || !syntax || record->isUnion()) {
      refuseLocation(context_.rangeOf(&core), &instance, context_);
      return {};
    }
    const bool designates = llvm::any_of(syntax->inits(), llvm::IsaPred<DesignatedInitExpr>);
    const auto isWritten = [](const Expr *member) {
      return writtenRange(operandAt(member).core).isValid() && !isa<CXXDefaultInitExpr>(member) &&
             (!isa<InitListExpr>(member) || cast<InitListExpr>(member)->getSyntacticForm());
    };
    ArrayRef<Expr *> members = list->inits();
    while (askedBy(members.back()) == Asked::Nothing || isWritten(members.back()))
      members = members.drop_back();
    SmallVector<const FieldDecl *> fields(record->getNumBases());
    for (const FieldDecl *field : record->fields())
      if (!field->isUnnamedBitField())
        fields.push_back(field);
    std::vector<Code> texts;
    bool isInOrder =
        designates || llvm::count_if(list->inits(), isWritten) == syntax->getNumInits();
    for (const auto &[member, field] : llvm::zip(list->inits(), fields)) {
      const auto *byDefault = dyn_cast<CXXDefaultInitExpr>(member);
      if (isWritten(member))
        isInOrder &= texts.empty() && (!isa<InitListExpr>(member) ||
                                       context_.syntax.isWritten(*cast<InitListExpr>(member)));
      else if (llvm::is_contained(members, member) &&
               (!designates || askedBy(member) != Asked::Nothing))
        texts.push_back((designates ? "." + field->getName().str() + " = " : "") +
                        (byDefault ? printer.arguments(operandAt(byDefault->getExpr())) : "{}"));
    }
    if (!isInOrder)
      refuseLocation(context_.rangeOf(&core), &instance, context_);
    return joined(texts, ", ");
  }

  /// One more argument would change what `Log("text", 1)` deduces.
  void fixDeducedType(TypeLoc written, ArrayRef<Use> uses) {
    if (!isa_and_present<DeducedTemplateSpecializationType>(
            written.getType()->getContainedDeducedType()))
      return;
    const TokenRange range = context_.source.rangeOf(written.getUnqualifiedLoc().getSourceRange());
    if (const auto type = typeOf(uses, range); type && handled_.insert(range.begin).second)
      context_.edits.push_back({range, *type});
  }

  std::optional<Code> typeOf(ArrayRef<Use> uses, TokenRange where) {
    SmallVector<TypeIn> types;
    for (const Use &use : uses)
      types.push_back({use.core->getType().getUnqualifiedType(), use.instance});
    auto type = spellAtAnyCost(types, context_);
    if (!type)
      refuseLocation(where, uses.front().instance, context_);
    return type;
  }

  void writeConversionOf(ArrayRef<Use> uses) {
    SmallVector<Use, 1> conversions;
    for (const Use &use : uses)
      for (const Expr *wrapper : use.wrappers)
        if (isa<CXXConstructExpr>(wrapper) && needsWriting(wrapper))
          conversions.push_back({{wrapper, {}}, use.instance});
    const TokenRange range = context_.rangeOf(uses.front().core);
    if (conversions.size() != uses.size())
      return;
    const Code rest = writeLocations(conversions, range, ", ", context_);
    if (const auto type = typeOf(conversions, range))
      context_.edits.push_back({range, *type + "(" + range + rest + ")"});
  }

  /// For `Scope scope;`, and for `Log line("text", 1);`.
  void writeVariable(const VarDecl &variable) {
    const SmallVector<Use, 1> uses = initializersOf(variable, context_);
    const auto asks = [](const Use &use) { return askedByDefaultsOf(use.core) != Asked::Nothing; };
    if (llvm::none_of(uses, asks) || !variable.getTypeSourceInfo())
      return;
    fixDeducedType(variable.getTypeSourceInfo()->getTypeLoc(), uses);
    const TokenIndex name = context_.indexOf(variable.getLocation());
    if (llvm::is_contained({tok::semi, tok::comma}, context_.source.kind(name + 1)) &&
        llvm::count_if(uses, [this](const Use &use) { return needsWriting(use.core); }) != 0)
      context_.edits.push_back(
          {{name, name + 1},
           TokenRange{name, name + 1} + Code(defaultsOfConstructor(variable, context_))});
  }

  void check(const Stmt *statement, const FunctionDecl &instance) {
    if (!statement || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement))
      return;
    if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
      for (const Expr *capture : lambda->capture_inits())
        check(capture, instance);
      return;
    }
    if (const auto *declaration = dyn_cast<DeclStmt>(statement))
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          writeVariable(*variable);
    if (const auto *asking = dyn_cast<SourceLocExpr>(statement);
        asking && askedBy(asking) == Asked::Function &&
        handled_.insert(context_.indexOf(asking->getBeginLoc())).second)
      context_.edits.push_back({context_.source.rangeOf(asking->getSourceRange()),
                                spellLocation(*asking, asking->getBeginLoc(), context_)});
    if (const auto *expr = dyn_cast<Expr>(statement); expr &&
                                                      askedByDefaultsOf(expr) != Asked::Nothing &&
                                                      !context_.writtenDefaults.contains(expr)) {
      const TokenIndex token = context_.indexOf(placeOfDefaults(expr));
      if (handled_.insert(token).second)
        refuseLocation({token, token + 1}, &instance, context_);
    }
    // These two also hold their operands as they were before Sema used them.
    const auto *result = dyn_cast<CoreturnStmt>(statement);
    const bool repeats =
        isa<CoroutineSuspendExpr>(statement) ||
        (result && result->getOperand() && !result->getOperand()->getType()->isVoidType());
    for (const Stmt *child : llvm::drop_begin(statement->children(), repeats ? 1 : 0))
      check(child, instance);
  }

  Context &context_;
  /// The tokens that have had their edit, or their error.
  llvm::DenseSet<TokenIndex> handled_;
};

} // namespace

void preserveLocations(Context &context) { Preserver(context).run(); }

} // namespace decoro
