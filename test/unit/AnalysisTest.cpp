// Each case marks expressions or variables as `[[so]]`, and gives what an analysis says of them.

#include "Snippet.h"

namespace decoro {
namespace {

/// A coroutine with these statements, after those declarations.
Snippet body(const std::string &statements, const std::string &before = "") {
  return before + " Task f() { " + statements + " co_return; }";
}

/// A template, with an instance for each of the types.
Snippet generic(const std::string &statements, std::initializer_list<std::string> types,
                const std::string &before = "") {
  std::string code = before + " template <class T> Task f(T t) { " + statements + " co_return; }";
  for (const std::string &type : types)
    code += "template Task f(" + type + ");";
  return code;
}

TEST(Syntax, SeesThroughWhatSemaAdds) {
  EXPECT_EQ(answers("syntax", body("[[g(1, get())]];", "void g(Object, long);")),
            "`g`, `1`, `get()`");
  EXPECT_EQ(answers("syntax", body("[[co_yield 1 + 2]];")), "`1 + 2`");
  EXPECT_EQ(answers("syntax", body("[[use(1)]];")), "`use`, `1`");
}

TEST(Syntax, TakesTheObjectForAMemberFunction) {
  EXPECT_EQ(answers("syntax", body("Wait w; [[w.await_ready()]];")), "`w`");
  EXPECT_EQ(answers("syntax", generic("[[t.run(1)]];", {})), "`t`, `1`");
}

TEST(Syntax, SkipsWhatIsNotEvaluated) {
  EXPECT_EQ(answers("syntax", body("[[sizeof(get())]]; [[noexcept(get())]];")), "-; -");
}

TEST(Syntax, FindsElementsWhoseBracesAreElided) {
  EXPECT_EQ(answers("syntax", body("S s = [[{1, 2, 3}]];", "struct S { int a[2], b; };")),
            "`1`, `2`, `3`");
}

TEST(Facts, HasAUseForEachInstance) {
  EXPECT_EQ(answers("facts", generic("use([[t]]);", {"int", "char"})),
            "int & as int | char & as int");
  EXPECT_EQ(answers("facts", generic("use([[t]]);", {})), "no instance");
  EXPECT_EQ(answers("facts", generic("if constexpr (sizeof t == 1) use([[t]]);", {"int", "char"})),
            "char & as int");
}

TEST(Facts, FindsSteps) {
  EXPECT_EQ(answers("facts", body("[[1 + co_await Wait()]];")), "int, suspends");
  EXPECT_EQ(answers("facts", body("for (;;) [[1 + ({ if (get()) break; 2; })]];")), "int, jumps");
  EXPECT_EQ(answers("facts", body("[[(+[]() -> Task { co_await Wait(); })]];")), "Task (*)()");
}

TEST(Plan, LoadsWhatIsReadAndRefersToWhatIsBound) {
  EXPECT_EQ(answers("plan", body("int n; use([[n]]); g([[n]]);", "void g(int &);")),
            "keep int; keep int &");
}

TEST(Plan, ListsTheTemporariesOfAConversion) {
  EXPECT_EQ(answers("plan", body("g([[1]]);", "void g(const Object &);")),
            "convert to temporary const Object");
  EXPECT_EQ(
      answers("plan", body("g([[Object()]]);", "struct V { V(const Object &); }; void g(V);")),
      "keep temporary Object, convert to V, initialises V");
  EXPECT_EQ(answers("plan", body("auto &&r = [[Object()]];")), "keep extended Object");
}

TEST(Plan, FollowsArrows) {
  const char *types = "struct B { Object *operator->(); }; struct A { B operator->(); } a;";
  EXPECT_EQ(answers("plan", body("[[a]]->id;", types)),
            "follow -> to temporary B, point with Object *");
}

TEST(Variables, CrossOnlyIfNeededAfterASuspension) {
  EXPECT_EQ(
      answers("variables", body("int [[a]] = get(), [[b]] = get(); use(a); co_yield 1; use(b);")),
      "-; crosses");
  EXPECT_EQ(answers("variables", body("int [[n]] = get(); for (;;) { use(n); co_yield 1; }")),
            "crosses");
}

TEST(Variables, LiveToTheEndOfTheScopeIfThatShows) {
  EXPECT_EQ(answers("variables", body("Object [[o]]; { Object [[p]]; } co_yield 1;")),
            "crosses; -");
  EXPECT_EQ(answers("variables", body("int [[n]]; keep(&n); co_yield 1;")), "crosses");
}

TEST(Variables, SpillRoundALoopThatMayNotSuspend) {
  EXPECT_EQ(answers("variables", body("for (int [[i]] = 0;; ++i) if (i % 9 == 0) co_yield 1;")),
            "crosses, spills");
}

TEST(Escapes, TellsReadingFromWritingAndKeeping) {
  EXPECT_EQ(answers("escapes", body("int [[a]] = 0, [[b]] = 0; use(a); ++b;")), "-; written");
  EXPECT_EQ(answers("escapes", body("int [[n]]; keep(&n);")), "escapes, pointed to");
}

TEST(Escapes, ReadsTheCalleesBody) {
  const char *callees =
      "int *kept; int read(int &n) { return n; } void hold(int &n) { kept = &n; }";
  EXPECT_EQ(answers("escapes", body("int [[n]] = 0; read(n);", callees)), "pointed to");
  EXPECT_EQ(answers("escapes", body("int [[n]] = 0; hold(n);", callees)), "escapes, pointed to");
}

TEST(Places, AreNamesThatReadNoMemory) {
  const char *globals = "Object o, *p; thread_local int own;";
  EXPECT_EQ(answers("places", body("[[o.id]]; [[own]]; [[get()]];", globals)),
            "name, place; name; -");
  EXPECT_EQ(answers("places", body("[[p->id]];", globals)), "-");
}

TEST(Moves, KnowsNothingOfAnOpaqueClass) {
  EXPECT_EQ(answers("moves", body("Object [[o]]; int [[n]];")),
            "by address; plain, spent by a move, moves unseen");
}

/// A class with a descriptor, whose move constructor and destructor have these bodies.
std::string file(const std::string &move, const std::string &destroy) {
  return "struct File { File(int n) : fd(n) {} File(File &&o) : fd(o.fd) { " + move +
         " } ~File() { " + destroy + " } int fd; };";
}

TEST(Moves, CannotBeSeenOfAHandle) {
  EXPECT_EQ(answers("moves", body("File [[a]] = 1;", file("o.fd = -1;", "if (fd >= 0) use(fd);"))),
            "by address, spent by a move, moves unseen");
}

TEST(Handles, LeaveNothingForTheDestructor) {
  const auto isHandle = [](const std::string &move, const std::string &destroy) {
    return answers("handles", body("File [[a]] = 1;", file(move, destroy)));
  };
  EXPECT_EQ(isHandle("o.fd = -1;", "if (fd >= 0) use(fd);"), "handle, ignores its address");
  EXPECT_EQ(isHandle("o.fd = 0;", "if (fd >= 0) use(fd);"), "ignores its address");
  EXPECT_EQ(isHandle("o.fd = -1;", "use(fd);"), "ignores its address");
  EXPECT_EQ(isHandle("o.fd = -1; keep(this);", "if (fd >= 0) use(fd);"), "ignores its address");
}

TEST(Handles, SeeAConstructorThatUsesItsAddress) {
  EXPECT_EQ(answers("handles", body("S [[s]];", "struct S { S() { keep(this); } };")), "handle");
}

/// What becomes of a handle that is passed by value to a function with this body.
std::string fate(const std::string &callee) {
  return answers("sinks", body("g([[1]]);", file("o.fd = -1;", "if (fd >= 0) use(fd);") +
                                                "void g(File a)" + callee));
}

TEST(Sinks, TakeAllThatTheArgumentOwns) {
  EXPECT_EQ(fate("{ File b = std::move(a); }"), "dies unseen");
  EXPECT_EQ(fate("{ if (get()) File b = std::move(a); }"), "-");
  EXPECT_EQ(fate("{ if (get()) return; File b = std::move(a); }"), "-");
  EXPECT_EQ(fate("{ use(a.fd); }"), "only copied");
}

TEST(Sinks, KeepNoPointerAndAreInSight) {
  EXPECT_EQ(fate("{ keep(&a); File b = std::move(a); }"), "-");
  EXPECT_EQ(fate(";"), "-");
}

TEST(Certainty, EndsAtTheOwnFileUnlessTracked) {
  Snippet snippet = body("Near [[a]]; Far [[b]]; use([[near]], [[far]]);",
                         "struct Near { int n; }; constexpr int near = 1;");
  snippet.header = "struct Far { int n; }; constexpr int far = 1;";
  EXPECT_EQ(answers("certainty", snippet), "certain; -; certain; -");
  snippet.options.tracked = true;
  EXPECT_EQ(answers("certainty", snippet), "certain; certain; certain; certain");
}

TEST(Needs, PinWhatComesBeforeASuspension) {
  EXPECT_EQ(answers("needs", body("[[get() + co_await Wait()]];")),
            "temporaries, pin `get()` across, run `co_await Wait()`");
  EXPECT_EQ(answers("needs", body("[[get() + get()]];")), "-");
}

TEST(Needs, FindTemporaries) {
  EXPECT_EQ(answers("needs", body("g([[1]]); [[g(o)]];", "void g(const Object &); Object o;")),
            "temporaries; -");
  EXPECT_EQ(answers("needs", body("const Object &r = [[1]];")), "temporaries, extended");
}

TEST(Needs, EvaluateTheRightOfAnAssignmentFirst) {
  EXPECT_EQ(answers("needs", body("[[*(p + (co_yield 1)) = get()]];", "int *p;")),
            "pin `get()` across, run `*(p + (co_yield 1))`");
}

TEST(Needs, BuildAnImmovableMemberInItsPlace) {
  EXPECT_EQ(answers("needs", body("S s[[{1, co_yield 2}]];", "struct S { Object o; int n; };")),
            "built in a slot, pin `1` across, run `co_yield 2`");
}

TEST(Flow, FollowsBranchesAndLoops) {
  EXPECT_EQ(answers("flow", body("[[co_yield 1]]; if (get()) [[co_yield 2]];")),
            "1 -> 2, end; 2 -> end");
  EXPECT_EQ(answers("flow", body("for (;;) [[co_yield 1]];")), "1 -> 1");
  EXPECT_EQ(answers("flow", body("[[co_yield 1]]; goto last; co_yield 2; last: co_yield 3;")),
            "1 -> 3");
}

TEST(Flow, CountsAnExceptionWhereItIsCaught) {
  EXPECT_EQ(answers("flow", body("try { [[co_yield 1]]; co_yield 2; } catch (...) {} co_yield 3;")),
            "1 -> 2, 3");
}

TEST(Types, AreQualified) {
  EXPECT_EQ(answers("types", body("using namespace a; auto [[s]] = S<long>();",
                                  "namespace a { template <class, int = 1> struct S {}; }")),
            "a::S<long>");
  EXPECT_EQ(answers("types", body("auto [[o]] = ::Object(); int Object;")), "::Object");
}

TEST(Types, ThatOnlyTheBodyCanName) {
  EXPECT_EQ(answers("types", body("struct Local {} [[l]];")), "inside: Local");
  EXPECT_EQ(answers("types", generic("auto [[p]] = &t;", {"int", "char"})), "inside: T *");
}

TEST(Types, ThatNothingCanName) {
  EXPECT_EQ(answers("types", body("auto [[c]] = [] {};")), "-");
  EXPECT_EQ(answers("types", body("auto [[s]] = A::make();",
                                  "class A { struct S {}; public: static S make(); };")),
            "-");
}

TEST(Slots, DoNotDependOnHowATypesNameEnds) {
  const std::vector<Machine> machines =
      machinesOf(generic("box_class<T> a; box_kind<T> b; co_yield 1; keep(&a); keep(&b);", {"int"},
                         "template <class T> struct box_class { T t; }; template <class T> struct "
                         "box_kind { T t; };"));
  ASSERT_EQ(machines.size(), 1U);
  for (const char *name : {"a", "b"})
    EXPECT_TRUE(llvm::any_of(machines[0].slots, [name](const Slot &slot) {
      return slot.variable == name && slot.home == Slot::Home::Field;
    })) << name;
}

} // namespace
} // namespace decoro
