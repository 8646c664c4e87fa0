//===- Names.cpp - Names that no resume has to stop for -------------------===//

#include "machine/Names.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>
#include <map>

namespace decoro {
namespace {

class Namer {
public:
  Namer(Machine &machine, const Machine &coroutine) : machine_(machine), coroutine_(coroutine) {}

  void run(Edits &edits) {
    findBinds(machine_.steps);
    if (moved_.empty())
      return;
    findUses(machine_.steps);
    for (Moved &moved : moved_)
      decide(moved, edits);
    for (const Moved &moved : moved_)
      if (taken_.contains(moved.step))
        leaveFrame(moved.step->as<Bind>()->object);
    rebuild(machine_.steps);
  }

private:
  /// What a step allows to be put before it.
  enum class Leeway : std::uint8_t {
    None,   ///< It has a label inside, or declares something that is needed after one.
    Braces, ///< A Bind, in braces with the step.
    Tail    ///< A Bind, since no label follows in its scope.
  };
  struct Use {
    const Bind::Name *name;
    TokenIndex token;
    /// The copied tokens that it is among.
    TokenRange copy;
    Step *step;
    const Steps *list;
    Leeway leeway;
  };
  /// A Bind that a resume would have to pass.
  struct Moved {
    const Step *step;
    std::vector<Use> uses = {};
  };

  /// Returns whether a resume lands among the steps.
  bool findBinds(const Steps &steps) {
    bool lands = false;
    for (const Step &step : llvm::reverse(steps)) {
      bool inside = step.label() != 0, hasLabel = step.kind() == StepKind::Label;
      if (const auto *scope = step.as<Scope>())
        for (const Scope::Arm &arm : scope->arms) {
          inside |= findBinds(arm.steps);
          hasLabel |= llvm::any_of(arm.steps,
                                   [this](const Step &each) { return entered_.contains(&each); });
        }
      if (inside || hasLabel)
        entered_.insert(&step);
      if (const auto *bind = step.as<Bind>(); bind && lands && !bind->names.empty()) {
        moved_.push_back({&step});
        for (const Bind::Name &name : bind->names)
          for (const TokenIndex token : name.uses)
            named_.insert({token, {&moved_.back(), &name}});
      }
      lands |= inside;
    }
    return lands;
  }

  void findUses(const Step &step, Use use, bool withInner) {
    for (const Code *code : step.codes())
      for (const Code::Piece &piece : code->pieces())
        for (auto each = named_.lower_bound(piece.range.begin);
             each != named_.end() && piece.range.contains(each->first); ++each) {
          use.name = each->second.second;
          use.token = each->first;
          use.copy = piece.range;
          each->second.first->uses.push_back(use);
        }
    if (const auto *scope = step.as<Scope>(); scope && withInner)
      for (const Scope::Arm &arm : scope->arms)
        for (const Step &inner : arm.steps)
          findUses(inner, use, true);
    if (const auto *maker = step.as<ElementMaker>())
      for (const Step &inner : coroutine_.numbered(maker->machine).steps)
        findUses(inner, use, true);
  }

  void findUses(Steps &steps) {
    const auto isEntered = [this](const Step &step) { return entered_.contains(&step); };
    const auto tail = llvm::find_if(llvm::reverse(steps), isEntered).base();
    for (auto step = steps.begin(); step != steps.end(); ++step) {
      const bool isClosed = step->kind() == StepKind::Expression || step->as<Scope>();
      const Leeway leeway = step >= tail                    ? Leeway::Tail
                            : isClosed && !isEntered(*step) ? Leeway::Braces
                                                            : Leeway::None;
      findUses(*step, {nullptr, 0, {}, &*step, &steps, leeway}, !isEntered(*step));
      if (auto *scope = step->as<Scope>(); scope && isEntered(*step))
        for (Scope::Arm &arm : scope->arms)
          findUses(arm.steps);
    }
  }

  static bool needsName(const Use &use) {
    return use.name->standIn.empty() || llvm::binary_search(use.name->fixed, use.token);
  }

  /// `*f.url` binds less tightly than a name does.
  Edit standInFor(TokenIndex token, llvm::ArrayRef<const Use *> uses) const {
    const Bind::Name &name = *uses.front()->name;
    const Code::Piece &piece = name.standIn.pieces().front();
    const TokenRange own{token, token + 1};
    if (termIn(piece) != TermKind::Object)
      return {own, name.standIn};
    const bool seesNext =
        llvm::all_of(uses, [token](const Use *use) { return use->copy.contains(token + 1); });
    if (seesNext && llvm::binary_search(name.beforeDot, token))
      return {{token, token + 2}, membersOf(*slotReadBy(piece))};
    const bool isAlone = llvm::any_of(uses, [own](const Use *use) { return use->copy == own; });
    return {own, isAlone || llvm::binary_search(name.beforePostfix, token)
                     ? "(" + name.standIn + ")"
                     : name.standIn};
  }

