//===- Keeper.cpp - Putting a value into slots ----------------------------===//
//
// An operand that runs before another one's steps, and each temporary that has to outlive its
// statement, is evaluated into a slot. The plan of each instantiation says which values those are.
//
//===----------------------------------------------------------------------===//

#include "spell/CommonType.h"

#include "analysis/ByValue.h"
#include "lower/keep/DefaultArguments.h"
#include "lower/keep/Keeper.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {
namespace {

QualType valueAfter(const Intermediate &made, const ASTContext &ast) {
  return made.type->isReferenceType() ? made.type : ast.getRValueReferenceType(made.type);
}

/// How many calls of operator-> lead to each of the temporaries that they return.
SmallVector<unsigned> arrowsOf(const Plan &plan) {
  SmallVector<unsigned> counts;
  for (const Intermediate &made : plan.later)
    if (made.kind == Intermediate::Kind::Arrow)
      counts.push_back(made.arrows);
  return counts;
}

bool isStaticMember(const Use &use) {
  const auto *member = dyn_cast<MemberExpr>(use.core->IgnoreParens());
  return member && isa<VarDecl>(member->getMemberDecl());
}

bool isVector(const Storage &storage) {
  return !storage.samples.empty() &&
         llvm::all_of(storage.samples, [](QualType type) { return type->isVectorType(); });
}

/// `init` names the lambda that returns the value, if there is one.
Build buildOf(SlotRef slot, const Value &value, const Storage &storage, const std::string &init,
              const ASTContext &ast) {
  using How = Build::How;
  using Way = Storage::Way;
  const Code &code = value.code;
  const auto build = [slot](How how, Code built) {
    return Build{how, how == How::Assign ? objectIn(slot) : named(slot), std::move(built), slot.id};
  };
  const auto checked = [&](Helper check) {
    return storage.isChecked ? check + "<" + storage.type + ">(" + code + ")" : code;
  };
  // The runtime may not be compiled for the target that a vector is returned on.
  if (!value.bare && isVector(storage))
    return build(How::New, typeIn(named(slot)) + "(" + (init.empty() ? code : init + "()") + ")");
  if (!init.empty() && storage.way != Way::Elide)
    return build(How::Call, init);
  if (storage.way == Way::Assign)
    return build(How::Assign, checked(Helper::AsAuto));
  if (storage.way == Way::Bind)
    return build(How::Refer, checked(Helper::AsIs));
  if (storage.way == Way::Array)
    return build(How::New, Helper::ArrayIn + "<decltype(" + named(slot) + ")>{" + code + "}");
  // nvcc would want to move the operand of a new-expression.
  if (storage.way == Way::Elide && !ast.getLangOpts().CUDA)
    return build(storage.isChecked ? How::NewChecked : How::New, "auto(" + code + ")");
  return build(How::Call, lambdaHead() + " -> " + storage.type + " { return " + code + "; }");
}

} // namespace

SlotRequest Keeper::temporaryRequest(bool extended) const {
  SlotRequest request{
      "temporary", Slot::Role::Temporary, builder_.suspendsLater(), std::nullopt, {}};
  if (extended && needs_.extending) {
    request.crosses |= needs_.extending->inTheWay;
    request.life = {needs_.extending->life.begin, needs_.extending->scope.end};
  }
  return request;
}

SlotRequest Keeper::argumentRequest() const {
  SlotRequest request = temporaryRequest();
  request.name = "argument";
  return request;
}

Slot Keeper::slotFor(const Storage &storage, TokenRange origin, const SlotRequest &request) {
  Slot slot;
  slot.variable = request.variable;
  slot.name = !request.variable.empty() ? request.variable
              : request.isNumbered      ? context_.numberedName(request.name)
                                        : context_.firstFree({request.name});
  slot.role = request.role;
  slot.home = request.crosses ? Slot::Home::Field : Slot::Home::Stack;

  slot.life = request.life.value_or(builder_.expressionRange());
  slot.origin = origin;
  slot.type = storage.type;
  measure(slot, storage.samples, context_.ast);
  slot.reason = reasonFor(request, origin);
  return slot;
}

