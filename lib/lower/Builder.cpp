//===- Builder.cpp - The verbs that make a machine ------------------------===//

#include "lower/Builder.h"

#include "source/Pieces.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace decoro {
namespace {

using Kind = Statement::Kind;

/// What a frame struct has, or inherits, before any field of the coroutine's.
constexpr const char *frameMembers[] = {
    "label",       "promise",      "handle",     "resume_entry", "destroy_entry",
    "result_type", "promise_type", "size_limit", "late_slots",   "result_slot",
    "frame",       "header",       "decoro",     "std",          "inlinable"};

bool isReplayed(const Step &step) {
  const auto *statement = std::get_if<Statement>(&step.what);
  return std::holds_alternative<Part>(step.what) ||
         (statement && statement->kind == Kind::Replayed);
}

bool isBitField(const clang::BindingDecl &binding, const Facts &facts) {
  return llvm::any_of(facts.versionsOf(*clang::cast<clang::VarDecl>(binding.getDecomposedDecl())),
                      [&](const clang::VarDecl *version) {
                        return llvm::any_of(
                            clang::cast<clang::DecompositionDecl>(version)->bindings(),
                            [&](const clang::BindingDecl *each) {
                              return each->getLocation() == binding.getLocation() &&
                                     each->getBinding() && each->getBinding()->refersToBitField();
                            });
                      });
}

/// In C++17 a lambda may not capture a structured binding, so a generated one declares a reference
/// of that name. A bit-field can have none.
Code captureBindings(const Code &code, const Context &context) {
  if (!context.variables.hasBindings())
    return code;
  llvm::SmallSetVector<const clang::BindingDecl *, 2> named;
  bool inLambda = false;
  for (const Code::Piece &piece : code.pieces()) {
    inLambda |= llvm::StringRef(piece.text).contains("[&]");
    for (const TokenIndex token : llvm::seq(piece.range.begin, piece.range.end))
      if (const clang::BindingDecl *binding = context.variables.bindingAt(token);
          inLambda && binding && !binding->isParameterPack() &&
          !piece.range.contains(context.indexOf(binding->getLocation())) &&
          !context.declaredTypes.contains(binding) && !isBitField(*binding, context.facts))
        named.insert(binding);
  }
  // The reference would change what `decltype` says of the name.
  const std::string text = context.text(code);
  named.remove_if([&](const clang::BindingDecl *binding) {
    const std::string name = binding->getName().str();
    return llvm::StringRef(text).contains("decltype(" + name + ")") ||
           llvm::StringRef(text).contains("decltype(auto) { return " + name + ";");
  });
  std::string captures = "[&";
  for (const clang::BindingDecl *binding : named)
    captures += (", &" + binding->getName() + " = " + binding->getName()).str();
  return named.empty() ? code : changeText(code, [&](llvm::StringRef piece) -> Code {
    llvm::SmallVector<llvm::StringRef> parts;
    piece.split(parts, "[&]");
    return llvm::join(parts, captures + "]");
  });
}

} // namespace

Code slotType(const Machine &machine, const Slot &slot) {
  return machine.names.runtime + (slot.isBrief ? "brief_slot<" : "slot<") + slot.type +
         (slot.alignment.empty() || slot.role == Slot::Role::Parameter ? Code()
                                                                       : ", " + slot.alignment) +
         ">";
}

Builder::Builder(Context &context, Machine &machine)
    : context_(context), machine_(machine), steps_(&machine.steps) {
  members_.insert_range(frameMembers);
  members_.insert(machine.names.frameType);
  for (const char *member : {"label", "size_limit", "late_slots", "result_slot", "inlinable"})
    machine.declaresMembers &= !context.speller.isTemplateParameter(member);
}

void Builder::add(Step step) {
  const auto *statement = std::get_if<Statement>(&step.what);
  if (condition_.empty() || isReplayed(step) || (statement && statement->kind == Kind::Inert))
    return steps_->push_back(std::move(step));
  const std::string head = "if (" + condition_ + ")";
  auto *branch = steps_->empty() ? nullptr : std::get_if<Scope>(&steps_->back().what);
  if (!branch || branch->arms.size() != 1 || context_.text(branch->arms[0].head) != head) {
    steps_->push_back({Scope{{{head, {}}}, {}, false}, origin,
                       "This operand is evaluated only if the one before it says so."});
    branch = &std::get<Scope>(steps_->back().what);
  }
  branch->arms[0].steps.push_back(std::move(step));
}

void Builder::add(Kind kind, const Code &code, std::string note) {
  add({Statement{kind, captureBindings(code, context_), std::nullopt}, origin, std::move(note)});
}

void Builder::addAll(Steps steps) {
  for (Step &step : steps)
    add(std::move(step));
}

