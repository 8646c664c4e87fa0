//===- Lists.cpp - Braced lists that a suspension interrupts --------------===//
//
// Usually the elements wait in slots, and the list is rebuilt from those. Two cases need more.
//
// The array behind a std::initializer_list is a temporary that nobody wrote. If it has to outlive a
// suspension it gets a slot, and the list is made over that.
//
// An element that would notice being moved is built where it belongs. Its aggregate is then made
// member by member, and each member has a guard until the whole is complete.
//
//===----------------------------------------------------------------------===//

#include "lower/CommonType.h"
#include "lower/Constants.h"
#include "lower/Identity.h"
#include "lower/Locations.h"
#include "lower/Lowering.h"
#include "lower/Moves.h"

using namespace clang;

namespace decoro {
namespace {

/// The initialiser of each member or element, written or not.
struct Aggregate {
  QualType type;
  ArrayRef<Expr *> inits;
  const FieldDecl *unionField;
};

/// That of an aggregate or a backing array, in braces or in parentheses.
std::optional<Aggregate> aggregateOf(const Expr *core) {
  if (const auto *array = backingArrayOf(core))
    core = operandAt(array).core;
  else if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(core))
    core = operandAt(cast->getSubExpr()).core;
  if (const auto *list = dyn_cast<CXXParenListInitExpr>(core))
    return Aggregate{list->getType(), list->getInitExprs(), list->getInitializedFieldInUnion()};
  const auto *list = dyn_cast<InitListExpr>(core);
  if (list && !list->isSemanticForm())
    list = list->getSemanticForm();
  if (!list || list->isTransparent() || !list->getType()->isAggregateType())
    return std::nullopt;
  return Aggregate{list->getType(), list->inits(), list->getInitializedFieldInUnion()};
}

/// Whether a standard container copies the elements, after which nothing can tell that they died.
bool isCopiedAtOnce(const Expr *core, QualType array, const Context &context) {
  return isContainer(core->getType()) && context.judge.allowsShortcut([array](Evidence &read) {
    return isPlainValue(array, read);
  });
}

/// One member of an aggregate: how to reach it, and what initialises it.
struct Piece {
  std::string path;
  QualType type;
  /// Empty if the list has an element for it.
  std::string byDefault;
  bool isBitField = false;

  bool operator==(const Piece &other) const {
    return path == other.path && byDefault == other.byDefault;
  }
};

/// Returns false if a member cannot be built by itself.
bool findPieces(const Aggregate &list, const std::string &path, Context &context,
                const Speller &speller, std::vector<Piece> &pieces) {
  const auto add = [&](const std::string &member, QualType type, const Expr *init,
                       bool isBitField = false) {
    const Expr *core = init ? operandAt(init).core : nullptr;
    if (const auto *inner = dyn_cast_if_present<InitListExpr>(core);
        inner && !context.syntax.isWritten(*inner) && inner->getNumInits() != 0)
      return findPieces({inner->getType(), inner->inits(), inner->getInitializedFieldInUnion()},
                        member, context, speller, pieces);
    const bool isWritten = core && writtenRange(core).isValid() &&
                           context.source.kind(context.rangeOf(core).begin) != tok::r_brace;
    pieces.push_back({member, type, isWritten ? "" : "{}", isBitField});
    const auto *fallback = dyn_cast_if_present<CXXDefaultInitExpr>(core);
    if (!fallback)
      return isWritten || askedBy(core) == Asked::Nothing;
    Respeller printer(context, speller, fallback->getUsedLocation(), path);
    pieces.back().byDefault = printer.print(operandAt(fallback->getExpr()).core);
    return printer.isComplete() &&
           !(type->isReferenceType() && hasTemporary(fallback->getExpr(), context));
  };
  if (const ConstantArrayType *array = context.ast.getAsConstantArrayType(list.type)) {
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
           (field->getIdentifier() && add(path + "." + field->getName().str(), field->getType(),
                                          list.inits[index++], field->isBitField()));
  });
}

/// The array whose elements the pieces are, if each has an initialiser. Otherwise empty.
StringRef arrayOf(ArrayRef<Piece> pieces) {
  const auto ownerOf = [](const Piece &piece) {
    const StringRef path = piece.path;
    return path.ends_with("]") && piece.byDefault.empty() ? path.rsplit('[').first : StringRef();
  };
  return !pieces.empty() && llvm::all_equal(llvm::map_range(pieces, ownerOf)) ? ownerOf(pieces[0])
                                                                              : StringRef();
}

bool isExpansion(const Operand &element) { return isa<PackExpansionExpr>(element.core); }

} // namespace

