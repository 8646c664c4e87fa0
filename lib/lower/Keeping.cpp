//===- Keeping.cpp - Putting a value into slots ---------------------------===//
//
// Each instantiation has its own plan for an operand, but the template is lowered once. So each
// slot's type is a rule that gives the right answer for all of them: the operand's own type where
// that will do, else one spelling of the converted type, else a choice by the operand's type.
//
//===----------------------------------------------------------------------===//

#include "lower/CommonType.h"
#include "lower/Identity.h"
#include "lower/Lowering.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {
namespace {

using Build = Storage::Build;

QualType bare(QualType type) { return type.getNonReferenceType().getUnqualifiedType(); }

QualType valueAfter(const Stage &stage, const ASTContext &ast) {
  return stage.type->isReferenceType() ? stage.type : ast.getRValueReferenceType(stage.type);
}

bool isPinnedAs(QualType value, QualType kept, const ASTContext &ast) {
  return ast.hasSameType(kept, bare(value)->isScalarType() ? bare(value) : value);
}

/// How many calls of operator-> lead to each of the temporaries that they return.
SmallVector<unsigned> arrowsOf(const Plan &plan) {
  SmallVector<unsigned> counts;
  for (const Stage &stage : plan.later)
    if (stage.kind == Stage::Kind::Arrow)
      counts.push_back(stage.arrows);
  return counts;
}

bool isStaticMember(const Use &use) {
  const auto *member = dyn_cast<MemberExpr>(use.core->IgnoreParens());
  return member && isa<VarDecl>(member->getMemberDecl());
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
  return !isa<CXXConstructExpr, ExplicitCastExpr>(core) && !certainty.ofExpression(core);
}

} // namespace

bool isOneToken(const Code &code) {
  const auto &pieces = code.pieces();
  return pieces.size() == 1 && pieces[0].range.end == pieces[0].range.begin + 1;
}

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

Code Lowering::lvalueOf(const Value &value) const {
  if (!value.slot.empty())
    return "*" + value.slot;
  return isOneToken(value.code) ? value.code : context_.runtime("lvalue(") + value.code + ")";
}

Code Lowering::memberOf(const Value &value) const {
  return value.slot.empty() ? lvalueOf(value) + "." : Code(value.slot + "->");
}

Storage Lowering::storageFor(ArrayRef<QualType> types, bool dependent) const {
  Storage storage;
  storage.samples.assign(types.begin(), types.end());
  if (dependent || types.empty())
    return storage;
  const QualType type = types.front();
  storage.needsDestruction = type.isDestructedType() != QualType::DK_none ||
                             (type->isRecordType() && !context_.variables.certainty.ofType(type));
  if (type->isReferenceType())
    storage.build = Build::Bind;
  else if (type->isScalarType() && !type.hasQualifiers())
    storage.build = Build::Assign;
  // Local classes are not dependent in name, but each instantiation has its own.
  const auto isSame = [&](QualType other) { return context_.ast.hasSameType(other, type); };
  if (const auto spelled = context_.speller.spell(type); spelled && llvm::all_of(types, isSame)) {
    storage.type = *spelled;
    storage.early = true;
    if (type->isRecordType())
      storage.build = Build::Elide;
  }
  return storage;
}

Storage Lowering::coreStorage(const Subject &subject, ArrayRef<Plan> plans) const {
  const ASTContext &ast = context_.ast;
  SmallVector<QualType> types;
  bool asItIs = true, decayed = true, pinned = true;
  for (const auto &[use, plan] : llvm::zip(subject.uses, plans)) {
    const QualType value = categoryOf(*use.core, ast);
    const QualType kept = plan.core ? plan.core->type : value;
    if (!plan.core && plan.later.empty() && use.core->isPRValue() && mustNotMove(plan))
      context_.refuse(subject.range,
                      "this operand is a temporary in one instantiation, and initialises a "
                      "parameter directly in another",
                      "make the call in a function of its own, and await that", use.instance);
    types.push_back(kept);
    asItIs &= ast.hasSameType(kept, value);
    decayed &= ast.hasSameType(kept, bare(value));
    pinned &= isPinnedAs(value, kept, ast);
  }
  Storage storage = storageFor(types, subject.dependent);
  storage.decays = decayed && !asItIs;
  if (mustNotBeReturned(subject.uses, context_))
    storage.build = Build::Elide;
  storage.isChecked = llvm::any_of(subject.uses, [this](const Use &use) {
    return mayChangeType(unparenthesized(use.core), context_.variables.certainty);
  });
  if (!asItIs && !decayed && pinned) {
    storage.prefix = context_.runtime("pinned<");
    storage.suffix = ">";
  }
  return storage;
}

