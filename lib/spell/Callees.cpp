//===- Callees.cpp - The coroutines of a unit, as their callers see them --===//

#include "spell/Callees.h"

#include "machine/Helpers.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/TemplateDeduction.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace decoro {
namespace {

constexpr const char *unnamable = "it cannot write its own address";

StringRef obstacleIn(const Coroutine &coroutine, const Options &options) {
  const FunctionDecl &function = *coroutine.pattern;
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  const auto *type = function.getType()->castAs<FunctionProtoType>();
  if (isLambdaCallOperator(&function))
    return "it is a lambda";
  if (method && method->isVirtual() && !method->hasAttr<FinalAttr>() &&
      !method->getParent()->isEffectivelyFinal())
    return "it is virtual";
  if (function.isWeak() || function.isMultiVersion())
    return "the linker may choose another definition";
  // Its frame could not declare `label` and `nesting`.
  for (const DeclContext *scope = &function; scope; scope = scope->getParent())
    if (const TemplateParameterList *list = cast<Decl>(scope)->getDescribedTemplateParams())
      for (const NamedDecl *parameter : *list)
        if (llvm::is_contained(ownMembers, parameter->getName()))
          return "a template parameter has the name of a member of its frame";
  if (options.header && function.isDependentContext())
    return "it is a template in a header that is lowered alone";
  const bool isOdd = coroutine.depth != 0 || function.getFriendObjectKind() ||
                     function.getTemplateSpecializationKind() != TSK_Undeclared ||
                     (!function.getIdentifier() && function.getOverloadedOperator() != OO_Call) ||
                     type->getExceptionSpecType() == EST_DependentNoexcept ||
                     type->getCallConv() != CC_C || function.isDeprecated() ||
                     (method && (method->isVolatile() || method->isExplicitObjectMemberFunction() ||
                                 method->getMethodQualifiers().hasRestrict()));
  return isOdd ? unnamable : "";
}

bool declares(const FunctionDecl &function, StringRef name) {
  const auto isIt = [name](const NamedDecl *each) { return each->getName() == name; };
  const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
  return llvm::any_of(function.parameters(), isIt) ||
         (generic && llvm::any_of(*generic->getTemplateParameters(), isIt));
}

/// `::a::b::`, or `Class::`. Sets `home` to where that looks.
std::optional<std::string> scopeOf(const FunctionDecl &function, const DeclContext *&home) {
  home = function.getDeclContext()->getRedeclContext();
  if (const auto *owner = dyn_cast<CXXRecordDecl>(home)) {
    if (!owner->getIdentifier() || declares(function, owner->getName()) ||
        !owner->lookup(owner->getDeclName()).isSingleResult())
      return std::nullopt;
    return owner->getName().str() + "::";
  }
  while (isa<NamespaceDecl>(home) && cast<NamespaceDecl>(home)->isAnonymousNamespace())
    home = home->getParent()->getRedeclContext();
  std::string scope = "::";
  for (const DeclContext *each = home; each; each = each->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(each); space && space->getIdentifier())
      scope.insert(0, "::" + space->getName().str());
  return scope;
}

/// As many as can be written. The others have to follow from the function's type.
std::optional<std::string> templateArgumentsOf(const FunctionTemplateDecl &generic) {
  std::vector<std::string> names;
  bool isOpen = true;
  for (const NamedDecl *parameter : *generic.getTemplateParameters()) {
    const bool isNamed = parameter->getIdentifier() && !parameter->isImplicit();
    if (isOpen && isNamed)
      names.push_back(parameter->getName().str() + (parameter->isParameterPack() ? "..." : ""));
    else if (!isNamed && !parameter->isImplicit() &&
             generic.getTemplateParameters()->getMinRequiredArguments() > names.size())
      return std::nullopt;
    isOpen &= isNamed && !parameter->isParameterPack();
  }
  return "<" + llvm::join(names, ", ") + ">";
}

/// Whether a cast to the type of one of the instances might choose `other`.
bool isRival(NamedDecl &other, const Coroutine &coroutine, Sema &sema) {
  const FunctionDecl &function = *coroutine.pattern;
  auto *generic = dyn_cast<FunctionTemplateDecl>(&other);
  if (!other.getAsFunction() || other.getAsFunction()->getReturnType()->isUndeducedType() ||
      function.getTrailingRequiresClause() || other.getAsFunction()->getTrailingRequiresClause())
    return true;
  if (!generic || !function.getDescribedFunctionTemplate())
    return false;
  return generic->getDeclContext()->isDependentContext() ||
         llvm::any_of(coroutine.instances, [&](const FunctionDecl *instance) {
           FunctionDecl *match = nullptr;
           sema::TemplateDeductionInfo info(function.getLocation());
           return sema.DeduceTemplateArguments(generic, nullptr, instance->getType(), match, info,
                                               /*IsAddressOfFunction=*/true) !=
                  TemplateDeductionResult::NonDeducedMismatch;
         });
}

} // namespace

Callees::Callees(ArrayRef<Coroutine> coroutines, Sema &sema, const Options &options)
    : coroutines_(coroutines), sema_(sema), options_(options) {
  for (const auto &[number, coroutine] : llvm::enumerate(coroutines)) {
    patterns_[coroutine.pattern] = number;
    for (const FunctionDecl *instance : coroutine.instances)
      if (instance->getTemplateSpecializationKind() != TSK_ExplicitInstantiationDeclaration)
        numbers_[instance->getCanonicalDecl()] = number;
  }
}

std::optional<std::size_t> Callees::find(const FunctionDecl *function) const {
  const auto found = function ? numbers_.find(function->getCanonicalDecl()) : numbers_.end();
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

OwnName Callees::nameOf(std::size_t number) const {
  const Coroutine &coroutine = coroutines_[number];
  const FunctionDecl &function = *coroutine.pattern;
  if (const StringRef obstacle = obstacleIn(coroutine, options_); !obstacle.empty())
    return {.obstacle = obstacle};
  const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
  const DeclContext *home = nullptr;
  const std::optional<std::string> scope = scopeOf(function, home);
  const std::optional<std::string> arguments = generic ? templateArgumentsOf(*generic) : "";
  if (!scope || !arguments)
    return {.obstacle = unnamable};

  LookupResult found(sema_, function.getNameInfo(), Sema::LookupOrdinaryName);
  sema_.LookupQualifiedName(found, const_cast<DeclContext *>(home));
  found.suppressDiagnostics();
  const Decl *own = generic ? cast<Decl>(generic) : &function;
  const auto isOwn = [own](NamedDecl *each) {
    return declaresSameEntity(each->getUnderlyingDecl(), own);
  };
  if (llvm::none_of(found, isOwn) || llvm::any_of(found, [&](NamedDecl *each) {
        return !isOwn(each) && isRival(*each->getUnderlyingDecl(), coroutine, sema_);
      }))
    return {.obstacle = unnamable};
  return {*scope,
          (generic && home->isRecord() ? "template " : "") + function.getNameAsString() +
              *arguments,
          generic || !llvm::all_of(found, isOwn),
          {}};
}

bool Callees::isCompiledBefore(std::size_t number, SourceLocation place, bool inMemberBody) const {
  const FunctionDecl &function = *coroutines_[number].pattern;
  // The bodies in a class are compiled in order, after all else in it.
  const Decl *whole = &function;
  while (!inMemberBody && whole->getLexicalDeclContext()->isRecord())
    whole = cast<Decl>(whole->getLexicalDeclContext());
  return !function.isDependentContext() &&
         sema_.getSourceManager().isBeforeInTranslationUnit(whole->getEndLoc(), place);
}

} // namespace decoro
