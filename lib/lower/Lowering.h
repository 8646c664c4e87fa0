//===- Lowering.h - The walk that turns a body into steps -----------------===//
//
// Statements that neither suspend nor return are copied whole. In the others, an expression is
// split at its suspensions: what runs before the last one becomes steps, whose results wait in
// slots, and the rest stays an expression, the *residual*.
//
//   before:  log() << co_await name();
//
//   after:   f.operand_1.bind(log());                     // an lvalue: keep the address
//            ::new (f.awaiter_1.storage()) auto(name());
//            ...suspend on f.awaiter_1...
//            f.operand_1.get() << f.awaiter_1->await_resume();
//
// The parts are mutually recursive, so they are one class. Each has a file of its own.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_LOWERING_H
#define DECORO_LOWER_LOWERING_H

#include "lower/Addresses.h"
#include "lower/Builder.h"
#include "lower/Context.h"
#include "lower/Declarator.h"
#include "lower/Places.h"
#include "lower/Plan.h"
#include "lower/Respeller.h"

namespace decoro {

/// The most that statements, or the operators above a suspension, may nest.
constexpr unsigned nestingLimit = 256;

/// What is left of an expression once its steps have been added.
struct Value {
  Code code;
  /// How to reach the slot that holds it, if one does.
  std::string slot = {};
  /// It may be evaluated at any time, any number of times, and gives the same object or constant.
  bool stable = false;
  /// A braced list, which has no type until something consumes it.
  bool bare = false;
};

/// What is known of a value before it is kept.
struct Subject {
  /// Empty if no instantiation settles it.
  llvm::SmallVector<Use, 1> uses;
  TokenRange range;
  /// Its type differs between instantiations, or may.
  bool dependent = false;
  bool constant = false;
  bool discarded = false;
  /// The type that a cast round it names, from which a converted temporary's can be derived.
  Code castTarget = {};
};

/// A co_await or a co_yield.
struct Await {
  llvm::ArrayRef<Use> uses;
  TokenRange range;
  bool dependent = false;
  /// Null for the two that `for co_await` implies, which have `operand` in its place.
  const clang::Expr *written = nullptr;
  Code operand = {};
};

/// What to keep of an operand, each including those before it.
enum class Demand : std::uint8_t {
  Extended,    ///< Temporaries that a reference extends.
  Temporaries, ///< All of its temporaries.
  Everything   ///< Its value too: nothing of it is left to evaluate.
};

/// What the last slot of a kept value is for.
struct Purpose {
  std::string name = "operand";
  Slot::Role role = Slot::Role::Temporary;
  /// A suspension comes before the value is used.
  bool crosses = false;
  /// Set if the value outlives the full-expression.
  std::optional<TokenRange> life;
  /// The user's variable that it stands for.
  std::string variable;
  /// A resume binds a reference to it again, even if nothing uses that.
  bool isReplayed = false;
};

/// The type of a slot, and how a value gets into it.
struct Storage {
  enum class Build : std::uint8_t { Assign, Bind, Elide, Convert, Array };
  /// Empty if the type is taken from the value, as `prefix decltype(value) suffix`.
  Code type;
  Code prefix, suffix;
  bool decays = false;
  bool early = false;
  /// The next compiler has to check that the value still has the type that is spelled.
  bool isChecked = false;
  Build build = Build::Convert;
  bool needsDestruction = true;
  llvm::SmallVector<clang::QualType, 1> samples;
};

bool isOneToken(const Code &code);

/// Sets the slot's size and alignment to the largest among `types`.
void measure(Slot &slot, llvm::ArrayRef<clang::QualType> types, const clang::ASTContext &ast);

class Lowering {
public:
  Lowering(Context &context, Machine &machine)
      : context_(context), machine_(machine), builder_(context, machine) {}

  /// Lowers the whole coroutine.
  void run();

private:
  using Kind = Statement::Kind;
  using Extent = Builder::Extent;
  using Ending = Builder::Ending;

