//===- Moves.cpp - What a program can tell of an object's moves -----------===//

#include "analysis/Moves.h"

#include "analysis/Handles.h"
#include "compat/Ast.h"
#include "compat/Containers.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace decoro {
namespace {

/// What the standard says of one of its classes.
enum class Family : std::uint8_t {
  Unknown,
  Leaf,      ///< It has no part of the user's, and a copy does no more than allocate.
  Container, ///< A move hands over the elements without touching them.
  Map,       ///< The same, with two types of element.
  Holder,    ///< It has its arguments' objects inside itself.
  Unique,    ///< A move hands over what it owns, and leaves it empty.
  Shared,    ///< The same, and a copy owns the same thing.
  View       ///< It points to characters or elements that are somewhere else.
};

const CXXRecordDecl *classOf(QualType type) {
  return type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
}

Family familyOf(const CXXRecordDecl &record) {
  if (!record.getIdentifier() || !isStandard(record) || record.getDeclContext()->isRecord())
    return Family::Unknown;
  // libc++ copies a small callable when it moves a std::function. Its namespace is inline.
  const bool hasQuietFunction = !record.getDeclContext()->isInlineNamespace();
  return WordSwitch<Family>(record.getName())
      .Cases({"path", "allocator", "coroutine_handle"}, Family::Leaf)
      .Cases({"basic_string", "vector", "deque", "list", "forward_list", "set", "multiset",
              "unordered_set", "unordered_multiset"},
             Family::Container)
      .Cases({"map", "multimap", "unordered_map", "unordered_multimap"}, Family::Map)
      .Cases({"pair", "tuple", "optional", "variant", "array", "expected", "unexpected"},
             Family::Holder)
      .Cases({"unique_ptr", "future", "promise", "thread", "jthread", "unique_lock", "shared_lock"},
             Family::Unique)
      .Case("function", hasQuietFunction ? Family::Unique : Family::Unknown)
      .Cases(
          {"shared_ptr", "weak_ptr", "exception_ptr", "shared_future", "stop_token", "stop_source"},
          Family::Shared)
      .Cases({"basic_string_view", "span", "__normal_iterator", "__wrap_iter", "reference_wrapper"},
             Family::View)
      .Default(Family::Unknown);
}

/// The types among its template arguments, but for the first `skip`.
SmallVector<QualType> argumentsOf(const CXXRecordDecl &record, unsigned skip = 0) {
  SmallVector<QualType> types;
  if (const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(&record))
    for (const TemplateArgument &each : specialization->getTemplateArgs().asArray().drop_front(
             std::min(skip, specialization->getTemplateArgs().size())))
      for (const TemplateArgument &argument :
           each.getKind() == TemplateArgument::Pack ? each.pack_elements() : ArrayRef(each))
        if (argument.getKind() == TemplateArgument::Type)
          types.push_back(argument.getAsType());
  return types;
}

/// The types of the objects that lie inside it.
SmallVector<QualType> subobjectsOf(const CXXRecordDecl &record) {
  switch (familyOf(record)) {
  case Family::Unknown:
    break;
  case Family::Holder:
    return argumentsOf(record);
  case Family::Map:
    return argumentsOf(record, 2);
  default:
    return argumentsOf(record, 1);
  }
  SmallVector<QualType> types;
  for (const CXXBaseSpecifier &base : record.bases())
    types.push_back(base.getType());
  for (const FieldDecl *field : record.fields())
    types.push_back(field->getType());
  return types;
}

/// Whether `test` holds for a class, or it is no class. One that is being asked about counts as
/// passing, since a class may hold a container of itself.
class Question {
public:
  using Test = bool (*)(Question &, const CXXRecordDecl &, bool isConst);
  Question(Test test, Evidence &evidence) : read(evidence), test_(test) {}

  bool operator()(QualType type) {
    const CXXRecordDecl *record = classOf(type);
    const bool isConst = type.getCanonicalType().isConstQualified();
    if (!record || !asked_.insert({record, isConst}).second)
      return true;
    // A library's traits class may never have been instantiated.
    if (!record->hasDefinition())
      return isStandard(*record) && familyOf(*record) == Family::Unknown;
    read.insert(record->getDefinition());
    return test_(*this, *record->getDefinition(), isConst);
  }
  bool all(ArrayRef<QualType> types) { return llvm::all_of(types, std::ref(*this)); }