/// Whether the aggregate can be built member by member in a place of its own, for certain.
bool Lowering::prefersPieces(const Expr *core) {
  const ArrayRef<Use> uses = context_.facts.usesOf(core);
  std::vector<Piece> pieces;
  const Use &use = uses.front();
  const bool isVariable = extending_ && extending_->decl->getInit() &&
                          operandAt(extending_->decl->getInit()).core == core;
  return uses.size() == 1 && !core->isInstantiationDependent() && !backingArrayOf(core) &&
         (isVariable || inPlace_.contains(core) ||
          planFor(use, context_.ast, false, false).object.isNull()) &&
         context_.speller.spell(use.core->getType()) &&
         findPieces(*aggregateOf(use.core), {}, context_,
                    context_.speller.inside(context_.sema, *use.instance, false), pieces);
}

bool Lowering::hasImmovablePiece(const Expr *core, bool keep) {
  if (llvm::none_of(context_.facts.usesOf(core),
                    [](const Use &use) { return aggregateOf(use.core).has_value(); }))
    return false;
  if (!hasSteps(context_.rangeOf(core)) &&
      !(keep ? needsInside(core).temporaries : needsInside(core).extended))
    return false;
  bool workFollows = false;
  const Operands elements = context_.syntax.operandsOf(core);
  for (const Operand &element : llvm::reverse(elements)) {
    // In an expansion, each element is followed by the next one's work.
    workFollows |= isExpansion(element) && !isName(element.core) && hasWork(element, core, keep);
    if ((workFollows &&
         ((prefersNoMove(element) && prefersPieces(core)) || mustNotMove(element))) ||
        (isBuiltInSlot(element.core, keep) && initializesDirectly(element.core)))
      return true;
    workFollows |= hasWork(element, core, keep);
  }
  return false;
}

bool Lowering::isPiecewise(const Expr *core, bool keep) {
  return hasImmovablePiece(core, keep) && !backingArrayOf(context_.facts.usesOf(core).front().core);
}

void Lowering::noteDeducedFrom(const Expr *initializer) {
  if (isa<InitListExpr, CXXStdInitializerListExpr>(initializer))
    deducedLists_.insert(initializer);
}

bool Lowering::keepsBackingArray(const Expr *core, bool keep) const {
  return deducedLists_.contains(core) ||
         llvm::any_of(context_.facts.usesOf(core), [&](const Use &use) {
           const MaterializeTemporaryExpr *array = backingArrayOf(use.core);
           return array && (array->getExtendingDecl() ||
                            (keep && !isCopiedAtOnce(use.core, array->getType(), context_)));
         });
}

/// The type of an expression such as `T{...}`, or of the object that a bare list initialises.
Code Lowering::writtenTypeOf(const Expr *core) const {
  const TokenRange range = context_.rangeOf(core);
  SmallVector<TypeIn> types;
  for (const Use &use : context_.facts.usesOf(core))
    types.push_back({use.core->getType().getUnqualifiedType(), use.instance});
  if (const auto spelled = (isBareList(core) ? spellAtAnyCost : spellForAll)(types, context_))
    return *spelled;
  if (isBareList(core))
    context_.refuse(range, "the type of this list cannot be named here",
                    "write the type before it");
  return TokenRange{range.begin, context_.syntax.partnerOf(range.end - 1)};
}

