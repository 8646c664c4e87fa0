//===- Lists.cpp - The type, the length and the members of a list ---------===//

#include "spell/Lists.h"

#include "analysis/Defaults.h"
#include "spell/CommonType.h"
#include "spell/Expressions.h"

using namespace clang;

namespace decoro {
namespace {

/// Returns false if a member cannot be built by itself.
bool findMembers(const Aggregate &list, const Code &path, Site &site, const TypeSpeller &speller,
                 std::vector<Member> &members) {
  const auto add = [&](const Code &member, QualType type, const Expr *init,
                       const FieldDecl *field = nullptr) {
    const Expr *core = init ? operandAt(init).core : nullptr;
    if (const auto *inner = dyn_cast_if_present<InitListExpr>(core);
        inner && !site.syntax.isWritten(*inner) && inner->getNumInits() != 0)
      return findMembers({inner->getType(), inner->inits(), inner->getInitializedFieldInUnion()},
                         member, site, speller, members);
    const bool isWritten = core && writtenRange(core).isValid() &&
                           site.source.kind(site.rangeOf(core).begin) != tok::r_brace;
    members.push_back({member, path, type, field, list.type->isArrayType(), isWritten ? "" : "{}"});
    const auto *fallback = dyn_cast_if_present<CXXDefaultInitExpr>(core);
    if (!fallback)
      return isWritten || askedBy(core) == Asked::Nothing;
    ExpressionSpeller printer(site, speller, fallback->getUsedLocation(), path);
    members.back().byDefault = printer.print(operandAt(fallback->getExpr()).core);
    return printer.isComplete() &&
           !(type->isReferenceType() && hasTemporary(fallback->getExpr(), site));
  };
  if (const ConstantArrayType *array = site.ast.getAsConstantArrayType(list.type)) {
    for (std::uint64_t i = 0; i != array->getZExtSize(); ++i)
      if (!add(path + "[" + std::to_string(i) + "]", array->getElementType(),
               i < list.inits.size() ? list.inits[i] : nullptr))
        return false;
    return true;
  }
  const CXXRecordDecl *record = list.type->getAsCXXRecordDecl();
  unsigned index = 0;
  for (const CXXBaseSpecifier &base : record->bases()) {
    const auto spelled = speller.spell(base.getType());
    if (!spelled || !add("static_cast<const " + *spelled + " &>(" + path + ")", base.getType(),
                         list.inits[index++]))
      return false;
  }
  return llvm::all_of(record->fields(), [&](const FieldDecl *field) {
    return field->isUnnamedBitField() || (record->isUnion() && field != list.unionField) ||
           (field->getIdentifier() &&
            add(path + "." + field->getName().str(), field->getType(), list.inits[index++], field));
  });
}

} // namespace

SmallVector<UnexpandedParameterPack> packsIn(const Expr &pattern, Sema &sema) {
  SmallVector<UnexpandedParameterPack> packs;
  sema.collectUnexpandedParameterPacks(const_cast<Expr *>(&pattern), packs);
  return packs;
}

Code lengthOf(const Expr &pattern, const Site &site) {
  const TokenIndex name = site.indexOf(packsIn(pattern, site.sema).front().second);
  return "sizeof...(" + Code::name(site.source.spelling(name)) + ")";
}

Code lengthOfList(const Expr *core, const Site &site) {
  Code packs;
  std::size_t single = 0;
  for (const Operand &element : site.syntax.operandsOf(core))
    if (const auto *expansion = dyn_cast<PackExpansionExpr>(element.core))
      packs += lengthOf(*expansion->getPattern(), site) + " + ";
    else
      ++single;
  return packs + std::to_string(single);
}

Code writtenTypeOf(const Expr *core, const Site &site) {
  const TokenRange range = site.rangeOf(core);
  SmallVector<TypeIn> types;
  for (const Use &use : site.facts.usesOf(core))
    types.push_back({use.core->getType().getUnqualifiedType(), use.instance});
  if (const auto spelled = (isBareList(core) ? spellAtAnyCost : spellForAll)(types, site))
    return *spelled;
  if (isBareList(core))
    site.refuse(range, "the type of this list cannot be named here", "write the type before it");
  return TokenRange{range.begin, site.syntax.partnerOf(range.end - 1)};
}

std::optional<std::vector<Member>> membersOf(const Use &list, const Code &path, Site &site) {
  const std::optional<Aggregate> aggregate = aggregateOf(list.core);
  std::vector<Member> members;
  if (!aggregate || !findMembers(*aggregate, path, site,
                                 site.speller.inside(site.sema, *list.instance, false), members))
    return std::nullopt;
  return members;
}

Code arrayOf(ArrayRef<Member> members) {
  const auto ownerOf = [](const Member &member) {
    return member.isElement && member.byDefault.empty() ? member.owner : Code();
  };
  return !members.empty() && llvm::all_equal(llvm::map_range(members, ownerOf))
             ? ownerOf(members[0])
             : Code();
}

} // namespace decoro