  // Signature.cpp: the frame's base, the parameters, and the call that starts the coroutine.
  void signature();
  Code resultType();
  std::optional<Code> objectParameter();
  Code parameter(const clang::ParmVarDecl &decl);
  Code parameterType(const clang::ParmVarDecl &decl, const std::string &name);
  bool promiseTakesParameters() const;

  // Statements.cpp
  void statement(const clang::Stmt *written, TokenIndex begin);
  void restructure(const clang::Stmt *written, TokenRange range);
  void statementsOf(const clang::Stmt *written, TokenIndex begin);
  Steps bodyOf(const clang::Stmt *written, TokenIndex begin);
  void scoped(llvm::function_ref<void()> fill);
  void addScope(Code head, Steps steps, Code tail = {}, std::string note = {});
  void expressionStatement(const clang::Expr *expr);
  void returnStatement(const clang::CoreturnStmt &written);
  void ifStatement(const clang::IfStmt &written);
  void switchStatement(const clang::SwitchStmt &written);
  void tryStatement(const clang::CXXTryStmt &written);
  Code condition(const clang::Expr *test, const clang::DeclStmt *variable, TokenIndex begin,
                 bool isSwitch = false);
  void refuseNesting(TokenRange where);

  // Loops.cpp
  void whileLoop(const clang::WhileStmt &written);
  void doLoop(const clang::DoStmt &written);
  void forLoop(const clang::ForStmt &written);
  void rangeLoop(const clang::CXXForRangeStmt &written);
  std::optional<std::uint64_t> lengthOfRange(const clang::CXXForRangeStmt &written) const;
  Value rangeIndex(const clang::CXXForRangeStmt &written, std::uint64_t length);
  Value rangeIterator(const clang::CXXForRangeStmt &written, const Value &range, bool isBegin);
  void leaveUnless(const clang::Expr *test, const clang::DeclStmt *variable, TokenIndex begin);
  Value awaitInLoop(const clang::CXXForRangeStmt &written, const Code &operand, bool isBegin);
  void continueLabel(const clang::Stmt *body);

  // Declarations.cpp
  /// An initialiser: the user's, or the `*begin` of a range-based for.
  struct Initializer {
    const clang::Expr *core = nullptr;
    Code synthetic;
    Subject subject;
  };
  void declaration(const clang::DeclStmt &written, TokenRange range);
  void declare(const Variable &variable, const Declarator &declarator,
               const Initializer &initializer);
  void declareAnonymousUnion(const Variable &variable, TokenRange statement);
  bool mayRebuild(const Variable &variable, const Declarator &declarator);
  bool declareInPlace(const Variable &variable, const Declarator &declarator);
  void declareReference(const Variable &variable, const Declarator &declarator,
                        const Initializer &initializer);
  std::optional<Value> bindToPacked(const Initializer &initializer, Purpose purpose);
  Value convertOnce(const Value &value, const Declarator &declarator,
                    const Initializer &initializer, const Purpose &purpose);
  void checkConstant(const clang::VarDecl &decl);
  void standInForLocals();
  void bindElements(const Variable &variable, const Declarator &declarator, const Value &whole);
  Initializer initializerOf(const clang::VarDecl &decl, Declarator &declarator) const;
  Value evaluate(const Initializer &initializer, Demand demand, const Purpose &purpose);
  void defineClassFirst(std::vector<Declarator> &declarators,
                        llvm::ArrayRef<const clang::VarDecl *> variables);

  // Objects.cpp: local variables that are no references.
  struct Object;
  void declareObject(const Variable &variable, const Declarator &declarator,
                     const Initializer &initializer);
  void chooseType(Object &object);
  Code completeBound(const Object &object) const;
  void declareTwin(Object &object);
  void place(Object &object, Extent extent);
  bool placeAtTop(Object &object);
  void deduce(Object &object, const Code &value);
  Code referenceOrObject(const std::string &type, const Code &initializer);
  void initialize(const Object &object, const Value &value);
  bool buildInSlot(Object &object);
  void bindName(const Object &object);
  Slot slotFor(const Object &object) const;
  bool isEarly(const Code &type) const;