/// `column` has the conversion that each use wants, or null, and `values` what each would convert.
std::optional<Storage> Lowering::convertedStorage(const Subject &subject,
                                                  ArrayRef<const Stage *> column,
                                                  ArrayRef<QualType> values, bool isBare) const {
  const ASTContext &ast = context_.ast;
  SmallVector<TypeIn> targets, related, all;
  SmallVector<QualType> types;
  for (std::size_t i = 0; i != column.size(); ++i) {
    types.push_back(column[i] ? column[i]->type : values[i]);
    all.push_back({types.back(), subject.uses[i].instance});
    related.push_back({bare(types.back()), subject.uses[i].instance});
    if (column[i])
      targets.push_back(all.back());
  }
  const bool everywhere = targets.size() == column.size();
  Storage storage = storageFor(types, !everywhere || llvm::any_of(types, [&](QualType type) {
                                 return !ast.hasSameType(type, types.front());
                               }));
  if (storage.build == Build::Elide || (storage.build == Build::Assign && subject.dependent))
    storage.build = Build::Convert;
  if (types.front()->isArrayType())
    storage.build = Build::Array;
  if (storage.early)
    return storage;
  if (const auto spelled = spellForAll(targets, context_); spelled && everywhere) {
    storage.type = *spelled;
    return storage;
  }

  // A copy has the type of the original, whether or not that has a name.
  if (everywhere && !isBare && llvm::all_of(column, [&](const Stage *stage) {
        return stage->kind == Stage::Kind::Convert &&
               ast.hasSameType(stage->type, bare(stage->from));
      })) {
    storage.decays = true;
    return storage;
  }

  const Build typed = std::exchange(storage.build, Build::Convert);
  const auto atAnyCost = [&]() -> std::optional<Storage> {
    const auto spelled = spellAtAnyCost(all, context_);
    if (!spelled)
      return std::nullopt;
    storage.type = *spelled;
    storage.build = everywhere ? typed : Build::Convert;
    return storage;
  };
  if (isBare)
    return atAnyCost();
  storage.suffix = ">";
  const bool isOnlyConverted = llvm::all_of(column, [&](const Stage *stage) {
    return !stage || (stage->temporary && !ast.hasSameType(bare(stage->from), bare(stage->type)));
  });
  const auto spelled = spellForAll(related, context_);
  if (isOnlyConverted && (spelled || !subject.castTarget.empty())) {
    storage.prefix = context_.runtime("bound<") + (spelled ? *spelled : subject.castTarget) + ", ";
    return storage;
  }

  // A table from the operand's type to the slot's.
  llvm::MapVector<const Type *, std::string> table;
  for (std::size_t i = 0; i != column.size(); ++i) {
    const auto from = spellForAll({{bare(values[i]), all[i].instance}}, context_);
    const auto to = spellForAll(all[i], context_);
    if (column[i] && (!from || !to))
      return atAnyCost();
    const std::string row = column[i] ? *from + ", " + *to + ", " : "";
    if (table.insert({bare(values[i]).getCanonicalType().getTypePtr(), row}).first->second != row)
      return atAnyCost();
  }
  storage.prefix = "typename " + context_.runtime("conversions<");
  for (const auto &[from, row] : table)
    storage.prefix += row;
  storage.prefix += "void>::template of<";
  return storage;
}

Purpose Lowering::temporaryPurpose(bool extended) const {
  Purpose purpose{"temporary", Slot::Role::Temporary, builder_.suspendsLater(), std::nullopt, {}};
  if (extended && extending_) {
    purpose.crosses |= extending_->inTheWay;
    purpose.life = {extending_->life.begin, extending_->scope.end};
  }
  return purpose;
}

