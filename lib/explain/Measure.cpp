//===- Measure.cpp - The true layout of each frame --------------------------------------------===//
//
// The runtime's templates work out where late slots, edge awaiters and the closure go. This reads
// their answers from the specialisations of decoro::detail::machine, and computes none itself.
//
//===------------------------------------------------------------------------------------------===//
#include "explain/Measure.h"

#include "explain/Narrow.h"
#include "find/Coroutines.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace decoro::explain {
namespace {

using Specialization = ClassTemplateSpecializationDecl;

template <class Found> const Found *memberOf(const DeclContext *scope, StringRef name) {
  return scope ? scope->lookup(&scope->getParentASTContext().Idents.get(name)).find_first<Found>()
               : nullptr;
}

std::uint64_t valueOf(const VarDecl *constant) {
  const APValue *value = constant && constant->hasInit() ? constant->evaluateValue() : nullptr;
  assert(value && "the runtime no longer has this constant");
  return value->getInt().getZExtValue();
}

std::uint64_t constantIn(const DeclContext *scope, StringRef name) {
  return valueOf(memberOf<VarDecl>(scope, name));
}

QualType typeIn(const DeclContext *scope, StringRef name) {
  const auto *alias = memberOf<TypedefNameDecl>(scope, name);
  assert(alias && "the runtime no longer has this type");
  return alias->getUnderlyingType().getCanonicalType();
}

const Specialization *specializationOf(QualType type) {
  return dyn_cast_if_present<Specialization>(type->getAsCXXRecordDecl());
}

QualType argumentOf(const Specialization *specialization, unsigned index = 0) {
  return specialization->getTemplateArgs()[index].getAsType();
}

/// The specialisations of one of the runtime's templates, by the frame that each is for.
using ByFrame = llvm::DenseMap<const CXXRecordDecl *, SmallVector<const Specialization *, 1>>;

class Measurer {
public:
  explicit Measurer(ASTContext &ast)
      : ast_(ast), policy_(ast.getPrintingPolicy()),
        detail_(memberOf<NamespaceDecl>(
            memberOf<NamespaceDecl>(ast.getTranslationUnitDecl(), "decoro"), "detail")),
        late_(byFrame("late_definition")), extents_(byFrame("extent")) {
    policy_.AnonymousTagLocations = false;
    policy_.SuppressUnwrittenScope = true;
  }

  std::vector<const Specialization *> specializationsOf(StringRef name) const {
    std::vector<const Specialization *> all;
    if (const auto *generic = memberOf<ClassTemplateDecl>(detail_, name))
      llvm::copy_if(generic->specializations(), std::back_inserter(all),
                    [](const Specialization *each) { return each->hasDefinition(); });
    return all;
  }

  Instance instanceOf(const Entry &entry, const Specialization *machine) {
    const CXXRecordDecl *frame = argumentOf(machine)->getAsCXXRecordDecl();
    entry_ = &entry;
    fields_.clear();
    addRecord(frame, 0);
    addLateSlots(frame);
    addEdge(initialAwaiter, constantIn(machine, "initial_offset"), typeIn(machine, "initial_edge"));
    addEdge(finalAwaiter, constantIn(machine, "final_offset"), typeIn(machine, "final_edge"));
    if (const QualType body = argumentOf(machine, 1); !body->getAsCXXRecordDecl()->isEmpty())
      add(named(closureName), constantIn(machine, "body_offset"), body, {body});
    llvm::sort(fields_, [](const Field &a, const Field &b) {
      return std::tie(a.offset, a.member) < std::tie(b.offset, b.member);
    });
    return {titleOf(*cast<FunctionDecl>(frame->getDeclContext()), /*withTemplateArguments=*/true),
            print(typeIn(machine, "promise_type")), constantIn(machine, "size"),
            constantIn(machine, "alignment"), std::move(fields_)};
  }

private:
  ByFrame byFrame(StringRef name) const {
    ByFrame all;
    for (const Specialization *each : specializationsOf(name))
      all[argumentOf(each)->getAsCXXRecordDecl()].push_back(each);
    return all;
  }

  std::string print(QualType type) const {
    if (const Specialization *own = specializationOf(type);
        own && own->getDeclContext()->Equals(detail_)) {
      if (own->getName() == "elements")
        return "(a frame for each element)";
      if (own->getName() == "room" || own->getName() == "trusted")
        return "(a nested frame)";
    }
    PrintingPolicy policy = policy_;
    // The scope of a closure or a local class is a function that the lowering made.
    const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
    policy.SuppressScope = record && record->isLocalClass();
    std::string text = type.getCanonicalType().getAsString(policy);
    for (const auto &[from, to] : {std::pair<StringRef, StringRef>{"basic_string<char>", "string"},
                                   {"basic_string_view<char>", "string_view"}})
      for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;)
        text.replace(at, from.size(), to);
    return text;
  }