  // Expressions.cpp
  Value flatten(const clang::Expr *core, bool keep);
  Value flattenOperands(const clang::Expr *core, bool keep);
  Value flattenLogical(const clang::Expr &written, bool keep);
  Value flattenChoice(const clang::ConditionalOperator &written, bool keep);
  Value flattenComma(const clang::Expr &written, bool keep);
  Value flattenBlock(const clang::StmtExpr &written, const Purpose &purpose);
  std::string addFlag(const Code &value, const clang::Expr &whole);
  void discard(const Operand &operand, bool keep, const clang::Expr *parent = nullptr);
  /// In a template, an operator looks like a call wherever an overload of it is visible.
  bool isBuiltIn(const clang::Expr &written) const;
  void refuseMixedOperator(TokenRange where, const clang::FunctionDecl *instance) const;

  // Operands.cpp: which operands need steps, and in what order.
  struct Needs {
    bool temporaries = false, extended = false;
  };
  Value operandValue(const Operand &operand, Demand demand, const Purpose &purpose = {},
                     const clang::Expr *parent = nullptr);
  /// The operand itself, with no slot for it or for its conversions.
  Value unkept(const Operand &operand, bool keep);
  /// Whether it is a prvalue that has to be built step by step, and so in a slot.
  bool isBuiltInSlot(const clang::Expr *core, bool keep);
  Subject subjectOf(const clang::Expr *core, const clang::Expr *parent = nullptr) const;
  bool hasSteps(TokenRange range) const;
  bool hasWork(const Operand &operand, const clang::Expr *parent, bool keep);
  Needs needsOf(const Operand &operand, const clang::Expr *parent);
  Needs needsInside(const clang::Expr *core);
  /// Whether the prvalue itself, unconverted, becomes an object that must not gain a move.
  bool initializesDirectly(const clang::Expr *core) const;
  bool isDirect(const Operand &operand) const;
  void refuseGainedMove(TokenRange where, const clang::FunctionDecl *instance = nullptr) const;
  bool needsNoPin(const Operand &operand) const;
  bool mustNotMove(const Operand &operand, const clang::Expr *parent = nullptr) const;
  bool mustNotMove(const Plan &plan) const;
  /// An operand that has steps, or that has to be evaluated before those of another.
  struct Turn {
    Operand operand;
    bool pins, crosses;
  };
  std::vector<Turn> turnsOf(const clang::Expr *core, bool keep);
  std::vector<Replacement> lowerOperands(const clang::Expr *core, bool keep);
  llvm::SmallVector<Code> codesOf(const clang::Expr *core,
                                  llvm::ArrayRef<Replacement> lowered) const;
  std::vector<Replacement> withEllipses(const clang::Expr *core,
                                        std::vector<Replacement> lowered) const;
  std::vector<Replacement> evaluateInOrder(const clang::Expr *core, bool keep);

  // Calls.cpp: arguments that are passed by value.
  /// Whether the callee might notice that such an argument dies when it returns.
  bool mayMissArguments(const clang::Expr *call) const;
  bool mayMissArguments(llvm::ArrayRef<Use> calls) const;
  void requireUnseenDeaths(const clang::Expr *call, TokenRange where,
                           const clang::FunctionDecl *instance,
                           llvm::ArrayRef<const clang::Expr *> copied = {}) const;
  llvm::SmallVector<const clang::Expr *> argumentsToCopy(const clang::Expr *core);
  bool prefersNoMove(const Operand &operand) const;
  bool needsOwnSlot(const Operand &operand, const clang::Expr *parent, bool keep);
  /// If there is one, the arguments that need slots for it will get them.
  std::optional<Address> addressOf(llvm::ArrayRef<Use> calls, llvm::ArrayRef<Operand> arguments);
  Code callInPlace(const Code &callee, llvm::ArrayRef<Code> arguments, const Subject &calls);
  /// Empty if the call is to stay an ordinary one.
  std::optional<Value> flattenCall(const clang::Expr *core, bool keep);
  Code callPromise(llvm::StringRef name, const Subject &calls, const Operand &operand,
                   Demand demand, llvm::function_ref<Value(Demand)> evaluate);