Purpose Lowering::argumentPurpose() const {
  Purpose purpose = temporaryPurpose(false);
  purpose.name = "argument";
  return purpose;
}

Slot Lowering::slotFor(const Storage &storage, TokenRange origin, const Purpose &purpose) {
  Slot slot;
  slot.variable = purpose.variable;
  slot.name = purpose.variable.empty() ? context_.numberedName(purpose.name) : purpose.variable;
  slot.role = purpose.role;
  slot.home = purpose.crosses ? Slot::Home::Field : Slot::Home::Stack;
  slot.isBrief = purpose.isReplayed && !purpose.crosses;
  slot.life = purpose.life.value_or(builder_.expressionRange());
  slot.origin = origin;
  slot.type = storage.type;
  measure(slot, storage.samples, context_.ast);
  slot.reason = reasonFor(purpose, origin);
  return slot;
}

Value Lowering::store(const Value &value, const Storage &storage, TokenRange origin,
                      const Purpose &purpose) {
  // A value may be used up before the next suspension, but it is destroyed after it.
  Purpose kept = purpose;
  kept.crosses |= storage.needsDestruction && builder_.suspendsLater();
  Slot slot = slotFor(storage, origin, kept);
  const Code &code = value.code;
  std::string init;
  if (storage.type.empty()) {
    init = context_.freshName(slot.name + "_init");
    builder_.add(Kind::Replayed,
                 "auto " + init +
                     (storage.decays ? " = [&] { return " + consume(code, "auto") + "; };"
                                     : " = [&]() -> decltype(auto) { return " +
                                           consume("(" + code + ")") + "; };"),
                 "The lambda gives the operand's type, and later its value.");
    slot.type = storage.prefix + "decltype(" + init + "())" + storage.suffix;
  }
  const Extent extent = purpose.life ? Extent::Beyond : Extent::FullExpression;
  const SlotId id = builder_.addSlot(std::move(slot), storage.early, extent);
  const std::string access = builder_.access(id);

  const auto checked = [&](StringRef check) {
    return storage.isChecked ? context_.runtime(check) + storage.type + ">(" + code + ")" : code;
  };
  Code build;
  // The runtime may not be compiled for the target that a vector is returned on.
  if (!value.bare && !storage.samples.empty() &&
      llvm::all_of(storage.samples, [](QualType type) { return type->isVectorType(); }))
    build = "::new (" + access + ".storage()) " + context_.runtime("declared<decltype(") + access +
            ")>(" + (init.empty() ? code : init + "()") + ")";
  else if (!init.empty() && storage.build != Build::Elide)
    build = access + ".build(" + init + ")";
  else if (storage.build == Build::Assign)
    build = "*" + access + " = " + checked("as_auto<");
  else if (storage.build == Build::Bind)
    build = access + ".bind(" + checked("as_is<") + ")";
  else if (storage.build == Build::Array)
    build = "::new (" + access + ".storage()) " + context_.runtime("array_in<decltype(") + access +
            ")>{" + code + "}";
  // nvcc would want to move the operand of a new-expression.
  else if (storage.build == Build::Elide && !context_.ast.getLangOpts().CUDA)
    build = (storage.isChecked ? access + ".holds(::new (" : "::new (") + access +
            ".storage()) auto(" + code + (storage.isChecked ? "))" : ")");
  else
    build = access + ".build([&]() -> " + storage.type + " { return " + code + "; })";
  builder_.add(Kind::Build, consume(build) + ";",
               purpose.role == Slot::Role::Awaiter
                   ? "The awaiter lives until the end of the full-expression."
                   : "This is evaluated first, and waits in a slot until it is used.");
  builder_.own(id, extent, storage.needsDestruction);
  return {access + ".get()", access, true};
}