  const Member *named(StringRef name) const {
    const auto found = llvm::find_if(entry_->members, [name](const Member &member) {
      return !member.lateNumber && member.name == name;
    });
    return found == entry_->members.end() ? nullptr : &*found;
  }

  /// `holder` takes the room, and `objects` are what it holds.
  void add(const Member *member, std::uint64_t offset, QualType holder,
           ArrayRef<QualType> objects) {
    if (!member || (holder->isRecordType() && holder->getAsCXXRecordDecl()->isEmpty()))
      return;
    Field &field = fields_.emplace_back();
    field.member = member - entry_->members.data();
    field.type =
        llvm::join(llvm::map_range(objects, [this](QualType t) { return print(t); }), ", ");
    field.offset = offset;
    field.size = ast_.getTypeSizeInChars(holder).getQuantity();
    field.hasDestructor = StringRef(field.type).starts_with("(a frame") ||
                          llvm::any_of(objects, [](QualType t) { return t.isDestructedType(); });
  }

  void addSlot(const Member *member, std::uint64_t offset, QualType holder) {
    SmallVector<QualType> objects;
    const Specialization *slot = specializationOf(holder);
    if (!slot || slot->getTemplateArgs()[0].getKind() == TemplateArgument::Integral)
      objects.push_back(holder);
    else if (const TemplateArgument &held = slot->getTemplateArgs()[0];
             held.getKind() != TemplateArgument::Pack)
      objects.push_back(held.getAsType());
    else
      for (const TemplateArgument &element : held.pack_elements())
        objects.push_back(element.getAsType());
    add(member, offset, holder, objects);
  }

  void addRecord(const CXXRecordDecl *record, std::uint64_t start) {
    const ASTRecordLayout &layout = ast_.getASTRecordLayout(record);
    for (const CXXBaseSpecifier &base : record->bases()) {
      const CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl();
      addRecord(inherited, start + layout.getBaseClassOffset(inherited).getQuantity());
    }
    for (const FieldDecl *field : record->fields()) {
      const std::uint64_t offset =
          start + layout.getFieldOffset(field->getFieldIndex()) / ast_.getCharWidth();
      if (field->isAnonymousStructOrUnion())
        addRecord(field->getType()->getAsCXXRecordDecl(), offset);
      else
        addSlot(named(field->getName()), offset, field->getType());
    }
  }

  void addLateSlots(const CXXRecordDecl *frame) {
    for (const Specialization *definition : late_.lookup(frame)) {
      const std::uint64_t number = definition->getTemplateArgs()[1].getAsIntegral().getZExtValue();
      const Specialization *placed = specializationOf(typeIn(definition, "type"));
      const TemplateArgumentList &place = placed->getTemplateArgs();
      const std::uint64_t area = place[1].getAsIntegral().getBoolValue()
                                     ? constantIn(extents_.lookup(frame).front(), "scratch")
                                     : 0;
      for (const Member &member : entry_->members)
        if (member.lateNumber == number)
          addSlot(&member, area + place[2].getAsIntegral().getZExtValue(), argumentOf(placed));
    }
  }

  void addEdge(StringRef name, std::uint64_t offset, QualType edge) {
    const Specialization *record = specializationOf(edge);
    if (constantIn(record, "stateless"))
      return;
    SmallVector<QualType> objects;
    for (const FieldDecl *field : record->fields())
      objects.push_back(argumentOf(specializationOf(field->getType())));
    add(named(name), offset, edge, objects);
  }

  ASTContext &ast_;
  PrintingPolicy policy_;
  const NamespaceDecl *detail_;
  const ByFrame late_, extents_;
  const Entry *entry_ = nullptr;
  std::vector<Field> fields_;
};

} // namespace

void measure(Report &report, ASTContext &lowered) {
  Measurer measurer(lowered);
  for (const Specialization *machine : measurer.specializationsOf("machine")) {
    const SourceLocation frame = argumentOf(machine)->getAsCXXRecordDecl()->getBeginLoc();
    const SourceManager &sources = lowered.getSourceManager();
    const auto found = report.frames.find(sources.getExpansionLineNumber(frame));
    if (found == report.frames.end() ||
        !sources.isWrittenInMainFile(sources.getExpansionLoc(frame)))
      continue;
    Entry &entry = report.coroutines[found->second];
    entry.instances.push_back(measurer.instanceOf(entry, machine));
  }
  for (Entry &entry : report.coroutines)
    if (!entry.instances.empty())
      narrow(entry);
}

} // namespace decoro::explain