Value Lowering::keepBackingArray(const Expr *core, bool keep) {
  const TokenRange range = context_.rangeOf(core);
  const TokenRange braces{context_.syntax.partnerOf(range.end - 1), range.end};
  SmallVector<QualType> arrays;
  SmallVector<TypeIn> elements;
  bool makesClass = false;
  bool extended = deducedLists_.contains(core);
  for (const Use &use : context_.facts.usesOf(core)) {
    const MaterializeTemporaryExpr *array = backingArrayOf(use.core);
    if (!array)
      continue;
    arrays.push_back(array->getType());
    elements.push_back(
        {context_.ast.getAsArrayType(array->getType())->getElementType().getUnqualifiedType(),
         use.instance});
    makesClass |= isa<CXXConstructExpr>(use.core) && isBareList(core);
    extended |= array->getExtendingDecl() != nullptr;
  }
  auto element = (deducedLists_.contains(core) ? spellForAll : spellAtAnyCost)(elements, context_);
  std::optional<Code> list;
  if (!hasImmovablePiece(core, true))
    list = context_.splice(braces, withEllipses(core, lowerOperands(core, keep || !extended)));
  for (const Use &use : keep ? context_.facts.usesOf(core) : ArrayRef<Use>())
    requireUnseenDeaths(use.core, range, use.instance);
  const bool deduces = !element && (list || !hasSteps(braces)) && deducedLists_.contains(core);
  if (deduces) {
    const std::string sample = context_.numberedName("sample");
    builder_.add(Kind::Replayed,
                 "auto " + sample + " = [&] { return " +
                     consume(context_.runtime("element_pointer(") + list.value_or(braces) + ")") +
                     "; };",
                 "This is never called. It gives the type of the elements, as `auto` deduces it.");
    element = context_.standard("remove_pointer_t<decltype(") + sample + "())>";
  }
  if (!element || arrays.size() != context_.facts.usesOf(core).size()) {
    context_.refuse(braces,
                    "the array behind this list must outlive a suspension, and its type cannot be "
                    "named here",
                    "declare an array or a std::vector, and use that");
    return {range};
  }
  Storage storage = storageFor(arrays, context_.coroutine.pattern->isDependentContext());
  if (element->ends_with("]") || element->ends_with(")"))
    element = context_.runtime("type<") + *element + ">";
  storage.type = *element + "[" + lengthOfList(core) + "]";
  storage.build = Storage::Build::Array;
  storage.early &= !deduces;

  const Purpose purpose = temporaryPurpose(extended);
  Code array;
  if (context_.options.shortcuts && purpose.crosses && list && !deduces && !arrays.empty() &&
      !hasSteps(braces) && llvm::all_of(context_.facts.usesOf(core), [this](const Use &use) {
        return isConstantList(*backingArrayOf(use.core)->getSubExpr(), context_.ast);
      })) {
    array = context_.numberedName("table");
    builder_.add(Kind::Inert, "static " + *element + " const " + array + "[] = " + *list + ";",
                 "The elements are constants, so one array serves every frame ([dcl.init.list]).");
  } else {
    array = lvalueOf(list ? store({*list}, storage, braces, purpose)
                          : storePiecewise(core, storage, purpose, true));
  }
  Code arguments = context_.runtime("list_of(") + array + ")";
  if (const Code more = writeDefaults(context_.facts.usesOf(core), range,
                                      keep ? Defaults::Temporaries : Defaults::Locations);
      !more.empty())
    arguments += ", " + more;
  // Without its braces, the list no longer becomes a class by itself.
  if (!makesClass)
    return {Code(TokenRange{range.begin, braces.begin}) + "(" + arguments + ")"};
  return {"(" + writtenTypeOf(core) + "(" + arguments + "))"};
}

Code Lowering::lengthOfList(const Expr *core) const {
  Code packs;
  std::size_t single = 0;
  for (const Operand &element : context_.syntax.operandsOf(core))
    if (const auto *expansion = dyn_cast<PackExpansionExpr>(element.core))
      packs += lengthOf(*expansion->getPattern()) + " + ";
    else
      ++single;
  return packs + std::to_string(single);
}

Value Lowering::keepPiecewise(const Expr *core, const Purpose &purpose, bool keep) {
  SmallVector<QualType> types;
  for (const Use &use : context_.facts.usesOf(core))
    types.push_back(use.core->getType());
  Storage storage = storageFor(types, core->isTypeDependent() || core->getType()->isVoidType());
  if (!storage.early)
    storage.type = writtenTypeOf(core);
  return storePiecewise(core, storage, purpose, keep);
}

Value Lowering::storePiecewise(const Expr *core, const Storage &storage, const Purpose &purpose,
                               bool keep) {
  Slot slot = slotFor(storage, context_.rangeOf(core), purpose);
  const Extent extent = purpose.life ? Extent::Beyond : Extent::FullExpression;
  const SlotId id = builder_.addSlot(std::move(slot), storage.early, extent);
  const std::string access = builder_.access(id);
  buildPiecewise(core, access, keep);
  builder_.own(id, extent, storage.needsDestruction);
  return {access + ".get()", access, true};
}