Value Keeper::store(const Value &value, const Storage &storage, TokenRange origin,
                    const SlotRequest &request) {
  // A value may be used up before the next suspension, but it is destroyed after it.
  SlotRequest kept = request;
  kept.crosses |= storage.needsDestruction && builder_.suspendsLater();
  // No resume may pass the declaration of a slot that is on the stack and has no early type.
  kept.crosses |= !storage.early && (request.isInTheWay || builder_.suspendsLater());
  Slot slot = slotFor(storage, origin, kept);
  const Lifetime lifetime = request.life ? Lifetime::Beyond : Lifetime::FullExpression;
  const bool isLate = !storage.early && builder_.goesLate(slot, lifetime);
  const std::size_t before = builder_.size();
  Code lambda;
  std::string init;
  if (storage.type.empty())
    lambda = storage.decays
                 ? returning(builder_.withPacks(value.code, "auto"))
                 : returning(builder_.withPacks("(" + value.code + ")"), "decltype(auto)");
  const bool emplaces = !lambda.empty() && isLate && storage.prefix.empty() &&
                        storage.way != Storage::Way::Elide && !isVector(storage);
  if (!lambda.empty() && !emplaces) {
    init = context_.freshName(slot.name + "_init");
    builder_.add(StepKind::Replayed, "auto " + init + " = " + lambda + ";",
                 "The lambda gives the type of `" + slot.name + "`, and later its value.");
    slot.type = storage.prefix + "decltype(" + init + "())" + storage.suffix;
  }
  const SlotRef ref = builder_.addSlot(std::move(slot), storage.early, lifetime);
  builder_.add(emplaces ? Build{Build::How::Emplace, {}, lambda, ref.id}
                        : buildOf(ref, value, storage, init, context_.ast));
  if (isLate && !init.empty())
    builder_.encloseAfter(before);
  builder_.own(ref, lifetime, storage.needsDestruction);
  return Value::in(ref);
}

SlotRef Keeper::addFlag(const Code &value, const Expr &whole) {
  SlotRequest request = temporaryRequest(needs_.inside(&whole).extended);
  request.name = "condition";
  request.role = Slot::Role::Flag;
  const Builder::Condition enclosing = builder_.condition();
  SlotRef flag;
  // A flag is set on every path, so that later steps and guards can read it.
  builder_.when({}, [&] {
    flag = *store({enclosing ? objectIn(*enclosing) + " && (" + value + ")" : value},
                  storageFor({context_.ast.BoolTy}, /*dependent=*/false, context_),
                  context_.rangeOf(&whole), request)
                .slot;
  });
  builder_.slot(flag).within = enclosing;
  return flag;
}

std::string Keeper::reasonFor(const SlotRequest &request, TokenRange origin) const {
  const std::string what =
      "`" + (request.variable.empty() ? context_.source.text(origin) : request.variable) + "`";
  const TokenRange life = request.life.value_or(builder_.expressionRange());
  if (!request.crosses || context_.facts.suspensionsIn(life) == 0)
    return what + " is not needed after any suspension";
  const TokenRange after{origin.end, life.end};
  const std::string suspension = context_.describeSuspension(
      context_.facts.suspensionsIn(after) != 0 && request.role != Slot::Role::Awaiter
          ? after
          : TokenRange{std::max(life.begin, request.role == Slot::Role::Awaiter ? origin.begin : 0),
                       life.end});
  switch (request.role) {
  case Slot::Role::Awaiter:
    return "the awaiter of " + suspension + " is asked for its result after the suspension";
  case Slot::Role::Flag:
    return "it records which way " + what + " went, for use after a suspension";
  default:
    return what + " is evaluated before " + suspension + ", and must still be there after it";
  }
}