  Evidence &read;

private:
  Test test_;
  llvm::DenseSet<std::pair<const CXXRecordDecl *, unsigned>> asked_;
};

bool isPlain(Question &ask, const CXXRecordDecl &record, bool) {
  const Family family = familyOf(record);
  if (family == Family::Unique || family == Family::Shared)
    return false;
  if (family == Family::Leaf || record.isTriviallyCopyable())
    return true;
  if (family != Family::Unknown)
    return ask.all(argumentsOf(record));
  const auto isUsers = [](const CXXConstructorDecl *each) {
    return each->isCopyOrMoveConstructor() && each->isUserProvided();
  };
  return llvm::none_of(record.ctors(), isUsers) &&
         !(record.getDestructor() && record.getDestructor()->isUserProvided()) &&
         ask.all(subobjectsOf(record));
}

bool isSpent(Question &ask, const CXXRecordDecl &record, bool isConst) {
  if (isPlainValue(typeOfTag(record), ask.read))
    return true;
  // A constant is copied, and so is a class without a move constructor.
  if (isConst || (familyOf(record) == Family::Unknown &&
                  !(record.hasMoveConstructor() && isHandle(record, ask.read))))
    return false;
  return ask.all(subobjectsOf(record));
}

/// The types that it points to, or keeps in itself.
void collect(QualType type, SmallVectorImpl<QualType> &pointees,
             SmallVectorImpl<QualType> &stored) {
  const CXXRecordDecl *record = classOf(type);
  const QualType element = QualType(type->getBaseElementTypeUnsafe(), 0).getCanonicalType();
  if (isPointerOrReference(element))
    return pointees.push_back(element->getPointeeType().getUnqualifiedType());
  const Family family = record ? familyOf(*record) : Family::Unknown;
  // A short string keeps its characters in itself.
  if (family == Family::View ||
      (family == Family::Container && record->getName() == "basic_string"))
    (family == Family::View ? pointees : stored)
        .push_back(QualType(argumentsOf(*record).front()->getPointeeOrArrayElementType(), 0));
  stored.push_back(element.getUnqualifiedType());
  if (record && record->hasDefinition() && family != Family::View)
    for (const QualType part : subobjectsOf(*record->getDefinition()))
      collect(part, pointees, stored);
}

/// Whether one member may point into another, as a cursor does into a text.
bool mayPointIntoItself(QualType type) {
  SmallVector<QualType> pointees, stored;
  collect(type, pointees, stored);
  return llvm::any_of(pointees, [&](QualType pointee) {
    return llvm::any_of(stored, [pointee](QualType each) {
      return each == pointee ||
             (each->isCharType() && (pointee->isCharType() || pointee->isVoidType()));
    });
  });
}

bool isMovable(Question &ask, const CXXRecordDecl &record, bool isConst) {
  const auto isOutOfReach = [](const CXXMethodDecl *member) {
    return member && (member->isDeleted() || member->getAccess() != AS_public);
  };
  const bool moves = record.hasMoveConstructor() && !isConst;
  if (isOutOfReach(record.getDestructor()) ||
      llvm::any_of(record.ctors(), [&](const CXXConstructorDecl *each) {
        return (moves ? each->isMoveConstructor() : each->isCopyConstructor()) &&
               (isOutOfReach(each) || each->isExplicit());
      }))
    return false;
  // What the standard lets its own classes be copied as, it lets them be moved as.
  if (isStandard(record) && familyOf(record) == Family::Unknown)
    return record.isTriviallyCopyable();
  return (familyOf(record) != Family::Unknown || ignoresOwnAddress(record, ask.read)) &&
         ask.all(subobjectsOf(record));
}

} // namespace

bool isPlainValue(QualType type, Evidence &read) { return Question(isPlain, read)(type); }

bool isSpentByMove(QualType type, Evidence &read) { return Question(isSpent, read)(type); }

bool isMoveUnobservable(QualType type, Evidence &read) {
  return !type->isArrayType() && isSpentByMove(type, read) && Question(isMovable, read)(type) &&
         !mayPointIntoItself(type);
}

bool isSharedOwner(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && familyOf(*record) == Family::Shared;
}

bool isContainer(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && (familyOf(*record) == Family::Container || familyOf(*record) == Family::Map);
}

bool isPassedByAddress(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->getDefinition()->canPassInRegisters();
}

} // namespace decoro
