//===- Publicity.cpp - What a coroutine tells its callers -----------------===//

#include "lower/Publicity.h"

#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace decoro {
namespace {

/// Adds what the runtime keeps of an initial or a final suspension.
void measureEdge(const Stmt *statement, Slot &sum, const ASTContext &ast) {
  if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(statement))
    return measureEdge(suspension->getCommonExpr(), sum, ast);
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(statement)) {
    const CXXRecordDecl *record = temporary->getType()->getAsCXXRecordDecl();
    const TypeInfoChars info = ast.getTypeInfoInChars(temporary->getType());
    if (!record || !record->isEmpty() || !record->hasTrivialDestructor()) {
      sum.align = std::max<std::uint64_t>(sum.align, info.Align.getQuantity());
      sum.size = llvm::alignTo(sum.size, sum.align) + info.Width.getQuantity();
    }
  }
  for (const Stmt *child : statement->children())
    if (child)
      measureEdge(child, sum, ast);
}

void measureTail(const FunctionDecl &instance, const Machine &machine, Publicity &own) {
  const CoroutineBodyStmt &body = coroutineBody(instance);
  const ASTContext &ast = instance.getASTContext();
  for (const Stmt *edge : {body.getInitSuspendStmt(), body.getFinalSuspendStmt()}) {
    Slot sum;
    measureEdge(edge, sum, ast);
    // The closure of a member's body holds `this`.
    if (isa<CXXMethodDecl>(instance) && cast<CXXMethodDecl>(instance).isInstance())
      sum.size = llvm::alignTo(sum.size, machine.baseAlign) + machine.baseAlign;
    own.tailSize = std::max(own.tailSize, sum.size);
    own.tailAlign = std::max<std::uint64_t>(
        {own.tailAlign, sum.align,
         static_cast<std::uint64_t>(
             ast.getTypeAlignInChars(body.getPromiseDecl()->getType()).getQuantity())});
  }
  own.packLength = std::max<std::uint64_t>(own.packLength, instance.getNumParams());
  if (const TemplateArgumentList *arguments = instance.getTemplateSpecializationArgs())
    for (const TemplateArgument &argument : arguments->asArray())
      if (argument.getKind() == TemplateArgument::Pack)
        own.packLength = std::max<std::uint64_t>(own.packLength, argument.pack_size());
}

const NamedDecl *findIn(const Decl *scope, StringRef name) {
  if (!isa_and_present<DeclContext>(scope))
    return nullptr;
  const auto found = cast<DeclContext>(scope)->lookup(&scope->getASTContext().Idents.get(name));
  return found.empty() ? nullptr : found.front();
}

class MentionFinder : public RecursiveASTVisitor<MentionFinder> {
public:
  MentionFinder(MutableArrayRef<Machine> machines, const Callees &callees, const Source &source)
      : machines_(machines), callees_(callees), source_(source) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): Clang's names.
  static bool shouldVisitTemplateInstantiations() { return true; }
  /// What a template does with its argument shows in its instantiation.
  static bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &) { return true; }
  bool TraverseNamespaceDecl(NamespaceDecl *space) {
    return space->getName() == runtimeNamespace ||
           RecursiveASTVisitor::TraverseNamespaceDecl(space);
  }
  bool VisitDeclRefExpr(DeclRefExpr *name) { return note(name->getDecl(), *name); }
  bool VisitMemberExpr(MemberExpr *name) { return note(name->getMemberDecl(), *name); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  bool note(const ValueDecl *decl, const Expr &name) {
    if (const auto number = callees_.find(dyn_cast<FunctionDecl>(decl)))
      if (auto &mentions = machines_[*number].publicity.mentions)
        mentions->push_back(source_.indexOf(name.getExprLoc()));
    return true;
  }

  MutableArrayRef<Machine> machines_;
  const Callees &callees_;
  const Source &source_;
};

template <class Specialization>
void markStored(const Specialization &use, MutableArrayRef<Machine> machines,
                const Callees &callees, Sema &sema) {
  const TemplateArgument &argument = use.getTemplateArgs()[0];
  const auto number = callees.find(argument.getKind() == TemplateArgument::Declaration
                                       ? dyn_cast<FunctionDecl>(argument.getAsDecl())
                                       : nullptr);
  const SourceLocation place = use.getPointOfInstantiation();
  if (place.isInvalid())
    return;
  const StringRef obstacle =
      !number ? "this is no coroutine whose definition is in sight"
      : callees[*number].pattern->isDependentContext()
          ? "it is a template; await it in a coroutine that is none, and name that"
      : !callees.isCompiledBefore(*number, place, /*inMemberBody=*/false)
          ? "its definition, or that of its class, does not end before this"
          : callees.nameOf(*number).obstacle;
  if (obstacle.empty())
    machines[*number].publicity.isKnown = true;
  else
    sema.Diag(place, sema.getDiagnostics().getCustomDiagID(
                         DiagnosticsEngine::Error, "the size of this frame is not a constant: %0"))
        << obstacle;
}

} // namespace

void publish(Context &context, const Code &result, const Code &parameters) {
  Machine &machine = context.machine;
  const OwnName own = context.callees.nameOf(context.callees.numberOf(context.coroutine));
  if (!own.obstacle.empty())
    return;
  for (const FunctionDecl *instance : context.coroutine.instances)
    measureTail(*instance, machine, machine.publicity);
  machine.publicity.address = "&" + own.scope + own.name;
  if (!own.isOverloaded)
    return;
  const FunctionDecl &function = *context.coroutine.pattern;
  const auto *type = function.getType()->castAs<FunctionProtoType>();
  const bool isMember = isa<CXXMethodDecl>(function) && cast<CXXMethodDecl>(function).isInstance();
  const RefQualifierKind reference = type->getRefQualifier();
  machine.publicity.address = context.flattened(
      "static_cast<" + result + " (" + (isMember ? own.scope : "") + "*)(" + parameters + ")" +
      (type->isConst() ? " const" : "") +
      (reference == RQ_None     ? ""
       : reference == RQ_LValue ? " &"
                                : " &&") +
      (type->isNothrow() ? " noexcept" : "") + ">(" + machine.publicity.address + ")");
}

void findUsers(MutableArrayRef<Machine> machines, const Callees &callees, Sema &sema,
               const Source &source) {
  TranslationUnitDecl *unit = sema.Context.getTranslationUnitDecl();
  const NamedDecl *runtime = findIn(unit, runtimeNamespace);
  for (const StringRef name : {"frame_size", "frame_alignment"})
    if (const auto *figure = dyn_cast_if_present<VarTemplateDecl>(findIn(runtime, name)))
      for (const VarTemplateSpecializationDecl *use : figure->specializations())
        markStored(*use, machines, callees, sema);
  const auto *sized = dyn_cast_if_present<ClassTemplateDecl>(findIn(runtime, "frame_for"));
  if (sized)
    for (const ClassTemplateSpecializationDecl *use : sized->specializations())
      markStored(*use, machines, callees, sema);
  if (!sized && !sema.getPreprocessor().isMacroDefined("DECORO_NO_HEAP"))
    return;
  for (const auto &[number, machine] : llvm::enumerate(machines))
    if (const auto *method = dyn_cast<CXXMethodDecl>(callees[number].pattern);
        !method || !method->isVirtual())
      machine.publicity.mentions.emplace();
  MentionFinder(machines, callees, source).TraverseDecl(unit);
}

} // namespace decoro