Value Keeper::keepAsItIs(const Value &value, const ValueFacts &known, const SlotRequest &request) {
  if (value.bare || (value.stable && !known.constant))
    return value;
  SmallVector<QualType> types;
  for (const Use &use : known.uses)
    types.push_back(categoryOf(*use.core, context_.ast));
  SlotRequest kept = request;
  kept.crosses |= builder_.suspendsLater();
  return store(value, storageFor(types, known.dependent, context_), known.range, kept);
}

Value Keeper::keepPackedMember(const Value &value, const ValueFacts &known) {
  Storage storage;
  storage.needsDestruction = false;
  const auto type = spellAtAnyCost(
      llvm::map_to_vector(known.uses,
                          [](const Use &use) {
                            return TypeIn{use.core->getType().getUnqualifiedType(), use.instance};
                          }),
      context_);
  if (!type || !llvm::all_of(known.uses, bindsPackedMember))
    context_.refuse(known.range,
                    "a reference binds this packed member, and must outlive a suspension",
                    "copy the member into a variable");
  storage.type = Helper::BoundToPacked + "<" + type.value_or("") + ">";
  return store(value, storage, known.range, temporaryRequest());
}

/// For a `->` that makes temporaries, and not alike in every instantiation. Each step is a call of
/// operator->, or nothing once there is a pointer.
Value Keeper::keepArrows(Value value, const ValueFacts &known, bool pin,
                         const SlotRequest &request) {
  std::ptrdiff_t steps = 0;
  for (const Use &use : known.uses)
    steps = std::max(steps, llvm::count_if(use.wrappers, llvm::IsaPred<CXXOperatorCallExpr>));
  while (steps-- != 0)
    value = store({Helper::ArrowStep + "(" + value.code + ")"}, Storage(), known.range,
                  pin && steps == 0 ? request : temporaryRequest());
  return value;
}