void Lowering::buildPiecewise(const Expr *core, const std::string &slot, bool keep) {
  const TokenRange range = context_.rangeOf(core);
  const Operands elements = context_.syntax.operandsOf(core);
  const bool expands = llvm::any_of(elements, isExpansion);
  std::vector<Piece> pieces;
  for (const Use &use : context_.facts.usesOf(core)) {
    std::vector<Piece> own;
    const std::optional<Aggregate> list = aggregateOf(use.core);
    if (!list ||
        !findPieces(*list, "(*" + slot + ")", context_,
                    context_.speller.inside(context_.sema, *use.instance, false), own) ||
        (expands && arrayOf(own).empty()) ||
        (!pieces.empty() && (expands ? arrayOf(own) != arrayOf(pieces) : own != pieces)))
      return context_.refuse(range,
                             "this aggregate has to be built member by member round a suspension, "
                             "and one of its members cannot be",
                             "await into variables first, and build the object from those",
                             use.instance);
    pieces = std::move(own);
    context_.writtenDefaults.insert(callIn(use.core));
  }
  if (expands)
    return buildElements(core, arrayOf(pieces).str(), keep);

  std::vector<std::string> guards;
  const Operand *element = elements.begin();
  for (const Piece &piece : pieces) {
    const Operand *written = piece.byDefault.empty() ? element++ : nullptr;
    const auto evaluate = [&] {
      return written ? operandValue(*written, Demand::Temporaries, {}, core).code : piece.byDefault;
    };
    if (piece.isBitField) {
      builder_.add(Kind::Build, consume(piece.path + " = " + evaluate()) + ";",
                   "Members are initialised in the order of the list ([dcl.init.list]).");
      continue;
    }
    if (piece.type->isReferenceType()) {
      const auto [owner, member] = StringRef(piece.path).rsplit('.');
      const std::string whole = context_.freshName("whole_type");
      builder_.add(Kind::Inert, "using " + whole + " = " +
                                    context_.standard("remove_reference_t<decltype((") +
                                    owner.str() + "))>;");
      builder_.add(Kind::Build,
                   consume(context_.runtime("reference_piece<decltype(") + piece.path + ")>(" +
                           owner.str() + ", __builtin_offsetof(" + whole + ", " + member.str() +
                           ")).bind(" + evaluate() + ")") +
                       ";",
                   "A reference member is bound where it belongs.");
      continue;
    }
    const std::string name = nameMember(piece.path);
    if (written)
      buildMember(name, *written, core, keep);
    else
      initializeMember(name, piece.byDefault, piece.type->isArrayType());
    guards.push_back(builder_.guard(name));
  }
  dismissMembers(guards);
}

/// For a list with a pack expansion, where the machine of each element builds it and guards it.
void Lowering::buildElements(const Expr *core, const std::string &array, bool keep) {
  const std::string incomplete = addFlag("true", *core);
  std::vector<std::string> guards;
  std::string position = "0";
  for (const Operand &element : context_.syntax.operandsOf(core)) {
    if (!isExpansion(element)) {
      const std::string name = nameMember(array + "[" + position + "]");
      buildMember(name, element, core, keep);
      guards.push_back(builder_.guard(name));
      position += " + 1";
      continue;
    }
    const Operand pattern = operandAt(cast<PackExpansionExpr>(element.core)->getPattern());
    runParts(*pattern.core, [&](Lowering &inner, const std::string &index) {
      const std::string name =
          inner.nameMember(array + "[" + position + " + decltype(" + index + ")::value]");
      inner.buildMember(name, pattern, core, true);
      inner.builder_.when(incomplete, [&] { inner.builder_.guard(name); });
      return Value{"true"};
    });
    position += " + " + context_.text(lengthOf(*pattern.core));
  }
  builder_.add(Kind::Build, incomplete + " = false;");
  dismissMembers(guards);
}

std::string Lowering::nameMember(const std::string &path) {
  std::string name = context_.numberedName("member");
  builder_.add(Kind::Replayed, "auto &" + name + " = " + context_.runtime("piece(") + path + ");",
               "The member is built where it belongs, so it is never moved.");
  return name;
}

void Lowering::buildMember(const std::string &name, const Operand &written, const Expr *list,
                           bool keep) {
  if (isPiecewise(unparenthesized(written.core), keep))
    return buildPiecewise(unparenthesized(written.core), name, keep);
  const bool isArray = llvm::any_of(context_.facts.usesOf(written.core), [](const Use &use) {
    return use.outer()->getType()->isArrayType();
  });
  const Value value = operandValue(written, Demand::Temporaries, {}, list);
  if (!mustNotBeReturned(context_.facts.usesOf(written.core), context_))
    return initializeMember(name, value.code, isArray);
  builder_.add(Kind::Build,
               consume("::new (" + name + ".storage()) " + context_.runtime("declared<decltype(") +
                       name + ")>" + (value.bare ? value.code : "(" + value.code + ")")) +
                   ";");
}

void Lowering::initializeMember(const std::string &name, const Code &value, bool isArray) {
  const std::string declared = "<decltype(" + name + ")>";
  builder_.add(Kind::Build,
               consume(isArray ? "::new (" + name + ".storage()) " + context_.runtime("array_in") +
                                     declared + "{" + value + "}"
                               : name + ".build([&]() -> " + context_.runtime("declared") +
                                     declared + " { return " + value + "; })") +
                   ";");
}

void Lowering::dismissMembers(ArrayRef<std::string> guards) {
  for (const std::string &guard : guards)
    builder_.add({Statement{Kind::Replayed, guard + ".dismiss();", std::nullopt, guard, true},
                  builder_.origin, "The whole object is complete, and owns its members."});
}

} // namespace decoro
