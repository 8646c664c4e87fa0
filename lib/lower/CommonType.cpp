//===- CommonType.cpp - One spelling for a type in every instantiation ----===//

#include "lower/CommonType.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {
namespace {

using Spelling = std::optional<std::string>;

class Unifier {
public:
  Unifier(const Context &context, bool mayUseReserved)
      : context_(context), mayUseReserved_(mayUseReserved) {}

  Spelling spell(ArrayRef<TypeIn> all) const {
    for (const bool useParameters : {false, true})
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
    const std::vector<std::string> tests = context_.speller.testsFor(
        context_.sema, llvm::map_to_vector(all, [](const TypeIn &each) { return each.instance; }));
    llvm::MapVector<StringRef, std::string> rows;
    for (const auto &[test, each] : llvm::zip(tests, all)) {
      const Spelling type = spell(each);
      if (!type || rows.insert({test, *type}).first->second != *type)
        return std::nullopt;
    }
    if (rows.empty())
      return std::nullopt;
    std::string text = rows.back().second;
    for (const auto &[test, type] : llvm::reverse(rows))
      if (type != rows.back().second)
        text = context_.standard("conditional_t<") + test.str() + ", " + type + ", " + text + ">";
    return text;
  }

private:
  Speller spellerFor(const TypeIn &each, bool useParameters = false) const {
    return context_.speller.inside(context_.sema, *each.instance, useParameters, mayUseReserved_);
  }

  static Spelling agreed(ArrayRef<TypeIn> all, llvm::function_ref<Spelling(const TypeIn &)> spell) {
    const Spelling first = all.empty() ? std::nullopt : spell(all.front());
    const auto agrees = [&](const TypeIn &each) { return spell(each) == first; };
    return first && llvm::all_of(all.drop_front(), agrees) ? first : std::nullopt;
  }

  /// Spells a part of each type. A null part means that the type has none.
  Spelling spellPart(ArrayRef<TypeIn> all, llvm::function_ref<QualType(QualType)> partOf) const {
    SmallVector<TypeIn> parts;
    for (const TypeIn &each : all)
      if (parts.emplace_back(TypeIn{partOf(each.type), each.instance}).type.isNull())
        return std::nullopt;
    return spell(parts);
  }

  /// The template parameter that has just that value in each instance.
  Spelling parameterFor(ArrayRef<TypeIn> all, ArrayRef<TemplateArgument> values) const {
    const ASTContext &ast = context_.ast;
    for (const auto &candidate : context_.speller.bindingsOf(context_.sema, *all[0].instance))
      if (llvm::all_of(llvm::zip(all, values), [&](const auto &pair) {
            const auto &[each, value] = pair;
            return llvm::any_of(context_.speller.bindingsOf(context_.sema, *each.instance),
                                [&](const Speller::Binding &binding) {
                                  return binding.name == candidate.name &&
                                         ast.isSameTemplateArgument(binding.value, value);
                                });
          }))
        return candidate.name;
    return std::nullopt;
  }

  /// The same qualifier, pointer or reference on each.
  Spelling derived(ArrayRef<TypeIn> all) const {
    const QualType first = all.front().type.getCanonicalType();
    Spelling inner = spellPart(all, [first](QualType type) {
      if (first.isLocalConstQualified())
        return type.isConstQualified() && !type.isVolatileQualified() ? type.getUnqualifiedType()
                                                                      : QualType();
      return first->isPointerOrReferenceType() && !type.hasQualifiers() &&
                     type.getCanonicalType()->getTypeClass() == first->getTypeClass()
                 ? type->getPointeeType()
                 : QualType();
    });
    if (!inner)
      return std::nullopt;
    return asOneName(*inner, context_) + (first.isLocalConstQualified()    ? " const"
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
    std::vector<std::string> arguments;
    for (std::size_t i = 0; i != lists.front().size(); ++i) {
      const Spelling text =
          argument(all, llvm::map_to_vector(lists, [i](const auto &list) { return list[i]; }));
      if (!text)
        return std::nullopt;
      arguments.push_back(*text);
    }
    return *name + "<" + llvm::join(arguments, ", ") + ">";
  }

  Spelling argument(ArrayRef<TypeIn> all, ArrayRef<TemplateArgument> values) const {
    const TemplateArgument *value = values.begin();
    if (value->getKind() == TemplateArgument::Type)
      return spellPart(all, [&](QualType) { return value++->getAsType(); });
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
      return memberOf(each.type) ? Spelling(memberOf(each.type)->getName()) : std::nullopt;
    });
    const Spelling owner = !name ? std::nullopt : spellPart(all, [&](QualType type) -> QualType {
      return context_.ast.getCanonicalTagType(cast<TagDecl>(memberOf(type)->getDeclContext()));
    });
    return owner ? Spelling(
                       "typename " +
                       StringRef(*owner).drop_front(owner->starts_with("typename ") ? 9 : 0).str() +
                       "::" + *name)
                 : std::nullopt;
  }

  const Context &context_;
  bool mayUseReserved_;
};

} // namespace

std::optional<std::string> spellForAll(ArrayRef<TypeIn> all, const Context &context) {
  return Unifier(context, false).spell(all);
}

std::optional<std::string> spellAtAnyCost(ArrayRef<TypeIn> all, const Context &context) {
  for (const bool mayUseReserved : {false, true}) {
    const Unifier unifier(context, mayUseReserved);
    if (Spelling text = unifier.spell(all))
      return text;
    if (Spelling text = unifier.table(all))
      return text;
  }
  return std::nullopt;
}

std::string asOneName(const std::string &type, const Context &context) {
  const bool hasSuffix = type.ends_with("]") || type.ends_with(")") || type.ends_with("noexcept");
  return hasSuffix ? context.runtime("type<") + type + ">" : type;
}

} // namespace decoro