Value Keeper::keep(Value value, const ValueFacts &known, Demand demand,
                   const SlotRequest &request) {
  const ASTContext &ast = context_.ast;
  const bool pin = demand == Demand::Everything;
  if (known.uses.empty())
    return demand == Demand::Extended
               ? value
               : keepAsItIs(value, known, pin ? request : temporaryRequest());

  // What outlives the full-expression is the last thing that it evaluates.
  const bool isSplit = demand != Demand::Extended && !request.life;
  const Defaults defaults = isSplit ? Defaults::Temporaries : Defaults::Locations;
  for (const Use &use : isSplit ? ArrayRef(known.uses) : ArrayRef<Use>())
    for (const Expr *conversion : use.wrappers)
      requireUnseenDeaths(context_, conversion, known.range, use.instance);
  if (isSplit && llvm::any_of(known.uses, bindsPackedMember))
    return keepPackedMember(value, known);

  SmallVector<Plan, 1> plans;
  std::size_t columns = 0;
  bool extended = false;
  for (const Use &use : known.uses) {
    Plan &plan = plans.emplace_back(planFor(use, ast,
                                            known.discarded ? Wanted::Effects
                                            : pin           ? Wanted::Value
                                                            : Wanted::Temporaries));
    // A list has no type of its own to keep it by.
    if (value.bare && plan.core)
      plan.later.insert(plan.later.begin(), *std::exchange(plan.core, std::nullopt));
    // A name or a constant can simply be written again.
    if (plan.core && !plan.core->temporary && value.stable &&
        (known.constant || value.slot || plan.core->type->isReferenceType()))
      plan.core.reset();
    if (plan.core && value.slot)
      plan.core.reset();
    columns = std::max(columns, plan.later.size());
    extended |= plan.any(&Intermediate::extended);
  }
  const auto finish = [&](Value rest) {
    return DefaultArguments(*this).convert(
        std::move(rest), known,
        llvm::map_to_vector(plans, [](const Plan &plan) { return plan.constructor; }), defaults);
  };
  if (demand == Demand::Extended && !extended)
    return DefaultArguments(*this).convert(
        std::move(value), known,
        llvm::map_to_vector(
            plans,
            [](const Plan &plan) {
              const auto *made = llvm::find_if(plan.later, std::mem_fn(&Intermediate::constructor));
              return made == plan.later.end() ? plan.constructor : made->constructor;
            }),
        defaults);

  const auto requestFor = [&](ArrayRef<const Intermediate *> column, bool isLast) {
    const auto has = [&](bool Intermediate::*property) {
      return llvm::any_of(column,
                          [=](const Intermediate *made) { return made && made->*property; });
    };
    SlotRequest temporary = temporaryRequest(has(&Intermediate::extended));
    if (!isLast || !pin)
      return temporary;
    if (!has(&Intermediate::temporary) && !known.dependent)
      return request;
    SlotRequest both = request.life || request.role != Slot::Role::Temporary ? request : temporary;
    both.life = request.life ? request.life : temporary.life;
    both.crosses = request.crosses || temporary.crosses;
    return both;
  };

  SmallVector<const Intermediate *> column;
  SmallVector<QualType> values;
  for (const auto &[use, plan] : llvm::zip(known.uses, plans)) {
    column.push_back(plan.core ? &*plan.core : nullptr);
    values.push_back(categoryOf(*use.core, ast));
  }
  if (llvm::any_of(column, std::identity())) {
    // In a template, GCC 12 deduces no reference from `(object.member)` if the member is static.
    if (known.dependent &&
        llvm::all_of(known.uses, [](const Use &use) { return use.core->isLValue(); }) &&
        llvm::any_of(known.uses, isStaticMember))
      value.code = Helper::Lvalue + "(" + value.code + ")";
    value = store(value, coreStorage(known, plans, context_), known.range,
                  requestFor(column, columns == 0));
    for (const auto &[made, type] : llvm::zip(column, values))
      type = valueAfter(made ? *made : Intermediate{Intermediate::Kind::Core, type, type}, ast);
  }

  if (!llvm::all_equal(llvm::map_range(plans, arrowsOf)))
    return keepArrows(std::move(value), known, pin, request);
  for (std::size_t next = 0; next != columns; ++next) {
    for (const auto &[made, plan] : llvm::zip(column, plans))
      made = next < plan.later.size() ? &plan.later[next] : nullptr;
    const Intermediate &sample = **llvm::find_if(column, std::identity());
    std::optional<Storage> storage;
    if (sample.kind == Intermediate::Kind::Pointer || sample.kind == Intermediate::Kind::Arrow) {
      storage = storageFor({sample.type}, known.dependent, context_);
      value.code =
          sample.arrows == 0 ? Helper::Arrow + "(" + value.code + ")" : "(" + value.code + ")";
      for (unsigned arrow = 0; arrow != sample.arrows; ++arrow)
        value.code += ".operator->()";
    } else {
      storage = convertedStorage(known, column, values, value.bare, context_);
      value = DefaultArguments(*this).convert(
          std::move(value), known,
          llvm::map_to_vector(
              column, [](const Intermediate *made) { return made ? made->constructor : nullptr; }),
          defaults);
    }
    if (storage && (!value.bare || !storage->type.empty())) {
      value = store(value, *storage, known.range, requestFor(column, next + 1 == columns));
    } else {
      const auto index = llvm::find(column, &sample) - column.begin();
      context_.refuse(known.range,
                      "this operand becomes a temporary '" + sample.type.getAsString() +
                          "' that must outlive a suspension, and that type cannot be named here",
                      "write the conversion out, or give its result a variable",
                      known.uses[index].instance);
      return value;
    }
    for (const auto &[made, type] : llvm::zip(column, values))
      type = made ? valueAfter(*made, ast) : type;
  }
  return finish(std::move(value));
}

} // namespace decoro
