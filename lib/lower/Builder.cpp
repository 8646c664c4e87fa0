//===- Builder.cpp - The verbs that make a machine ------------------------===//

#include "lower/Builder.h"

#include "compat/Containers.h"
#include "lower/preserve/Captures.h"

#include "llvm/Support/SaveAndRestore.h"

namespace decoro {
namespace {

bool isReplayed(const Step &step) { return step.kind() == StepKind::Replayed; }

} // namespace

Builder::Builder(Context &context, Machine &machine)
    : context_(context), machine_(machine), steps_(&machine.steps) {
  insertAll(members_, inheritedMembers);
  insertAll(members_, ownMembers);
  members_.insert(machine.names.frameType);
  for (const char *member : ownMembers)
    machine.declaresMembers &= !context.speller.isTemplateParameter(member);
  machine.names.alive = fieldName("alive");
  machine.names.unwind = context.speller.isTemplateParameter("unwind") ? "operator()" : "unwind";
}

void Builder::add(Step step) {
  if (!condition_ || isReplayed(step) || step.kind() == StepKind::Inert)
    return steps_->push_back(std::move(step));
  Scope *branch = steps_->empty() ? nullptr : steps_->back().as<Scope>();
  if (!branch || branch->flag != condition_) {
    Scope flagged = scopeOf(Scope::Kind::Flagged, {});
    flagged.flag = condition_;
    steps_->push_back({std::move(flagged), origin,
                       "This operand is evaluated only if the one before it says so."});
    branch = steps_->back().as<Scope>();
  }
  branch->arms[0].steps.push_back(std::move(step));
}

void Builder::add(Step::What what, std::string note) {
  Step step{std::move(what), origin, std::move(note)};
  step.captures = bindingsToCapture(step, machine_, context_);
  add(std::move(step));
}

void Builder::addAtTop(Step::What what, std::string note) {
  machine_.prologue.push_back({std::move(what), machine_.origin, std::move(note)});
}

void Builder::addAll(Steps steps) {
  for (Step &step : steps)
    add(std::move(step));
}

/// A closing brace that follows belongs to its own line, or a breakpoint on the last statement
/// would stop whenever the coroutine leaves the block to suspend.
void Builder::comments(TokenIndex before) {
  add({Statement{StepKind::Comment, Code::trivia(before) + Code::origin(before)}, before});
}

void Builder::scoped(llvm::function_ref<void()> fill) {
  Steps steps = collect(fill);
  if (steps.size() == 1 && steps.front().kind() == StepKind::Control)
    addAll(std::move(steps));
  else
    addScope(scopeOf(Scope::Kind::Enclosure, std::move(steps)));
}

Steps Builder::collect(llvm::function_ref<void()> fill) {
  Steps steps;
  const llvm::SaveAndRestore target(steps_, &steps);
  const llvm::SaveAndRestore unconditional(condition_, Condition());
  const llvm::SaveAndRestore variables(lastVariable_);
  const llvm::SaveAndRestore alive(newestAlive_);
  const llvm::SaveAndRestore line(origin);
  fill();
  return steps;
}

Steps Builder::takeStatementAfter(std::size_t count) {
  Steps taken;
  if (size() == count + 1 &&
      llvm::is_contained({StepKind::Expression, StepKind::Declaration, StepKind::Object},
                         steps_->back().kind())) {
    taken.push_back(std::move(steps_->back()));
    steps_->pop_back();
  }
  return taken;
}

unsigned Builder::addState(TokenRange expression) {
  const unsigned label = machine_.states.size() + 1;
  machine_.states.push_back({label, expression, context_.source.place(expression.begin).getLine()});
  return label;
}

Suspension Builder::suspension(TokenRange expression) {
  Suspension step{addState(expression)};
  for (const auto &[needed, id] : spills_)
    if (needed.contains(expression.begin))
      step.spills.push_back(id);
  return step;
}

void Builder::passSuspensions(std::size_t count) {
  for (Open &expression : open_) {
    assert(expression.suspensionsLeft >= count && "a suspension is lowered once");
    expression.suspensionsLeft -= count;
  }
}

std::string Builder::fieldName(const std::string &wanted) {
  // A field is not to be taken for the label, or for anything else of the frame's own.
  if (llvm::is_contained(ownMembers, wanted) || llvm::is_contained(inheritedMembers, wanted))
    return fieldName("own_" + wanted);
  std::string name = wanted;
  while (context_.speller.isTemplateParameter(name) || !members_.insert(name).second)
    name = wanted + "_" + std::to_string(++namesakes_[wanted] + 1);
  return name;
}

bool Builder::goesLate(const Slot &slot, Lifetime lifetime) const {
  // What gives a stack slot its type has to stay in scope, and only the frame can carry a slot out
  // of the block of its full-expression.
  return slot.home != Slot::Home::Stack ||
         (lifetime == Lifetime::Beyond && (hasCleanups() || slot.role != Slot::Role::Variable));
}

SlotRef Builder::addSlot(Slot wanted, bool early, Lifetime lifetime) {
  const SlotId id = machine_.slots.size();
  Slot &slot = machine_.slots.emplace_back(std::move(wanted));
  slot.stays.push_back({static_cast<unsigned>(machine_.states.size()), slot.life});
  if (early && slot.home != Slot::Home::Stack) {
    slot.name = fieldName(slot.name);
    return {machine_.number, id};
  }
  if (!slot.variable.empty())
    slot.name = context_.freshName(slot.name + "_slot");
  if (early) {
    addAtTop(Declare{id});
  } else if (!goesLate(slot, lifetime)) {
    add(Declare{id});
  } else {
    slot.home = Slot::Home::Late;
    // unwind() names it inside the struct, where a field would hide it.
    while (!members_.insert(slot.name).second)
      slot.name = context_.freshName(slot.name);
    slot.isScratch = lifetime == Lifetime::FullExpression;
    slot.lateNumber = machine_.lateSlots++;
    slot.after = std::exchange(slot.isScratch ? lastTemporary_ : lastVariable_, id);
    if (!slot.type.empty())
      add(Declare{id});
  }
  assert((!slot.type.empty() || slot.home == Slot::Home::Late) && "only a late slot has no type");
  return {machine_.number, id};
}

bool Builder::mayReuse(SlotRef ref) const {
  const auto rank = ranks_.find(ref.id);
  return rank == ranks_.end() || rank->second > newestAlive_;
}

void Builder::addGuard(Guard guard) {
  newestAlive_ =
      std::max(newestAlive_, ranks_.try_emplace(guard.slot, ranks_.size() + 1).first->second);
  add(std::move(guard));
}

void Builder::own(SlotRef ref, Lifetime lifetime, bool needsDestruction) {
  assert(!open_.empty() && "objects are built in full-expressions");
  Slot &owned = slot(ref);
  owned.needsDestruction = needsDestruction;
  std::string name;
  if (needsDestruction) {
    name = context_.freshName((owned.variable.empty() ? owned.name : owned.variable) + "_guard");
    addGuard({name, ref.id, condition_});
  }
  if (lifetime == Lifetime::Beyond)
    open_.back().survivors.push_back({ref.id, std::move(name), condition_});
  else if (lifetime == Lifetime::FullExpression)
    open_.back().hasCleanups |= needsDestruction;
}

Code Builder::addPack(KeptPack::Kind kind, llvm::StringRef name, SlotRef holder) {
  machine_.packs.push_back({kind, context_.numberedName(name), holder});
  return term(TermKind::Pack, machine_.number, machine_.packs.size() - 1);
}

void Builder::dismiss(const Survivor &survivor, Steps &steps) const {
  if (survivor.guard.empty())
    return;
  // Nothing can go wrong between the last step and the closing brace.
  if (const auto *last = steps.back().as<Guard>(); last && last->slot == survivor.slot)
    return steps.pop_back();
  steps.push_back({Dismiss{survivor.guard, survivor.slot}, origin});
}

std::vector<Builder::Survivor> Builder::enclose(TokenRange range, llvm::function_ref<Ending()> fill,
                                                bool always) {
  open_.push_back({range, context_.facts.suspensionsIn(range), always, {}});
  const llvm::SaveAndRestore temporaries(lastTemporary_);
  Ending ending = Ending::Closed;
  std::optional<SlotId> lastInside;
  unsigned newestInside = 0;
  Steps steps = collect([&] {
    ending = fill();
    lastInside = lastVariable_;
    newestInside = newestAlive_;
  });
  const Open expression = std::move(open_.back());
  open_.pop_back();

  if (!expression.hasCleanups && (ending == Ending::Open || llvm::none_of(steps, isReplayed))) {
    lastVariable_ = lastInside;
    newestAlive_ = newestInside;
    addAll(std::move(steps));
    return expression.survivors;
  }
  for (const Survivor &survivor : llvm::reverse(expression.survivors))
    dismiss(survivor, steps);
  addScope(scopeOf(Scope::Kind::Enclosure, std::move(steps)),
           "Temporaries live to the end of the full-expression, which this block "
           "stands for ([class.temporary]).");
  for (const Survivor &survivor : expression.survivors) {
    if (const Slot &kept = machine_.slots[survivor.slot];
        kept.home == Slot::Home::Late && (!lastVariable_ || *lastVariable_ < survivor.slot))
      lastVariable_ = survivor.slot;
    if (!survivor.guard.empty())
      addGuard(
          {survivor.guard, survivor.slot, survivor.condition ? survivor.condition : condition_});
  }
  return expression.survivors;
}

void Builder::fullExpression(TokenRange range, llvm::function_ref<Ending()> fill) {
  enclose(range, fill, /*always=*/false);
}

void Builder::blockResult(TokenRange range, llvm::function_ref<Ending()> fill) {
  const std::vector<Survivor> survivors = enclose(range, fill, /*always=*/false);
  llvm::append_range(open_.back().survivors, survivors);
}

void Builder::statementBlock(TokenRange range, llvm::function_ref<void()> fill) {
  const auto closed = [fill] {
    fill();
    return Ending::Closed;
  };
  for (Survivor &survivor : enclose(range, closed, /*always=*/true))
    if (machine_.slots[survivor.slot].life.end > open_.back().range.end)
      open_.back().survivors.push_back(std::move(survivor));
    else
      open_.back().hasCleanups |= !survivor.guard.empty();
}

void Builder::when(Condition condition, llvm::function_ref<void()> fill) {
  const llvm::SaveAndRestore nested(condition_, condition);
  fill();
}

void Builder::finish() {
  assert(open_.empty() && steps_ == &machine_.steps && "every scope has been closed");
  const auto isMember = [this](llvm::StringRef name) {
    return name != "std" && name != runtimeNamespace && members_.contains(name);
  };
  for (Room &room : machine_.rooms) {
    Slot &field = machine_.slots[room.slot];
    if (context_.mentions(room.address, isMember)) {
      const std::string alias = context_.freshName(fieldName(field.name + "_address"));
      machine_.preamble.push_back(Code::note("A field's name would hide part of this address.") +
                                  "constexpr auto " + alias + " = " + room.address + ";");
      room.address = alias;
    }
    field.type = Helper::Nested + "<>"; // See machine/Nesting.h.
  }
  for (Slot &field : machine_.slots) {
    if (field.home == Slot::Home::Field && context_.mentions(field.alignment, isMember)) {
      const std::string alias = context_.freshName(fieldName(field.name + "_alignment"));
      machine_.preamble.push_back(Code::note("A field's name would hide part of this value.") +
                                  "using " + alias + " = char[" + field.alignment + "];");
      field.alignment = "sizeof(" + alias + ")";
    }
    if (field.home != Slot::Home::Field || field.role == Slot::Role::Pack ||
        !context_.mentions(
            field.type, [&](llvm::StringRef name) { return name == "decltype" || isMember(name); }))
      continue;
    const std::string alias = context_.freshName(fieldName(field.name + "_type"));
    machine_.preamble.push_back(Code::note("A field's name would hide part of this type.") +
                                "using " + alias + " = " + field.type + ";");
    field.type = alias;
  }
}

} // namespace decoro
