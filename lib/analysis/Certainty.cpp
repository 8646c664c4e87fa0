//===- Certainty.cpp - What cannot change behind the output's back --------===//

#include "analysis/Certainty.h"

#include "analysis/Evidence.h"
#include "analysis/Syntax.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace decoro {
namespace {

/// How many variables are followed to their initialisers, one after another.
constexpr unsigned variableLimit = 4;

/// In every library and every debugging mode, these are as trivial as their arguments.
constexpr StringRef plainStandardClasses[] = {
    "array",          "atomic",        "basic_string_view", "bitset",
    "complex",        "duration",      "coroutine_handle",  "initializer_list",
    "monostate",      "optional",      "integral_constant", "pair",
    "ratio",          "span",          "reference_wrapper", "source_location",
    "suspend_always", "suspend_never", "time_point",        "tuple",
    "variant"};

/// These are only ever the argument of one of those.
constexpr StringRef standardTags[] = {"char_traits", "steady_clock", "system_clock"};

} // namespace

Certainty::Certainty(const FunctionDecl &coroutine, const Options &options)
    : sources_(coroutine.getASTContext().getSourceManager()),
      own_(sources_.getFileID(sources_.getExpansionLoc(coroutine.getLocation()))),
      tracked_(options.tracked) {}

bool Certainty::holds(SourceLocation location) const {
  const FileID file = sources_.getFileID(sources_.getSpellingLoc(location));
  return tracked_ || file == own_ || file == sources_.getMainFileID();
}

// If one standard library is done with an argument when the call returns, then the standard lets a
// program rely on that, and every other library is done with it too.
bool Certainty::ofBody(const FunctionDecl &definition) const {
  return holds(definition.getBody()->getBeginLoc()) || isStandard(definition);
}

bool Certainty::ofArgument(const TemplateArgument &argument) const {
  if (argument.getKind() == TemplateArgument::Pack)
    return llvm::all_of(argument.pack_elements(),
                        [this](const TemplateArgument &each) { return ofArgument(each); });
  return argument.getKind() != TemplateArgument::Type || ofType(argument.getAsType());
}

bool Certainty::ofClass(const CXXRecordDecl &record) const {
  if (isStandard(record)) {
    const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(&record);
    return (llvm::is_contained(plainStandardClasses, record.getName()) ||
            llvm::is_contained(standardTags, record.getName())) &&
           (!specialization ||
            llvm::all_of(specialization->getTemplateArgs().asArray(),
                         [this](const TemplateArgument &each) { return ofArgument(each); }));
  }
  const CXXRecordDecl *definition = record.getDefinition();
  // What C must be able to read gains no constructor or destructor.
  if (definition && definition->isCLike() && definition->getDeclContext()->isExternCContext())
    return true;
  return definition && holds(definition->getLocation()) &&
         llvm::all_of(definition->fields(),
                      [this](const FieldDecl *field) { return ofType(field->getType()); }) &&
         llvm::all_of(definition->bases(),
                      [this](const CXXBaseSpecifier &base) { return ofType(base.getType()); });
}

bool Certainty::ofType(QualType type) const {
  if (tracked_)
    return true;
  if (const auto *alias = type->getAs<TypedefType>()) {
    const TypedefNameDecl &decl = *alias->getDecl();
    return (holds(decl.getLocation()) || sources_.isInSystemHeader(decl.getLocation()) ||
            decl.getDeclContext()->isExternCContext()) &&
           ofType(alias->desugar());
  }
  if (const ArrayType *array = type->getAsArrayTypeUnsafe())
    return ofType(array->getElementType());
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl())
    return ofClass(*record);
  return !type->isDependentType();
}

bool Certainty::ofEntity(const ValueDecl &decl, unsigned depth) const {
  if (isa<EnumConstantDecl, NonTypeTemplateParmDecl>(decl))
    return true;
  if (!holds(decl.getLocation()) && !decl.isImplicit())
    return false;
  if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    return !function->isConstexpr() && !function->isTemplateInstantiation() &&
           !function->getDeclaredReturnType()->getContainedDeducedType();
  const auto *variable = dyn_cast<VarDecl>(&decl);
  if (!variable)
    return isa<FieldDecl>(decl);
  const bool owesToInitializer =
      !isa<ParmVarDecl>(variable) &&
      (variable->getType().isConstQualified() || variable->getType()->getContainedDeducedType());
  return !owesToInitializer ||
         (depth != variableLimit && ofExpression(variable->getInit(), depth + 1));
}

bool Certainty::ofExpression(const Stmt *expression, unsigned depth) const {
  if (tracked_)
    return true;
  for (SmallVector<const Stmt *> pending{expression}; !pending.empty();) {
    const Stmt *part = pending.pop_back_val();
    if (!part || isa<LambdaExpr>(part))
      continue;
    if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(part)) {
      pending.push_back(suspension->getResumeExpr());
      pending.push_back(syntaxOf(suspension).operand.core);
      continue;
    }
    const auto *expr = dyn_cast<Expr>(part);
    const auto *name = dyn_cast<DeclRefExpr>(part);
    const auto *member = dyn_cast<MemberExpr>(part);
    // Only a leaf is sure to know its own place without a walk of the tree.
    const SourceLocation location =
        part->children().empty() ? part->getBeginLoc() : SourceLocation();
    if ((location.isMacroID() && !holds(location) && !sources_.isInSystemMacro(location)) ||
        (expr && !expr->getType().isNull() && !expr->hasPlaceholderType() &&
         !ofType(expr->getType())) ||
        (name && !ofEntity(*name->getDecl(), depth)) ||
        (member && !ofEntity(*member->getMemberDecl(), depth)))
      return false;
    llvm::append_range(pending, part->children());
  }
  return true;
}

} // namespace decoro