  // Unsettled.cpp: calls in a header that is lowered alone.
  bool isUnsettled(const clang::Expr *core) const;
  Code refuseUnsettled(TokenRange where) const;
  Code checkUnsettled(const clang::Expr *core, const Code &residual,
                      llvm::ArrayRef<Code> codes) const;
  Value flattenUnsettled(const clang::Expr *core, bool keep);

  // Keeping.cpp: putting a value into slots.
  Value keep(Value value, const Subject &subject, Demand demand, const Purpose &purpose);
  Value keepAsItIs(const Value &value, const Subject &subject, const Purpose &purpose);
  Value store(const Value &value, const Storage &storage, TokenRange origin,
              const Purpose &purpose);
  Slot slotFor(const Storage &storage, TokenRange origin, const Purpose &purpose);
  std::string reasonFor(const Purpose &purpose, TokenRange origin) const;
  Purpose temporaryPurpose(bool extended) const;
  Purpose argumentPurpose() const;
  Value keepPackedMember(const Value &value, const Subject &subject);
  Value keepArrows(Value value, const Subject &subject, bool pin, const Purpose &purpose);
  Storage storageFor(llvm::ArrayRef<clang::QualType> types, bool dependent) const;
  Storage coreStorage(const Subject &subject, llvm::ArrayRef<Plan> plans) const;
  std::optional<Storage> convertedStorage(const Subject &subject,
                                          llvm::ArrayRef<const Stage *> column,
                                          llvm::ArrayRef<clang::QualType> values,
                                          bool isBare) const;
  Code lvalueOf(const Value &value) const;
  Code memberOf(const Value &value) const;

  // Awaits.cpp
  Value suspend(const clang::Expr *written);
  Value suspend(const Await &await);
  Value keepForRuntime(const Value &value, const Subject &subject);
  Value awaitableOf(const Await &await, Subject &subject);
  Value awaiterOf(Value awaitable, const Await &await, Subject &subject);
  Value chooseAwaiter(Value awaitable, const Await &await, Subject &subject);

  // Lists.cpp: initializer_list arrays, and aggregates that are built member by member.
  /// Call it for what initialises an `auto` or a range, before that is lowered.
  void noteDeducedFrom(const clang::Expr *initializer);
  bool keepsBackingArray(const clang::Expr *core, bool keep) const;
  Value keepBackingArray(const clang::Expr *core, bool keep);
  Code lengthOfList(const clang::Expr *core) const;
  Code writtenTypeOf(const clang::Expr *core) const;
  bool prefersPieces(const clang::Expr *core);
  bool hasImmovablePiece(const clang::Expr *core, bool keep);
  bool isPiecewise(const clang::Expr *core, bool keep);
  Value keepPiecewise(const clang::Expr *core, const Purpose &purpose, bool keep);
  Value storePiecewise(const clang::Expr *core, const Storage &storage, const Purpose &purpose,
                       bool keep);
  void buildPiecewise(const clang::Expr *core, const std::string &slot, bool keep);
  void buildElements(const clang::Expr *core, const std::string &array, bool keep);
  /// Declares the member at `path` as a slot, and returns its name.
  std::string nameMember(const std::string &path);
  void buildMember(const std::string &name, const Operand &written, const clang::Expr *list,
                   bool keep);
  void initializeMember(const std::string &name, const Code &value, bool isArray);
  void dismissMembers(llvm::ArrayRef<std::string> guards);

  // Allocations.cpp: new-expressions.
  Value flattenNew(const clang::CXXNewExpr &written, bool keep);