std::string Lowering::reasonFor(const Purpose &purpose, TokenRange origin) const {
  const std::string what =
      "`" + (purpose.variable.empty() ? context_.source.text(origin) : purpose.variable) + "`";
  const TokenRange life = purpose.life.value_or(builder_.expressionRange());
  if (!purpose.crosses || context_.facts.suspensionsIn(life) == 0)
    return what + " is not needed after any suspension";
  const TokenRange after{origin.end, life.end};
  const std::string suspension = context_.describeSuspension(
      context_.facts.suspensionsIn(after) != 0 && purpose.role != Slot::Role::Awaiter
          ? after
          : TokenRange{std::max(life.begin, purpose.role == Slot::Role::Awaiter ? origin.begin : 0),
                       life.end});
  switch (purpose.role) {
  case Slot::Role::Awaiter:
    return "the awaiter of " + suspension + " is asked for its result after the suspension";
  case Slot::Role::Flag:
    return "it records which way " + what + " went, for the resume after " + suspension;
  default:
    return what + " is evaluated before " + suspension + ", and must still be there after it";
  }
}

Value Lowering::keepAsItIs(const Value &value, const Subject &subject, const Purpose &purpose) {
  if (value.bare || (value.stable && !subject.constant))
    return value;
  SmallVector<QualType> types;
  for (const Use &use : subject.uses)
    types.push_back(categoryOf(*use.core, context_.ast));
  Purpose kept = purpose;
  kept.crosses |= builder_.suspendsLater();
  return store(value, storageFor(types, subject.dependent), subject.range, kept);
}

Value Lowering::keepPackedMember(const Value &value, const Subject &subject) {
  Storage storage;
  storage.needsDestruction = false;
  const auto type =
      spellAtAnyCost(llvm::map_to_vector(subject.uses,
                                         [](const Use &use) {
                                           return TypeIn{bare(use.core->getType()), use.instance};
                                         }),
                     context_);
  if (!type || !llvm::all_of(subject.uses, bindsPackedMember))
    context_.refuse(subject.range,
                    "a reference binds this packed member, and must outlive a suspension",
                    "copy the member into a variable");
  storage.type = context_.runtime("bound_to_packed<") + type.value_or("") + ">";
  return store(value, storage, subject.range, temporaryPurpose(false));
}

/// For a `->` that makes temporaries, and not alike in every instantiation. Each step is a call of
/// operator->, or nothing once there is a pointer.
Value Lowering::keepArrows(Value value, const Subject &subject, bool pin, const Purpose &purpose) {
  std::ptrdiff_t steps = 0;
  for (const Use &use : subject.uses)
    steps = std::max(steps, llvm::count_if(use.wrappers, llvm::IsaPred<CXXOperatorCallExpr>));
  while (steps-- != 0)
    value = store({context_.runtime("arrow_step(") + value.code + ")"}, Storage(), subject.range,
                  pin && steps == 0 ? purpose : temporaryPurpose(false));
  return value;
}

