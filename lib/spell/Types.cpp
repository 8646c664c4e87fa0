//===- Types.cpp - Naming a type that the user did not write --------------===//

#include "spell/Types.h"

#include "compat/Ast.h"
#include "compat/Containers.h"
#include "find/Coroutines.h"

#include "clang/AST/CXXInheritance.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaInternal.h"
#include "clang/Sema/Template.h"

#include <functional>

using namespace clang;

namespace decoro {
namespace {

/// Beyond this, a late slot reads better, and the time to spell nested types stays bounded.
constexpr std::size_t longestSpelling = 200;

/// The length of the text, in which a helper's name counts as one of usual length.
std::size_t lengthOf(const Code &code) {
  std::size_t length = 0;
  for (const Code::Piece &piece : code.pieces())
    length += termIn(piece) ? 14 : piece.text.size();
  return length;
}

bool endsWith(const Code &type, StringRef end) {
  return StringRef(type.pieces().back().text).ends_with(end);
}

bool hasAnyOf(const Code &type, const char *characters) {
  return llvm::any_of(type.pieces(), [characters](const Code::Piece &piece) {
    return piece.text.find_first_of(characters) != std::string::npos;
  });
}

bool isReserved(const NamedDecl &decl) {
  return isReservedInAllContexts(decl.isReserved(decl.getLangOpts()));
}

/// The named parameters of every template that `function` is written in.
SmallVector<const NamedDecl *> templateParametersAround(const FunctionDecl &function) {
  SmallVector<const TemplateParameterList *> lists;
  for (const DeclContext *scope = &function; scope; scope = scope->getLexicalParent()) {
    lists.push_back(cast<Decl>(scope)->getDescribedTemplateParams());
    if (const auto *declarator = dyn_cast<DeclaratorDecl>(scope))
      for (unsigned i = 0; i != declarator->getNumTemplateParameterLists(); ++i)
        lists.push_back(declarator->getTemplateParameterList(i));
  }
  SmallVector<const NamedDecl *> parameters;
  for (const TemplateParameterList *list : llvm::make_filter_range(lists, std::identity()))
    for (const NamedDecl *parameter : *list)
      if (parameter->getIdentifier() && !parameter->isImplicit())
        parameters.push_back(parameter);
  return parameters;
}

/// Whether a using-directive in `scope` makes something else of that name visible.
bool nominatesOther(const DeclContext &scope, DeclarationName name, const NamedDecl *meant,
                    llvm::SmallPtrSetImpl<const DeclContext *> &seen) {
  const auto isOther = [meant](const NamedDecl *found) {
    const auto *generic = dyn_cast<TemplateDecl>(found->getUnderlyingDecl());
    const auto *instance = dyn_cast_if_present<ClassTemplateSpecializationDecl>(meant);
    return !declaresSameEntity(found->getUnderlyingDecl(), meant) &&
           !(instance && declaresSameEntity(generic, instance->getSpecializedTemplate()));
  };
  const auto nominates = [&](const Decl *decl) {
    const auto *directive = dyn_cast<UsingDirectiveDecl>(decl);
    const NamespaceDecl *space = directive ? directive->getNominatedNamespace() : nullptr;
    return space && seen.insert(space->getPrimaryContext()).second &&
           (llvm::any_of(space->lookup(name), isOther) ||
            nominatesOther(*space, name, meant, seen));
  };
  return scope.isFileContext() ? llvm::any_of(scope.using_directives(), nominates)
                               : llvm::any_of(scope.decls(), nominates);
}

/// Whether `scope`, which is not the global one, declares that name.
bool declares(const DeclContext &scope, DeclarationName name) {
  const auto isNamed = [name](const Decl *decl) {
    const auto *named = dyn_cast<NamedDecl>(decl);
    const auto *unscoped = dyn_cast<EnumDecl>(decl);
    return (named && named->getDeclName() == name) ||
           (unscoped && !unscoped->isScoped() && !unscoped->lookup(name).empty());
  };
  if (const auto *function = dyn_cast<FunctionDecl>(&scope))
    return llvm::any_of(function->parameters(), isNamed) ||
           llvm::any_of(function->decls(), isNamed);
  const auto *record = dyn_cast<CXXRecordDecl>(&scope);
  if (!record)
    return scope.isNamespace() && !scope.lookup(name).empty();
  return (record->hasDefinition() && record->getDefinition()->hasMemberName(name)) ||
         (record->isLambda() && llvm::any_of(record->captures(), [&](const LambdaCapture &each) {
            return each.capturesVariable() && isNamed(each.getCapturedVar());
          }));
}

} // namespace

Code asOneName(const Code &type) {
  const bool hasSuffix = endsWith(type, "]") || endsWith(type, ")") || endsWith(type, "noexcept");
  return hasSuffix ? Helper::TypeAlias + "<" + type + ">" : type;
}

bool isOneWord(const Code &type) { return !hasAnyOf(type, " *["); }

std::size_t countUndefaulted(const ClassTemplateSpecializationDecl &specialization) {
  const TemplateParameterList &parameters =
      *specialization.getSpecializedTemplate()->getMostRecentDecl()->getTemplateParameters();
  const ArrayRef<TemplateArgument> all = specialization.getTemplateArgs().asArray();
  std::size_t count = all.size();
  while (count != 0 &&
         isSubstitutedDefaultArgument(specialization.getASTContext(), all[count - 1],
                                      parameters.getParam(count - 1), all, parameters.getDepth()))
    --count;
  return count;
}

std::vector<TypeSpeller::Binding> TypeSpeller::bindingsOf(Sema &sema,
                                                          const FunctionDecl &instance) const {
  std::vector<Binding> bindings;
  if (instance.isDependentContext())
    return bindings;
  // Only for a constraint does Clang look beyond a generic lambda, to the templates around it.
  const MultiLevelTemplateArgumentList arguments = sema.getTemplateInstantiationArgs(
      &instance, nullptr, false, std::nullopt, false, nullptr, /*ForConstraintInstantiation=*/true);
  for (const NamedDecl *parameter : templateParametersAround(coroutine_)) {
    const auto [depth, index] = getDepthAndIndex(const_cast<NamedDecl *>(parameter));
    if (depth < arguments.getNumLevels() && arguments.hasTemplateArgument(depth, index) &&
        (isa<TemplateTypeParmDecl>(parameter) ||
         arguments(depth, index).getKind() == TemplateArgument::Integral))
      bindings.push_back({Code::name(parameter->getName().str()), arguments(depth, index)});
  }
  // A parameter that is declared `auto` has a template parameter with no name.
  for (const auto &[written, actual] : llvm::zip(coroutine_.parameters(), instance.parameters())) {
    if (written->isParameterPack())
      break;
    const auto *invented = written->getType().getNonReferenceType()->getAs<TemplateTypeParmType>();
    if (invented && invented->getDecl() && invented->getDecl()->isImplicit() &&
        written->getIdentifier())
      bindings.push_back({standard("remove_reference_t<") + Code::name("decltype") + "(" +
                              Code::name(written->getName().str()) + ")>",
                          TemplateArgument(actual->getType().getNonReferenceType())});
  }
  return bindings;
}

TypeSpeller TypeSpeller::inside(Sema &sema, const FunctionDecl &instance, bool useParameters,
                                bool mayUseReserved) const {
  TypeSpeller speller = *this;
  speller.inBody_ = true;
  speller.mayUseReserved_ = mayUseReserved;
  for (const auto &[name, value] :
       useParameters ? bindingsOf(sema, instance) : std::vector<Binding>())
    if (value.getKind() == TemplateArgument::Type) {
      const QualType type = value.getAsType();
      speller.aliases_.emplace_back(type.getNonReferenceType().getUnqualifiedType(),
                                    type->isReferenceType() || type.hasQualifiers()
                                        ? standard("remove_cv_t<") +
                                              standard("remove_reference_t<") + name + ">>"
                                        : name);
    }
  return speller;
}

std::vector<Code> TypeSpeller::testsFor(Sema &sema,
                                        ArrayRef<const FunctionDecl *> instances) const {
  // For each name, what it is in every instance where that can be written.
  std::vector<std::pair<Code, std::vector<Code>>> columns;
  const auto columnOf = [&](const Code &name) -> std::vector<Code> & {
    const auto found = llvm::find_if(columns, [&](const auto &each) { return each.first == name; });
    return found == columns.end() ? columns.emplace_back(name, std::vector<Code>()).second
                                  : found->second;
  };
  for (const FunctionDecl *instance : instances)
    for (const auto &[name, value] : bindingsOf(sema, *instance))
      if (const auto text = inside(sema, *instance, false, true).spell(value))
        columnOf(name).push_back(
            value.getKind() == TemplateArgument::Integral ? name + " == " + *text
            : value.getKind() == TemplateArgument::Type
                ? standard("is_same_v<") + name + ", " + *text + ">"
                : standard("is_same_v<") + rooted(Helper::PackOfSlots) + "<" + name + "...>, " +
                      rooted(Helper::PackOfSlots) + "<" + *text + ">>");
  std::vector<Code> tests;
  for (const auto &[name, column] : columns)
    if (column.size() == instances.size()) {
      tests.resize(column.size());
      for (const auto &[test, more] : llvm::zip(tests, column))
        test += (test.empty() ? "" : " && ") + more;
    }
  return tests;
}

std::string TypeSpeller::standard(StringRef name) const {
  return (isShadowed("std") ? "::std::" : "std::") + name.str();
}

bool TypeSpeller::isTemplateParameter(StringRef name) const {
  return llvm::any_of(templateParametersAround(coroutine_),
                      [name](const NamedDecl *parameter) { return parameter->getName() == name; });
}

bool TypeSpeller::isShadowed(StringRef name, const NamedDecl *meant) const {
  if (localNames_.contains(name) || isTemplateParameter(name))
    return true;
  const DeclarationName identifier(&context_.Idents.get(name));
  // A friend that is defined in a class sees its members too.
  llvm::SmallSetVector<const DeclContext *, 8> scopes;
  scopes.insert(&coroutine_);
  llvm::SmallPtrSet<const DeclContext *, 8> nominated;
  for (std::size_t i = 0; i != scopes.size(); ++i) {
    const DeclContext &scope = *scopes[i];
    if (declares(scope, identifier) || nominatesOther(scope, identifier, meant, nominated))
      return true;
    if (!scope.isTranslationUnit())
      insertAll(scopes, std::array{scope.getParent(), scope.getLexicalParent()});
  }
  return false;
}

/// Whether the name is declared in time, accessible, and hidden by nothing in its own scope.
bool TypeSpeller::isReachable(const NamedDecl &decl) const {
  if (!decl.getIdentifier() || (isReserved(decl) && !mayUseReserved_) ||
      decl.getParentFunctionOrMethod())
    return false;
  const DeclContext *scope = decl.getDeclContext();
  const bool isMember = scope->isRecord() && scope->Encloses(&coroutine_);
  if (scope->isRecord() && !isMember && decl.getAccess() != AS_public)
    return false;
  // A field needs the whole definition of a class, and a template may come before that.
  const NamedDecl *needed = &decl;
  if (const auto *tag = dyn_cast<TagDecl>(&decl); tag && tag->getDefinition())
    needed = tag->getDefinition();
  if (const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(needed);
      specialization && !specialization->isExplicitSpecialization())
    needed = specialization->getTemplateInstantiationPattern()
                 ? specialization->getTemplateInstantiationPattern()
                 : specialization->getSpecializedTemplate()->getTemplatedDecl();
  if (!isMember && (needed->getLocation().isInvalid() ||
                    !context_.getSourceManager().isBeforeInTranslationUnit(
                        needed->getLocation(), writtenBody(coroutine_).getEndLoc())))
    return false;
  return !isa<TypeDecl>(decl) ||
         llvm::all_of(scope->getRedeclContext()->lookup(decl.getDeclName()),
                      [](const NamedDecl *found) {
                        return isa<TypeDecl, ClassTemplateDecl>(found->getUnderlyingDecl());
                      });
}

std::optional<Code> TypeSpeller::spellScope(const NamedDecl &decl) const {
  const DeclContext *scope = decl.getDeclContext()->getRedeclContext();
  bool unnamed = false;
  for (const NamespaceDecl *space = nullptr;
       (space = dyn_cast<NamespaceDecl>(scope)) &&
       (space->isAnonymousNamespace() ||
        (space->isInline() && (space->isStdNamespace() || (inBody_ && isReserved(*space)))));
       scope = scope->getParent()->getRedeclContext())
    unnamed |= space->isAnonymousNamespace();
  if (unnamed && !scope->lookup(decl.getDeclName()).empty())
    return std::nullopt;
  if (scope->isTranslationUnit())
    return !decl.getIdentifier() || isShadowed(decl.getName(), &decl) ? "::" : "";
  const auto outer = spell(*cast<NamedDecl>(scope));
  // A member of a class that is written with a template parameter would need `typename`.
  if (outer && !aliases_.empty()) {
    TypeSpeller concrete = *this;
    concrete.aliases_.clear();
    if (outer != concrete.spell(*cast<NamedDecl>(scope)))
      return std::nullopt;
  }
  return outer ? std::optional(*outer + "::") : std::nullopt;
}

std::optional<Code> TypeSpeller::spell(const NamedDecl &decl) const {
  if (inBody_ && isa<TagDecl>(decl) && decl.getIdentifier() &&
      decl.getDeclContext()->isFunctionOrMethod()) {
    // An instantiation has its own copy of each enclosing function, at the same place.
    for (const DeclContext *scope = &coroutine_; scope; scope = scope->getParent())
      if (cast<Decl>(scope)->getLocation() == cast<Decl>(decl.getDeclContext())->getLocation())
        return Code::name(decl.getName().str());
  }
  std::optional<Code> name = spellTemplateOf(decl);
  const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(&decl);
  if (!name || !specialization)
    return name;
  const auto arguments = spellArguments(*specialization);
  if (!arguments)
    return std::nullopt;
  if (decl.isInStdNamespace() && *arguments == Code("char") &&
      llvm::is_contained<StringRef>({"basic_string", "basic_string_view"}, decl.getName()))
    return *spellScope(decl) + decl.getName().split('_').second.str();
  return *name + "<" + *arguments + ">";
}

std::optional<Code> TypeSpeller::spellTemplateOf(const NamedDecl &specialization) const {
  const auto scope = isReachable(specialization) ? spellScope(specialization) : std::nullopt;
  if (!scope)
    return std::nullopt;
  const std::string name = specialization.getName().str();
  return scope->empty() ? Code::name(name) : *scope + name;
}

std::optional<Code> TypeSpeller::spell(const TemplateArgument &argument) const {
  Code text;
  return appendArgument(argument, text) ? std::optional(text) : std::nullopt;
}

bool TypeSpeller::appendArgument(const TemplateArgument &argument, Code &list) const {
  std::optional<Code> text;
  if (argument.getKind() == TemplateArgument::Pack)
    return llvm::all_of(argument.pack_elements(),
                        [&](const auto &element) { return appendArgument(element, list); });
  if (argument.getKind() == TemplateArgument::Type) {
    text = spell(argument.getAsType());
  } else if (argument.getKind() == TemplateArgument::Integral) {
    const QualType type = argument.getIntegralType();
    const llvm::APSInt value = argument.getAsIntegral();
    if (type->isBooleanType())
      text = value.getBoolValue() ? "true" : "false";
    else if (context_.hasSameType(type, context_.IntTy))
      text = llvm::toString(value, 10);
    else if (const auto name = spell(type); name && value.isRepresentableByInt64())
      text = "static_cast<" + *name + ">(" + llvm::toString(value, 10) + ")";
  } else if (argument.getKind() == TemplateArgument::Template &&
             argument.getAsTemplate().getAsTemplateDecl()) {
    text = spellTemplateOf(*argument.getAsTemplate().getAsTemplateDecl());
  }
  if (text)
    list += (list.empty() ? "" : ", ") + *text;
  return text && lengthOf(list) < (mayUseReserved_ ? 20 : 1) * longestSpelling;
}

std::optional<Code>
TypeSpeller::spellArguments(const ClassTemplateSpecializationDecl &specialization) const {
  const TemplateParameterList &parameters =
      *specialization.getSpecializedTemplate()->getMostRecentDecl()->getTemplateParameters();
  const ArrayRef<TemplateArgument> all = specialization.getTemplateArgs().asArray();
  Code list;
  for (std::size_t i = 0, count = countUndefaulted(specialization); i != count; ++i) {
    const auto *value = dyn_cast<NonTypeTemplateParmDecl>(parameters.getParam(i));
    // A parameter of a fixed integer type takes a plain number.
    if (value && value->getType()->isIntegralType(context_) && !value->isParameterPack() &&
        !value->getType()->isBooleanType() && all[i].getAsIntegral().isRepresentableByInt64())
      list += (list.empty() ? "" : ", ") + llvm::toString(all[i].getAsIntegral(), 10);
    else if (!appendArgument(all[i], list))
      return std::nullopt;
  }
  return list;
}

/// A spelling that a declarator's operators can simply follow.
std::optional<Code> TypeSpeller::spellPrefix(QualType type) const {
  auto text = spell(type);
  if (text && (type->isArrayType() || type->isFunctionType()))
    return rooted(Helper::TypeAlias) + "<" + *text + ">";
  return text;
}

std::optional<Code> TypeSpeller::spellFunction(const FunctionProtoType &function) const {
  Code parameters;
  for (const QualType parameter : function.param_types())
    if (!appendArgument(TemplateArgument(parameter), parameters))
      return std::nullopt;
  const auto result = spellPrefix(function.getReturnType());
  if (!result || function.isVariadic() || function.getMethodQuals() ||
      function.getRefQualifier() != RQ_None || function.getCallConv() != CC_C)
    return std::nullopt;
  return *result + "(" + parameters + ")" + (function.isNothrow() ? " noexcept" : "");
}

std::optional<Code> TypeSpeller::spellUnqualified(const Type &type) const {
  for (const auto &[aliased, name] : aliases_)
    if (context_.hasSameType(aliased, QualType(&type, 0)))
      return name;
  if (const auto *alias = dyn_cast<TypedefType>(&type);
      alias && aliases_.empty() &&
      alias->getDecl()->getDeclContext()->getRedeclContext()->isFileContext())
    if (auto name = spell(*alias->getDecl()))
      return name;
  if (isTypeOfSize(type))
    return standard("size_t");
  if (const QualType inner = type.getLocallyUnqualifiedSingleStepDesugaredType();
      inner.getTypePtr() != &type) {
    auto text = spell(inner);
    // A public name for what has none of its own, such as a container's `iterator`.
    const auto *alias = dyn_cast<TypedefType>(&type);
    return !text && inBody_ && alias ? spell(*alias->getDecl()) : text;
  }

  if (type.isNullPtrType())
    return standard("nullptr_t");
  if (const auto *builtin = dyn_cast<BuiltinType>(&type))
    return builtin->isPlaceholderType()
               ? std::nullopt
               : std::optional<Code>(builtin->getName(context_.getPrintingPolicy()).str());
  if (const auto *tag = dyn_cast<TagType>(&type))
    return spell(*tag->getDecl());
  if (const auto *function = dyn_cast<FunctionProtoType>(&type))
    return spellFunction(*function);
  if (const auto *array = dyn_cast<ConstantArrayType>(&type)) {
    const auto element = spellPrefix(array->getElementType());
    if (!element)
      return std::nullopt;
    return *element + "[" + std::to_string(array->getZExtSize()) + "]";
  }
  if (!isa<PointerType, ReferenceType>(type))
    return std::nullopt;
  const auto pointee = spellPrefix(type.getPointeeType());
  if (!pointee)
    return std::nullopt;
  return *pointee + (endsWith(*pointee, "*") ? "" : " ") +
         (isa<PointerType>(type)           ? "*"
          : isa<LValueReferenceType>(type) ? "&"
                                           : "&&");
}

std::optional<Code> TypeSpeller::spell(QualType type) const {
  if (type.isNull() || type->isInstantiationDependentType() || type->isUndeducedType() ||
      type.hasAddressSpace())
    return std::nullopt;
  auto text = spellUnqualified(*type.getTypePtr());
  if (!text)
    return std::nullopt;
  const Qualifiers inner = QualType(type.getTypePtr(), 0).getQualifiers();
  const std::string qualifiers =
      Qualifiers::fromCVRMask(type.getLocalCVRQualifiers() & ~inner.getCVRQualifiers() &
                              ~Qualifiers::Restrict)
          .getAsString();
  if (qualifiers.empty() || type->isReferenceType())
    return text;
  if (endsWith(*text, "]") && hasAnyOf(*text, "*"))
    return std::nullopt;
  return endsWith(*text, "*") ? *text + qualifiers : qualifiers + " " + *text;
}

} // namespace decoro
