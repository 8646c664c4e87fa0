//===- VerifierTest.cpp - The verifier catches faults that are planted in a machine ===//

#include "Snippet.h"

#include "machine/Verify.h"

namespace decoro {
namespace {

/// Lowers the body of a coroutine, damages its machine, and returns what the verifier says.
std::string faultsAfter(const std::string &body, llvm::function_ref<void(Machine &)> damage) {
  std::vector<Machine> machines = machinesOf("Task f() { " + body + " }");
  Machine &machine = machines.at(0);
  EXPECT_TRUE(verify(machine).empty());
  damage(machine);
  return llvm::join(verify(machine), "; ");
}

/// The step of that kind with `skipped` others before it.
template <class What> Step *find(Steps &steps, unsigned &skipped) {
  for (Step &step : steps) {
    if (step.as<What>() && skipped-- == 0)
      return &step;
    if (auto *scope = step.as<Scope>())
      for (Scope::Arm &arm : scope->arms)
        if (Step *found = find<What>(arm.steps, skipped))
          return found;
  }
  return nullptr;
}
template <class What> Step &nth(Machine &machine, unsigned skipped = 0) {
  Step *found = find<What>(machine.steps, skipped);
  assert(found);
  return *found;
}

/// The routes point at steps, so each keeps its place.
void erase(Step &step) { step.what = Statement{StepKind::Inert, {}}; }

SlotId idOf(const Machine &machine, llvm::StringRef name) {
  return llvm::find_if(machine.slots, [name](const Slot &slot) { return slot.name == name; }) -
         machine.slots.begin();
}

void share(Machine &machine, llvm::StringRef a, llvm::StringRef b) {
  machine.layout.groups = {{idOf(machine, a), idOf(machine, b)}};
}

TEST(Verifier, ASlotIsBuiltBeforeItIsRead) {
  EXPECT_EQ(faultsAfter("co_await Wait();", [](Machine &m) { erase(nth<Build>(m)); }),
            "`awaiter_1` is read before it is built");
}

TEST(Verifier, NothingOnTheStackOutlivesASuspension) {
  EXPECT_EQ(faultsAfter("int n = get(); co_await Wait(); use(n);",
                        [](Machine &m) { m.slots[idOf(m, "n")].home = Slot::Home::Stack; }),
            "`n` is on the stack, and is read after a suspension");
}

TEST(Verifier, AValueIsNotOverwrittenBeforeItsLastUse) {
  EXPECT_EQ(faultsAfter("int n = get(); co_await Wait(); use(n);",
                        [](Machine &m) { share(m, "n", "awaiter_1"); }),
            "`n` is read after `awaiter_1` has taken its storage");
}

TEST(Verifier, ALoopComesBackToARead) {
  EXPECT_EQ(faultsAfter("int n = get(); while (get()) { use(n); co_await Wait(); }",
                        [](Machine &m) { share(m, "n", "awaiter_1"); }),
            "`n` is read after `awaiter_1` has taken its storage");
}

TEST(Verifier, ObjectsThatShareStorageAreNeverBothAlive) {
  EXPECT_EQ(
      faultsAfter("Object a; Object b; co_await Wait();", [](Machine &m) { share(m, "a", "b"); }),
      "`b` is built while `a` is alive in the same storage");
}

TEST(Verifier, TheArmsOfAChoiceMayShare) {
  EXPECT_EQ(faultsAfter("use(get() ? co_await Wait() : co_await Wait());",
                        [](Machine &m) { share(m, "awaiter_1", "awaiter_2"); }),
            "");
  EXPECT_EQ(faultsAfter("use(get() && co_await Wait(), get() && co_await Wait());",
                        [](Machine &m) { share(m, "condition_2", "awaiter_2"); }),
            "`condition_2` is read after `awaiter_2` has taken its storage");
}

TEST(Verifier, AnObjectIsDestroyedAtTheEndOfItsScope) {
  EXPECT_EQ(faultsAfter("Object a; co_await Wait();", [](Machine &m) { erase(nth<Destroy>(m)); }),
            "`a` is still alive as the body ends");
  EXPECT_EQ(faultsAfter("Object a; co_await Wait(); if (get()) co_return;",
                        [](Machine &m) { erase(nth<Destroy>(m)); }),
            "`a` is still alive as the body ends");
}

TEST(Verifier, AnObjectIsDestroyedOnlyOnce) {
  EXPECT_EQ(
      faultsAfter("{ Object a; co_await Wait(); } use(1);",
                  [](Machine &m) { m.steps[m.steps.size() - 3].what = Destroy{{idOf(m, "a")}}; }),
      "`a` is destroyed where it may not be alive");
}

TEST(Verifier, AConditionalObjectIsDestroyedOnlyIfItIsAlive) {
  EXPECT_EQ(faultsAfter("use(get() && Object().id, co_await Wait());",
                        [](Machine &m) { nth<Destroy>(m).as<Destroy>()->ifAlive = false; }),
            "`temporary_1` is destroyed where it may not be alive");
}

TEST(Verifier, EachJumpHasItsObjectsDestroyed) {
  EXPECT_EQ(faultsAfter("while (get()) { Object a; co_await Wait(); if (get()) break; }",
                        [](Machine &m) { erase(nth<Destroy>(m, 1)); }),
            "`a` is still alive as the body ends");
  EXPECT_EQ(faultsAfter("while (get()) { Object a; co_await Wait(); if (get()) continue; }",
                        [](Machine &m) { nth<Scope>(m).as<Scope>()->leftByContinue.clear(); }),
            "`a` is still alive at the end of its scope; `a` is still alive as the body ends");
  EXPECT_EQ(faultsAfter("again: Object a; co_await Wait(); if (get()) goto again;",
                        [](Machine &m) { erase(nth<Destroy>(m)); }),
            "`a` is built again while it is alive");
}

TEST(Verifier, AnExceptionFindsEachObject) {
  EXPECT_EQ(faultsAfter("Object a; co_await Wait();", [](Machine &m) { m.owners.clear(); }),
            "`a` has a destructor, and nothing to run it on an exception");
}

TEST(Verifier, EachLabelIsReached) {
  EXPECT_EQ(faultsAfter("co_await Wait(); co_await Wait();",
                        [](Machine &m) { m.routes.atTop.pop_back(); }),
            "label 2 has no jump; label 2 is reached 0 times");
}

TEST(Verifier, NoJumpEntersATry) {
  EXPECT_EQ(
      faultsAfter("try { co_await Wait(); } catch (...) {}",
                  [](Machine &m) {
                    m.routes.atTop.front().stop = nullptr;
                    m.routes.before.clear();
                    m.routes.waypoints.clear();
                  }),
      "label 1 is reached by a jump past a declaration, or into a `try` or an `if constexpr`");
}

TEST(Verifier, NoResumeRunsAStatementAgain) {
  EXPECT_EQ(faultsAfter("try { use(1); co_await Wait(); } catch (...) {}",
                        [](Machine &m) { m.routes.before.clear(); }),
            "label 1 is reached through a statement that runs again; label 1 is reached 0 times");
}

} // namespace
} // namespace decoro