  void decide(const Moved &moved, Edits &edits) {
    if (llvm::any_of(moved.uses,
                     [](const Use &use) { return use.leeway == Leeway::None && needsName(use); }))
      return;
    taken_.insert(moved.step);
    llvm::DenseSet<const void *> bound;
    for (const Use &use : moved.uses)
      if (use.leeway == Leeway::Tail ? bound.insert(use.list).second
                                     : needsName(use) && bound.insert(use.step).second)
        before_[use.step].push_back({*moved.step, use.leeway});

    std::map<TokenIndex, std::vector<const Use *>> byToken;
    for (const Use &use : moved.uses)
      byToken[use.token].push_back(&use);
    const auto lacksName = [&](const Use *use) {
      return use->leeway != Leeway::Tail && !bound.contains(use->step);
    };
    for (const auto &[token, uses] : byToken)
      if (llvm::any_of(uses, lacksName)) {
        edits.push_back(standInFor(token, uses));
        for (const Use *use : llvm::make_filter_range(uses, lacksName))
          dropCapture(*use->step, use->name->name, !entered_.contains(use->step));
      }
  }

  void leaveFrame(const Code &object) {
    for (const Code::Piece &piece : object.pieces())
      if (const auto ref = slotReadBy(piece); ref && ref->machine == machine_.number)
        if (Slot &slot = machine_.slots[ref->id]; !slot.nameOnStack.empty()) {
          slot.name = std::exchange(slot.nameOnStack, {});
          slot.home = Slot::Home::Stack;
          machine_.prologue.push_back(
              {Declare{ref->id}, machine_.origin, "No suspension comes while this is needed."});
        }
  }

  void dropCapture(Step &step, const std::string &name, bool withInner) const {
    std::erase(step.captures, name);
    if (auto *scope = step.as<Scope>()) {
      for (Step &first : scope->init)
        dropCapture(first, name, false);
      for (Scope::Arm &arm : scope->arms)
        for (Step &inner :
             withInner ? llvm::MutableArrayRef(arm.steps) : llvm::MutableArrayRef<Step>())
          dropCapture(inner, name, true);
    }
    if (const auto *maker = step.as<ElementMaker>())
      for (Step &inner : coroutine_.elements[maker->machine - 1]->steps)
        dropCapture(inner, name, true);
  }

  void rebuild(Steps &steps) {
    Steps rebuilt;
    // Where braces open that close with the scope, as the scope may declare the name again.
    std::vector<std::size_t> opened;
    for (Step &step : steps) {
      if (auto *scope = step.as<Scope>(); scope && entered_.contains(&step))
        for (Scope::Arm &arm : scope->arms)
          rebuild(arm.steps);
      if (taken_.contains(&step))
        continue;
      const std::size_t first = rebuilt.size();
      const std::vector<Placed> binds = before_.lookup(&step);
      for (const Placed &placed : llvm::reverse(binds)) {
        if (placed.leeway == Leeway::Tail &&
            !llvm::all_of(placed.bind.as<Bind>()->names, std::mem_fn(&Bind::Name::isUnique)) &&
            (&placed != &binds.front() || declaresLater(steps, step)))
          opened.push_back(rebuilt.size() + 1);
        rebuilt.push_back(placed.bind);
        // On the line before, so that a breakpoint on the step finds the name bound.
        rebuilt.back().origin = step.origin - 1;
      }
      rebuilt.push_back(std::move(step));
      if (!binds.empty() && binds.front().leeway == Leeway::Braces)
        enclose(rebuilt, first);
    }
    for (const std::size_t first : llvm::reverse(opened))
      enclose(rebuilt, first);
    steps = std::move(rebuilt);
  }

  bool declaresLater(const Steps &steps, const Step &step) const {
    return std::any_of(&step, steps.data() + steps.size(), [&](const Step &later) {
      return (&later != &step && before_.contains(&later)) ||
             !llvm::is_contained({StepKind::Expression, StepKind::Comment, StepKind::Control},
                                 later.kind());
    });
  }

  struct Placed {
    Step bind;
    Leeway leeway;
  };

  Machine &machine_;
  const Machine &coroutine_;
  /// Last first.
  std::deque<Moved> moved_;
  std::multimap<TokenIndex, std::pair<Moved *, const Bind::Name *>> named_;
  /// The steps that a resume or a jump may land in.
  llvm::DenseSet<const Step *> entered_;
  llvm::DenseSet<const Step *> taken_;
  llvm::DenseMap<const Step *, std::vector<Placed>> before_;
};

} // namespace

void placeNames(Machine &machine, const Machine &coroutine, Edits &edits) {
  Namer(machine, coroutine).run(edits);
}

} // namespace decoro