Value Lowering::keep(Value value, const Subject &subject, Demand demand, const Purpose &purpose) {
  const ASTContext &ast = context_.ast;
  const bool pin = demand == Demand::Everything;
  if (subject.uses.empty())
    return demand == Demand::Extended
               ? value
               : keepAsItIs(value, subject, pin ? purpose : temporaryPurpose(false));

  // What outlives the full-expression is the last thing that it evaluates.
  const bool isSplit = demand != Demand::Extended && !purpose.life;
  const Defaults defaults = isSplit ? Defaults::Temporaries : Defaults::Locations;
  for (const Use &use : isSplit ? ArrayRef(subject.uses) : ArrayRef<Use>())
    for (const Expr *conversion : use.wrappers)
      requireUnseenDeaths(conversion, subject.range, use.instance);
  if (isSplit && llvm::any_of(subject.uses, bindsPackedMember))
    return keepPackedMember(value, subject);

  SmallVector<Plan, 1> plans;
  std::size_t columns = 0;
  bool extended = false;
  for (const Use &use : subject.uses) {
    Plan &plan = plans.emplace_back(planFor(use, ast, pin, subject.discarded));
    // A list has no type of its own to keep it by.
    if (value.bare && plan.core)
      plan.later.insert(plan.later.begin(), *std::exchange(plan.core, std::nullopt));
    // A name or a constant can simply be written again.
    if (plan.core && !plan.core->temporary && value.stable &&
        (subject.constant || !value.slot.empty() || plan.core->type->isReferenceType()))
      plan.core.reset();
    if (plan.core && !value.slot.empty())
      plan.core.reset();
    columns = std::max(columns, plan.later.size());
    extended |= plan.any(&Stage::extended);
  }
  const auto finish = [&](Value rest) {
    return convert(std::move(rest), subject,
                   llvm::map_to_vector(plans, [](const Plan &plan) { return plan.constructor; }),
                   defaults);
  };
  if (demand == Demand::Extended && !extended)
    return convert(std::move(value), subject,
                   llvm::map_to_vector(plans,
                                       [](const Plan &plan) {
                                         const auto *stage = llvm::find_if(
                                             plan.later, std::mem_fn(&Stage::constructor));
                                         return stage == plan.later.end() ? plan.constructor
                                                                          : stage->constructor;
                                       }),
                   defaults);

  const auto purposeOf = [&](ArrayRef<const Stage *> column, bool isLast) {
    const auto has = [&](bool Stage::*property) {
      return llvm::any_of(column, [=](const Stage *stage) { return stage && stage->*property; });
    };
    Purpose temporary = temporaryPurpose(has(&Stage::extended));
    if (!isLast || !pin)
      return temporary;
    if (!has(&Stage::temporary) && !subject.dependent)
      return purpose;
    Purpose both = purpose.life || purpose.role != Slot::Role::Temporary ? purpose : temporary;
    both.life = purpose.life ? purpose.life : temporary.life;
    both.crosses = purpose.crosses || temporary.crosses;
    return both;
  };

  SmallVector<const Stage *> column;
  SmallVector<QualType> values;
  for (const auto &[use, plan] : llvm::zip(subject.uses, plans)) {
    column.push_back(plan.core ? &*plan.core : nullptr);
    values.push_back(categoryOf(*use.core, ast));
  }
  if (llvm::any_of(column, std::identity())) {
    // In a template, GCC 12 deduces no reference from `(object.member)` if the member is static.
    if (subject.dependent &&
        llvm::all_of(subject.uses, [](const Use &use) { return use.core->isLValue(); }) &&
        llvm::any_of(subject.uses, isStaticMember))
      value.code = context_.runtime("lvalue(") + value.code + ")";
    value =
        store(value, coreStorage(subject, plans), subject.range, purposeOf(column, columns == 0));
    for (const auto &[stage, type] : llvm::zip(column, values))
      type = valueAfter(stage ? *stage : Stage{Stage::Kind::Core, type, type}, ast);
  }

  if (!llvm::all_equal(llvm::map_range(plans, arrowsOf)))
    return keepArrows(std::move(value), subject, pin, purpose);
  for (std::size_t next = 0; next != columns; ++next) {
    for (const auto &[stage, plan] : llvm::zip(column, plans))
      stage = next < plan.later.size() ? &plan.later[next] : nullptr;
    const Stage &sample = **llvm::find_if(column, std::identity());
    std::optional<Storage> storage;
    if (sample.kind == Stage::Kind::Pointer || sample.kind == Stage::Kind::Arrow) {
      storage = storageFor({sample.type}, subject.dependent);
      value.code = sample.arrows == 0 ? context_.runtime("arrow(") + value.code + ")"
                                      : "(" + value.code + ")";
      for (unsigned arrow = 0; arrow != sample.arrows; ++arrow)
        value.code += ".operator->()";
    } else {
      storage = convertedStorage(subject, column, values, value.bare);
      value = convert(
          std::move(value), subject,
          llvm::map_to_vector(
              column, [](const Stage *stage) { return stage ? stage->constructor : nullptr; }),
          defaults);
    }
    if (storage && (!value.bare || !storage->type.empty())) {
      value = store(value, *storage, subject.range, purposeOf(column, next + 1 == columns));
    } else {
      const auto index = llvm::find(column, &sample) - column.begin();
      context_.refuse(subject.range,
                      "this operand becomes a temporary '" + sample.type.getAsString() +
                          "' that must outlive a suspension, and that type cannot be named here",
                      "write the conversion out, or give its result a variable",
                      subject.uses[index].instance);
      return value;
    }
    for (const auto &[stage, type] : llvm::zip(column, values))
      type = stage ? valueAfter(*stage, ast) : type;
  }
  return finish(std::move(value));
}

} // namespace decoro
