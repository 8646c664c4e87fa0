//===- CommonType.cpp - One spelling for a type in every instantiation ----===//

#include "spell/CommonType.h"

#include "compat/Ast.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {
namespace {

using Spelling = std::optional<Code>;

class Unifier {
public:
  Unifier(const Site &site, bool mayUseReserved) : site_(site), mayUseReserved_(mayUseReserved) {}

  Spelling spell(ArrayRef<TypeIn> all, bool prefersParameters = false) const {
    for (const bool useParameters : {prefersParameters, !prefersParameters})
      if (Spelling text = agreed(all, [&](const TypeIn &each) {
            return spellerFor(each, useParameters).spell(each.type);
          }))
        return text;
    if (all.size() < 2)
      return std::nullopt;
    const auto asArgument = [](const TypeIn &each) { return TemplateArgument(each.type); };
    if (Spelling name = parameterFor(all, llvm::map_to_vector(all, asArgument)))
      return name;
    if (Spelling text = derived(all))
      return text;
    Spelling text = specialization(all);
    return text ? text : member(all);
  }

  /// `conditional_t<is_same_v<T, int>, A, B>`
  Spelling table(ArrayRef<TypeIn> all) const {
    const std::vector<Code> tests = site_.speller.testsFor(
        site_.sema, llvm::map_to_vector(all, [](const TypeIn &each) { return each.instance; }));
    CodeTable rows;
    for (const auto &[test, each] : llvm::zip(tests, all)) {
      const Spelling type = spell(each);
      if (!type || !rows.agrees(test, *type))
        return std::nullopt;
    }
    if (rows.empty())
      return std::nullopt;
    Code text = rows.back().second;
    for (const auto &[test, type] : llvm::reverse(rows))
      if (type != rows.back().second)
        text = site_.standard("conditional_t<") + test + ", " + type + ", " + text + ">";
    return text;
  }

private:
  TypeSpeller spellerFor(const TypeIn &each, bool useParameters = false) const {
    return site_.speller.inside(site_.sema, *each.instance, useParameters, mayUseReserved_);
  }

  static Spelling agreed(ArrayRef<TypeIn> all, llvm::function_ref<Spelling(const TypeIn &)> spell) {
    const Spelling first = all.empty() ? std::nullopt : spell(all.front());
    const auto agrees = [&](const TypeIn &each) { return spell(each) == first; };
    return first && llvm::all_of(all.drop_front(), agrees) ? first : std::nullopt;
  }

  /// Spells something inside each type. Null means that a type has no such thing.
  Spelling spellEach(ArrayRef<TypeIn> all, llvm::function_ref<QualType(QualType)> inner) const {
    SmallVector<TypeIn> inners;
    for (const TypeIn &each : all)
      if (inners.emplace_back(TypeIn{inner(each.type), each.instance}).type.isNull())
        return std::nullopt;
    return spell(inners);
  }

  /// The template parameter that has just that value in each instance.
  Spelling parameterFor(ArrayRef<TypeIn> all, ArrayRef<TemplateArgument> values) const {
    const ASTContext &ast = site_.ast;
    for (const auto &candidate : site_.speller.bindingsOf(site_.sema, *all[0].instance))
      if (llvm::all_of(llvm::zip(all, values), [&](const auto &pair) {
            const auto &[each, value] = pair;
            return llvm::any_of(site_.speller.bindingsOf(site_.sema, *each.instance),
                                [&](const TypeSpeller::Binding &binding) {
                                  return binding.name == candidate.name &&
                                         isSameArgument(ast, binding.value, value);
                                });
          }))
        return candidate.name;
    return std::nullopt;
  }

  /// The same qualifier, pointer or reference on each.
  Spelling derived(ArrayRef<TypeIn> all) const {
    const QualType first = all.front().type.getCanonicalType();
    Spelling inner = spellEach(all, [first](QualType type) {
      if (first.isLocalConstQualified())
        return type.isConstQualified() && !type.isVolatileQualified() && !type->isArrayType()
                   ? type.getUnqualifiedType()
                   : QualType();
      return isPointerOrReference(first) && !type.hasQualifiers() &&
                     type.getCanonicalType()->getTypeClass() == first->getTypeClass()
                 ? type->getPointeeType()
                 : QualType();
    });
    if (!inner)
      return std::nullopt;
    return asOneName(*inner) + (first.isLocalConstQualified()    ? " const"
                                : first->isPointerType()         ? " *"
                                : first->isLValueReferenceType() ? " &"
                                                                 : " &&");
  }