/// A closing brace that follows belongs to its own line, or a breakpoint on the last statement
/// would stop whenever the coroutine leaves the block to suspend.
void Builder::comments(TokenIndex before) {
  add(Kind::Comment, Code::trivia(before) + Code::origin(before));
}

void Builder::block(Steps steps, std::string note) {
  Scope scope;
  scope.arms.push_back({{}, std::move(steps)});
  add({std::move(scope), origin, std::move(note)});
}

Steps Builder::collect(llvm::function_ref<void()> fill) {
  Steps steps;
  const llvm::SaveAndRestore target(steps_, &steps);
  const llvm::SaveAndRestore unconditional(condition_, std::string());
  const llvm::SaveAndRestore variables(lastVariable_);
  const llvm::SaveAndRestore line(origin);
  fill();
  return steps;
}

std::optional<Code> Builder::takeStatementAfter(std::size_t count) {
  auto *only = size() == count + 1 ? std::get_if<Statement>(&steps_->back().what) : nullptr;
  if (!only || (only->kind != Kind::Build && only->kind != Kind::Plain))
    return std::nullopt;
  Code code = std::move(only->code);
  steps_->pop_back();
  return code;
}

unsigned Builder::addState(TokenRange expression) {
  const unsigned label = machine_.states.size() + 1;
  machine_.states.push_back({label, expression, context_.source.place(expression.begin).getLine()});
  return label;
}

Suspension Builder::suspension(TokenRange expression, Code awaiter) {
  Suspension step{addState(expression), std::move(awaiter)};
  for (const auto &[needed, id] : spills_)
    if (needed.contains(expression.begin))
      step.spills.push_back(id);
  return step;
}

void Builder::passSuspensions(std::size_t count) {
  for (Open &expression : open_)
    expression.suspensionsLeft -= count;
}

std::string Builder::fieldName(const std::string &wanted) {
  std::string name = wanted;
  while (context_.speller.isTemplateParameter(name) || !members_.insert(name).second)
    name = wanted + "_" + std::to_string(++namesakes_[wanted] + 1);
  return name;
}

void Builder::declareLate(Slot &slot, Extent extent, bool jumpable) {
  const bool temporary = extent == Extent::FullExpression;
  std::string &last = temporary ? lastTemporary_ : lastVariable_;
  slot.lateNumber = machine_.lateSlots++;
  Code call = context_.runtime(temporary ? "scratch<" : "extend<") +
              std::to_string(slot.lateNumber) + ", " + slot.type;
  if (!last.empty() || !slot.alignment.empty())
    call += ", " + (last.empty() ? "void" : last);
  if (!slot.alignment.empty())
    call += ", " + slot.alignment;
  call += ">(" + machine_.names.frame + ")";
  const char *note = "Its type is known only here, so the frame is extended to hold it.";
  if (jumpable)
    add(Kind::Inert, "using " + slot.name + " = decltype(" + call + ");", note);
  else
    add(Kind::Replayed, "auto &" + slot.name + " = " + call + ";", note);
  last = jumpable ? slot.name : "decltype(" + slot.name + ")";
}

SlotId Builder::addSlot(Slot slot, bool early, Extent extent, bool jumpable) {
  if (early && slot.home != Slot::Home::Stack) {
    slot.name = fieldName(slot.name);
    accesses_.push_back(machine_.names.frame + "." + slot.name);
  } else {
    if (!slot.variable.empty())
      slot.name = context_.freshName(slot.name + "_slot");
    // Only the frame can carry a late slot out of the block of its full-expression.
    if (!early && slot.home == Slot::Home::Stack && extent == Extent::Beyond &&
        (hasCleanups() || slot.role != Slot::Role::Variable))
      slot.home = Slot::Home::Late;
    if (slot.home != Slot::Home::Stack) {
      slot.home = Slot::Home::Late;
      declareLate(slot, extent, jumpable);
    } else if (const Code declaration = slotType(machine_, slot) + " " + slot.name + ";"; early) {
      machine_.bindings.push_back(Code::note("No suspension comes while this is needed.") +
                                  declaration);
    } else {
      add(slot.isBrief ? Kind::Replayed : Kind::Inert, declaration,
          "No suspension comes while this is needed.");
    }
    accesses_.push_back(jumpable && slot.home == Slot::Home::Late
                            ? context_.runtime("extension<") + std::to_string(slot.lateNumber) +
                                  ">(" + machine_.names.frame + ")"
                            : slot.name);
  }
  slot.stays.push_back({static_cast<unsigned>(machine_.states.size()), slot.life});
  machine_.slots.push_back(std::move(slot));
  return machine_.slots.size() - 1;
}

