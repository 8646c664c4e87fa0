//===- Storage.cpp - The type of a slot, and how a value gets into it -----===//
//
// Each instantiation has its own plan for an operand, but the template is lowered once. So each
// slot's type is a rule that gives the right answer for all of them: the operand's own type where
// that will do, else one spelling of the converted type, else a choice by the operand's type.
//
//===----------------------------------------------------------------------===//

#include "lower/keep/Storage.h"

#include "analysis/ByValue.h"
#include "analysis/Identity.h"
#include "spell/CommonType.h"

#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace decoro {
namespace {

using Way = Storage::Way;

QualType bare(QualType type) { return type.getNonReferenceType().getUnqualifiedType(); }

bool isPinnedAs(QualType value, QualType kept, const ASTContext &ast) {
  return ast.hasSameType(kept, bare(value)->isScalarType() ? bare(value) : value);
}

/// Whether an edit of a header may give it another type, while its old one keeps its name.
bool mayChangeType(const Expr *core, const Certainty &certainty) {
  if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(core))
    core = operandAt(suspension->getResumeExpr()).core;
  const auto *call = dyn_cast<CallExpr>(core);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (callee && certainty.holds(callee->getLocation()) && !callee->isTemplateInstantiation() &&
      !callee->getDeclaredReturnType()->getContainedDeducedType())
    return false;
  // The element of a range changes with its iterator, which has a check of its own.
  if (const auto *element = dyn_cast_if_present<CXXOperatorCallExpr>(call);
      element && callee && isStandard(*callee))
    if (const auto *iterator = dyn_cast<DeclRefExpr>(element->getArg(0)->IgnoreImpCasts());
        iterator && iterator->getDecl()->isImplicit())
      return false;
  return !isa<CXXConstructExpr, ExplicitCastExpr>(core) && !certainty.ofExpression(core);
}

/// Gives a dependent operand a field, where one type and one way to build it serve every instance.
bool findField(Storage &storage, const ValueFacts &known, bool asItIs, const Site &site) {
  const ArrayRef<QualType> types = storage.samples;
  const auto all = [types](auto test) { return llvm::all_of(types, test); };
  const bool areScalars =
      all([](QualType type) { return type->isScalarType() && !type.hasQualifiers(); });
  const bool areReferences = all([](QualType type) { return type->isReferenceType(); });
  const bool areNew =
      asItIs && all([](QualType type) { return type->isRecordType() || type->isScalarType(); });
  SmallVector<TypeIn> spelled;
  for (const auto &[type, use] : llvm::zip(types, known.uses))
    spelled.push_back({type, use.instance});
  const std::optional<Code> type = asItIs && !known.type.empty() ? known.type
                                   : areScalars || areReferences || areNew
                                       ? spellForField(spelled, site)
                                       : std::nullopt;
  if (!type)
    return false;
  storage.type = *type;
  storage.early = true;
  storage.way = areReferences ? Way::Bind
                : areScalars  ? Way::Assign
                : areNew      ? Way::Elide
                              : Way::Convert;
  storage.needsDestruction = !areScalars && !areReferences && !all([&](QualType each) {
    return site.options.tracked && !each.isDestructedType();
  });
  return true;
}

} // namespace

void measure(Slot &slot, ArrayRef<QualType> types, const ASTContext &ast) {
  for (QualType type : types) {
    if (type->isReferenceType())
      type = ast.VoidPtrTy;
    if (type->isDependentType() || type->isIncompleteType() || type->isUndeducedType() ||
        !type->isConstantSizeType())
      continue;
    const TypeInfoChars info = ast.getTypeInfoInChars(type);
    slot.size = std::max<std::uint64_t>(slot.size, info.Width.getQuantity());
    slot.align = std::max<std::uint64_t>(slot.align, info.Align.getQuantity());
  }
  if (slot.size == 0)
    slot.size = slot.align = ast.getTypeSizeInChars(ast.VoidPtrTy).getQuantity();
}

Storage storageFor(ArrayRef<QualType> types, bool dependent, const Site &site) {
  Storage storage;
  storage.samples.assign(types.begin(), types.end());
  if (dependent || types.empty())
    return storage;
  const QualType type = types.front();
  storage.needsDestruction = type.isDestructedType() != QualType::DK_none ||
                             (type->isRecordType() && !site.variables.certainty.ofType(type));
  if (type->isReferenceType())
    storage.way = Way::Bind;
  else if (type->isScalarType() && !type.hasQualifiers())
    storage.way = Way::Assign;
  // Local classes are not dependent in name, but each instantiation has its own.
  const auto isSame = [&](QualType other) { return site.ast.hasSameType(other, type); };
  if (const auto spelled = site.speller.spell(type); spelled && llvm::all_of(types, isSame)) {
    storage.type = *spelled;
    storage.early = true;
    if (type->isRecordType())
      storage.way = Way::Elide;
  }
  return storage;
}