  Spelling specialization(ArrayRef<TypeIn> all) const {
    std::vector<SmallVector<TemplateArgument>> lists;
    std::size_t needed = 0;
    const Spelling name = agreed(all, [&](const TypeIn &each) -> Spelling {
      const auto *record =
          dyn_cast_if_present<ClassTemplateSpecializationDecl>(each.type->getAsCXXRecordDecl());
      if (!record || each.type.hasQualifiers())
        return std::nullopt;
      needed = std::max(needed, countUndefaulted(*record));
      return spellerFor(each).spellTemplateOf(*record);
    });
    if (!name)
      return std::nullopt;
    for (const TypeIn &each : all) {
      SmallVector<TemplateArgument> &list = lists.emplace_back();
      const auto &record = *cast<ClassTemplateSpecializationDecl>(each.type->getAsCXXRecordDecl());
      for (const TemplateArgument &argument : record.getTemplateArgs().asArray().take_front(needed))
        llvm::append_range(list, argument.getKind() == TemplateArgument::Pack
                                     ? argument.pack_elements()
                                     : ArrayRef(argument));
      if (list.size() != lists.front().size())
        return std::nullopt;
    }
    std::vector<Code> arguments;
    for (std::size_t i = 0; i != lists.front().size(); ++i) {
      const Spelling text =
          argument(all, llvm::map_to_vector(lists, [i](const auto &list) { return list[i]; }));
      if (!text)
        return std::nullopt;
      arguments.push_back(*text);
    }
    return *name + "<" + joined(arguments) + ">";
  }

  Spelling argument(ArrayRef<TypeIn> all, ArrayRef<TemplateArgument> values) const {
    const TemplateArgument *value = values.begin();
    if (value->getKind() == TemplateArgument::Type)
      return spellEach(all, [&](QualType) { return value++->getAsType(); });
    Spelling text =
        agreed(all, [&](const TypeIn &each) { return spellerFor(each).spell(*value++); });
    return text ? text : parameterFor(all, values);
  }

  /// `typename Owner<T>::name`
  Spelling member(ArrayRef<TypeIn> all) const {
    const auto memberOf = [](QualType type) -> const NamedDecl * {
      const auto *alias = type->getAs<TypedefType>();
      const NamedDecl *decl =
          alias ? alias->getDecl() : cast_if_present<NamedDecl>(type->getAsTagDecl());
      return decl && !type.hasQualifiers() && decl->getIdentifier() &&
                     decl->getAccess() == AS_public && !isa<ClassTemplateSpecializationDecl>(decl)
                 ? decl
                 : nullptr;
    };
    const Spelling name = agreed(all, [&](const TypeIn &each) {
      return memberOf(each.type) ? Spelling(memberOf(each.type)->getName().str()) : std::nullopt;
    });
    const Spelling owner = !name ? std::nullopt : spellEach(all, [&](QualType type) -> QualType {
      return typeOfTag(*cast<TagDecl>(memberOf(type)->getDeclContext()));
    });
    if (!owner)
      return std::nullopt;
    // An owner that is itself such a member has the keyword already.
    const bool hasKeyword = owner->pieces().front() == typenameKeyword.pieces().front();
    return (hasKeyword ? Code() : typenameKeyword + " ") + *owner + "::" + *name;
  }

  const Code typenameKeyword = Code::name("typename");
  const Site &site_;
  bool mayUseReserved_;
};

} // namespace

std::optional<Code> spellForAll(ArrayRef<TypeIn> all, const Site &site) {
  return Unifier(site, false).spell(all);
}

std::optional<Code> spellForField(ArrayRef<TypeIn> all, const Site &site) {
  // In an instance that lacks the object, its type could be an error, or have no size.
  llvm::SmallPtrSet<const FunctionDecl *, 4> instances;
  for (const TypeIn &each : all)
    if (!each.instance->isDependentContext() && !each.type->isVoidType())
      instances.insert(each.instance);
  if (instances.empty() || instances.size() != site.coroutine.instances.size())
    return std::nullopt;
  for (const bool prefersParameters : {true, false})
    if (Spelling text = Unifier(site, false).spell(all, prefersParameters);
        text && site.isEarly(*text))
      return text;
  return std::nullopt;
}

std::optional<Code> spellAtAnyCost(ArrayRef<TypeIn> all, const Site &site) {
  for (const bool mayUseReserved : {false, true}) {
    const Unifier unifier(site, mayUseReserved);
    if (Spelling text = unifier.spell(all))
      return text;
    if (Spelling text = unifier.table(all))
      return text;
  }
  return std::nullopt;
}

} // namespace decoro