void Builder::declareGuard(const std::string &object, std::optional<SlotId> id,
                           const std::string &name, const std::string &condition) {
  machine_.usesVisit = true;
  const std::string code = context_.runtime("guard ") + name + "{" + object + ", " +
                           machine_.names.visit + (condition.empty() ? "" : ", " + condition) +
                           "};";
  add({Statement{Kind::Replayed, code, id, name}, origin,
       "It is destroyed at the end of this scope, on an exception, or with the coroutine."});
}

std::string Builder::guard(const std::string &piece) {
  std::string name = context_.freshName(piece + "_guard");
  declareGuard(piece, std::nullopt, name, condition_);
  return name;
}

SlotId Builder::slotAt(const std::string &access) const {
  return std::find(accesses_.rbegin(), accesses_.rend(), access).base() - accesses_.begin() - 1;
}

void Builder::own(SlotId id, Extent extent, bool needsDestruction) {
  std::string name;
  if (needsDestruction) {
    name = context_.freshName((slot(id).variable.empty() ? slot(id).name : slot(id).variable) +
                              "_guard");
    declareGuard(access(id), id, name, condition_);
  }
  if (extent == Extent::Beyond)
    open_.back().survivors.push_back(
        {id, std::move(name), condition_, id >= open_.back().firstSlot});
  else if (extent == Extent::FullExpression)
    open_.back().hasCleanups |= needsDestruction;
}

void Builder::dismiss(const Survivor &survivor, Steps &steps) const {
  if (survivor.guard.empty())
    return;
  // Nothing can go wrong between the last step and the closing brace.
  if (const auto *last = std::get_if<Statement>(&steps.back().what);
      last && last->guards == survivor.slot)
    return steps.pop_back();
  steps.push_back(
      {Statement{Kind::Plain, survivor.guard + ".dismiss();", std::nullopt, survivor.guard, true},
       origin, "It outlives the temporaries of its initialiser."});
}

std::vector<Builder::Survivor> Builder::enclose(TokenRange range, llvm::function_ref<Ending()> fill,
                                                bool always) {
  open_.push_back({range, context_.facts.suspensionsIn(range), machine_.slots.size(), always, {}});
  const llvm::SaveAndRestore temporaries(lastTemporary_);
  Ending ending = Ending::Closed;
  std::string lastInside;
  Steps steps = collect([&] {
    ending = fill();
    lastInside = lastVariable_;
  });
  const Open expression = std::move(open_.back());
  open_.pop_back();

  if (!expression.hasCleanups && (ending == Ending::Open || llvm::none_of(steps, isReplayed))) {
    lastVariable_ = lastInside;
    addAll(std::move(steps));
    return expression.survivors;
  }
  for (const Survivor &survivor : llvm::reverse(expression.survivors))
    dismiss(survivor, steps);
  block(std::move(steps), "Temporaries live to the end of the full-expression, which this block "
                          "stands for ([class.temporary]).");
  for (const Survivor &survivor : expression.survivors) {
    if (const Slot &kept = slot(survivor.slot);
        kept.home == Slot::Home::Late && survivor.declaredInside) {
      add(Kind::Replayed,
          "auto &" + kept.name + " = " + context_.runtime("extension<") +
              std::to_string(kept.lateNumber) + ">(" + machine_.names.frame + ");",
          "The slot outlives the block that added it.");
      lastVariable_ = "decltype(" + kept.name + ")";
    }
    if (!survivor.guard.empty())
      declareGuard(access(survivor.slot), survivor.slot, survivor.guard,
                   survivor.condition.empty() ? condition_ : survivor.condition);
  }
  return expression.survivors;
}

void Builder::fullExpression(TokenRange range, llvm::function_ref<Ending()> fill) {
  enclose(range, fill, false);
}

void Builder::blockResult(TokenRange range, llvm::function_ref<Ending()> fill) {
  const std::vector<Survivor> survivors = enclose(range, fill, false);
  llvm::append_range(open_.back().survivors, survivors);
}

void Builder::statementBlock(TokenRange range, llvm::function_ref<void()> fill) {
  const auto closed = [fill] {
    fill();
    return Ending::Closed;
  };
  for (Survivor &survivor : enclose(range, closed, true))
    if (slot(survivor.slot).life.end > open_.back().range.end)
      open_.back().survivors.push_back(std::move(survivor));
    else
      open_.back().hasCleanups |= !survivor.guard.empty();
}

void Builder::when(std::string condition, llvm::function_ref<void()> fill) {
  const llvm::SaveAndRestore nested(condition_, std::move(condition));
  fill();
}

void Builder::finish() {
  for (Slot &field : machine_.slots) {
    const auto isMember = [this](llvm::StringRef name) {
      return name != "std" && name != "decoro" && members_.contains(name);
    };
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