  // DefaultArguments.cpp
  bool hasDefaultTemporaries(const clang::Expr *core) const;
  bool hasDefaultTemporaries(const Use &use) const;
  void refuseDefault(TokenRange call, const clang::FunctionDecl *instance) const;
  std::optional<Code> chooseDefault(llvm::ArrayRef<Use> uses, TokenRange call);
  struct DefaultsPlan {
    bool usesParameters;
    std::vector<Subject> kept;
  };
  std::optional<DefaultsPlan> planDefaults(llvm::ArrayRef<Use> uses, TokenRange call,
                                           Defaults wanted);
  Code writeDefaults(llvm::ArrayRef<Use> uses, TokenRange call, Defaults wanted);
  Replacement spellDefaults(const clang::Expr *core);
  Value convert(Value value, const Subject &subject,
                llvm::ArrayRef<const clang::Expr *> constructors, Defaults wanted);

  // Folds.cpp
  Value flattenFold(const clang::CXXFoldExpr &written, bool keep);
  Value flattenChain(const clang::CXXFoldExpr &written, bool skips);
  /// Whether an empty pack leaves the fold as its first operand, a prvalue that must stay one.
  bool leavesSeedAlone(const clang::CXXFoldExpr &written) const;
  Value chainOperand(const Operand &operand, const clang::CXXFoldExpr &written);
  /// Whether `core` is a fold, one of whose operators takes another's result as a temporary.
  bool foldMakesTemporaries(const clang::Expr *core) const;

  // Packs.cpp: pack expansions.
  struct Chain {
    /// The pack of slots that each machine is handed, and the slot that the first one gets.
    std::string waiting, seed;
    std::string type;
    bool evaluatesPattern;
  };
  /// Lowers one element in its own machine, given the name of its index.
  using Element = llvm::function_ref<Value(Lowering &, const std::string &)>;
  Value expand(const Operand &pattern, Demand demand, const clang::Expr *parent);
  /// Runs a machine for each element of the pattern, and returns the slot that holds them all.
  std::string runParts(const clang::Expr &pattern, Element element, const Chain *chain = nullptr);
  /// The value in a late slot, where the runtime can find it by number.
  Value lateResult(const Value &value, TokenRange origin, const Purpose &purpose);
  void selectElements(const clang::Expr &pattern, const std::string &index, Machine &part);
  Code lengthOf(const clang::Expr &pattern) const;
  bool hasKeptPack(const Code &code) const;
  /// An expression that evaluates `code`, in which the kept elements of packs may stand. It yields
  /// what a function would that returned `code` as a `result`.
  Code consume(const Code &code, const Code &result = "decltype(auto)") const;

  std::string promise() const { return machine_.names.root + ".promise->"; }

  Context &context_;
  Machine &machine_;
  Builder builder_;
  unsigned statementDepth_ = 0, expressionDepth_ = 0;
  bool tooDeep_ = false;
  /// The expression whose value is being dropped.
  const clang::Expr *discarded_ = nullptr;
  /// The variable whose initialiser is being lowered.
  const Variable *extending_ = nullptr;
  llvm::DenseMap<const clang::Expr *, Needs> needs_;
  /// Operands that are evaluated into slots, and used where they lie.
  llvm::DenseSet<const clang::Expr *> inPlace_;
  /// Braced lists that are a std::initializer_list in any instantiation, seen or not.
  llvm::DenseSet<const clang::Expr *> deducedLists_;
  struct Hoisted {
    std::string type;
    std::optional<SlotId> slot;
  };
  llvm::StringMap<Hoisted> hoisted_;
  /// For each constant that has a slot, the static that constant expressions name in its place.
  llvm::DenseMap<const clang::VarDecl *, std::string> twins_;
  /// For each expansion whose elements are kept: the name of their pack, and the start of the call
  /// that hands it to a lambda.
  std::vector<std::pair<std::string, std::string>> keptPacks_;
};

} // namespace decoro

#endif