Storage coreStorage(const ValueFacts &known, ArrayRef<Plan> plans, const Site &site) {
  const ASTContext &ast = site.ast;
  SmallVector<QualType> types;
  bool asItIs = true, decayed = true, pinned = true;
  for (const auto &[use, plan] : llvm::zip(known.uses, plans)) {
    const QualType value = categoryOf(*use.core, ast);
    const QualType kept = plan.core ? plan.core->type : value;
    if (!plan.core && plan.later.empty() && use.core->isPRValue() && mustNotMove(plan, site))
      site.refuse(known.range,
                  "this operand is a temporary in one instantiation, and initialises a "
                  "parameter directly in another",
                  "make the call in a function of its own, and await that", use.instance);
    types.push_back(kept);
    asItIs &= ast.hasSameType(kept, value);
    decayed &= ast.hasSameType(kept, bare(value));
    pinned &= isPinnedAs(value, kept, ast);
  }
  Storage storage = storageFor(types, known.dependent, site);
  storage.decays = decayed && !asItIs;
  const bool isField = known.dependent && findField(storage, known, asItIs, site);
  if (mustNotBeReturned(known.uses, site))
    storage.way = Way::Elide;
  storage.isChecked =
      (isField && !site.options.tracked) || llvm::any_of(known.uses, [&](const Use &use) {
        return mayChangeType(unparenthesized(use.core), site.variables.certainty);
      });
  // Rather than a bit and a step for a destructor that a header might add, the output has a check.
  if (storage.early && storage.needsDestruction && storage.way == Way::Elide &&
      llvm::all_of(types, [](QualType type) {
        return type->isRecordType() && !type.isDestructedType() &&
               !isStandard(*type->getAsCXXRecordDecl());
      })) {
    storage.type = Helper::Trivial + "<" + storage.type + ">";
    storage.needsDestruction = false;
  }
  if (!asItIs && !decayed && pinned && !isField) {
    storage.prefix = Helper::Pinned + "<";
    storage.suffix = ">";
  }
  return storage;
}

std::optional<Storage> convertedStorage(const ValueFacts &known,
                                        ArrayRef<const Intermediate *> column,
                                        ArrayRef<QualType> values, bool isBare, const Site &site) {
  const ASTContext &ast = site.ast;
  SmallVector<TypeIn> targets, related, all;
  SmallVector<QualType> types;
  for (std::size_t i = 0; i != column.size(); ++i) {
    types.push_back(column[i] ? column[i]->type : values[i]);
    all.push_back({types.back(), known.uses[i].instance});
    related.push_back({bare(types.back()), known.uses[i].instance});
    if (column[i])
      targets.push_back(all.back());
  }
  const bool everywhere = targets.size() == column.size();
  Storage storage = storageFor(
      types,
      !everywhere ||
          llvm::any_of(types, [&](QualType type) { return !ast.hasSameType(type, types.front()); }),
      site);
  if (storage.way == Way::Elide || (storage.way == Way::Assign && known.dependent))
    storage.way = Way::Convert;
  if (types.front()->isArrayType())
    storage.way = Way::Array;
  if (storage.early)
    return storage;
  if (const auto spelled = spellForAll(targets, site); spelled && everywhere) {
    storage.type = *spelled;
    return storage;
  }

  // A copy has the type of the original, whether or not that has a name.
  if (everywhere && !isBare && llvm::all_of(column, [&](const Intermediate *made) {
        return made->kind == Intermediate::Kind::Convert &&
               ast.hasSameType(made->type, bare(made->from));
      })) {
    storage.decays = true;
    return storage;
  }

  const Way typed = std::exchange(storage.way, Way::Convert);
  const auto atAnyCost = [&]() -> std::optional<Storage> {
    const auto spelled = spellAtAnyCost(all, site);
    if (!spelled)
      return std::nullopt;
    storage.type = *spelled;
    storage.way = everywhere ? typed : Way::Convert;
    return storage;
  };
  if (isBare)
    return atAnyCost();
  storage.suffix = ">";
  const bool isOnlyConverted = llvm::all_of(column, [&](const Intermediate *made) {
    return !made || (made->temporary && !ast.hasSameType(bare(made->from), bare(made->type)));
  });
  const auto spelled = spellForAll(related, site);
  if (isOnlyConverted && (spelled || !known.castBrackets.empty())) {
    // The closing bracket may be half of a `>>`, so the cast's own brackets are used again.
    storage.prefix =
        Helper::Bound + "<" +
        (spelled ? *spelled : site.standard("remove_reference_t") + Code(known.castBrackets)) +
        ", ";
    return storage;
  }

  // A table from the operand's type to the slot's.
  llvm::MapVector<const Type *, Code> table;
  for (std::size_t i = 0; i != column.size(); ++i) {
    const auto from = spellForAll({{bare(values[i]), all[i].instance}}, site);
    const auto to = spellForAll(all[i], site);
    if (column[i] && (!from || !to))
      return atAnyCost();
    const Code row = column[i] ? *from + ", " + *to + ", " : "";
    if (table.insert({bare(values[i]).getCanonicalType().getTypePtr(), row}).first->second != row)
      return atAnyCost();
  }
  storage.prefix = "typename " + Helper::Conversions + "<";
  for (const auto &[from, row] : table)
    storage.prefix += row;
  storage.prefix += "void>::template " + Helper::ConversionOf + "<";
  return storage;
}

} // namespace decoro
