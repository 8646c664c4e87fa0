//===- Frame.cpp - The frame struct ---------------------------------------===//

#include "emit/Frame.h"

#include "emit/Lines.h"
#include "emit/Marks.h"

#include "llvm/ADT/StringExtras.h"

namespace decoro {
namespace {

std::string sentenceOf(std::string clause) {
  if (!clause.empty())
    clause[0] = llvm::toUpper(clause[0]);
  return clause + ".";
}

class FrameWriter : Lines {
public:
  FrameWriter(const Machine &machine, Packing packing, const Options &options,
              const Vocabulary &words)
      : machine_(machine), names_(machine.names), packing_(packing), options_(options),
        words_(words) {}

  Code write(const std::string &suffix) {
    for (const Code &declaration : machine_.preamble)
      line(declaration);
    // GCC 8 crashes on an enumeration in the generic lambda of an element.
    if (machine_.number == 0)
      lateNames(machine_);
    for (const auto &element : machine_.elements)
      lateNames(*element);
    if (packing_ != Packing::None) {
      words_.runtime("", "layout");
      line(Code::note("The packing that is in force here is not meant for a frame.") +
           (packing_ == Packing::ByFlag ? "DECORO_UNPACK_DEFAULT" : "DECORO_UNPACK"));
    }
    code_ += Code::note("The frame holds what must survive a suspension. Its base holds the "
                        "promise, and the two pointers that a coroutine_handle calls.");
    open(markOf(machine_, Mark::Frame) + "struct " +
         (packing_ == Packing::ByFlag ? "DECORO_FRAME_ALIGNED " : "") + names_.frameType + suffix +
         " : " + base() + (machine_.result ? " {" : ", DECORO_INFO {"));
    if (machine_.declaresMembers)
      constants();
    const Layout &layout = machine_.layout;
    for (std::size_t i = 0; i <= layout.groups.size(); ++i) {
      if (i == layout.labelPosition)
        state();
      if (i == layout.groups.size())
        break;
      const bool shares = layout.groups[i].size() > 1;
      if (shares)
        open(Code::note("These are never alive together, so they share storage.") + "union {");
      for (const SlotId id : layout.groups[i])
        field(id);
      if (shares)
        close("};");
    }
    code_ += Code::origin(machine_.origin) + Code::unplaced();
    unwind();
    close("};");
    if (packing_ != Packing::None)
      line("DECORO_REPACK");
    if (!suffix.empty())
      line(Code::note("The suffix keeps apart two translation units that lower this differently.") +
           "using " + names_.frameType + " = " + names_.frameType + suffix + ";");
    return std::move(code_);
  }

private:
  void lateNames(const Machine &machine) {
    std::vector<llvm::StringRef> names;
    for (const Slot &slot : machine.slots)
      if (slot.home == Slot::Home::Late)
        names.emplace_back(slot.name);
    if (!names.empty())
      line(Code::note("The body adds these slots, whose types cannot be named here.") +
           "enum : unsigned { " + llvm::join(names, ", ") + " };");
  }

  void state() {
    code_ += Code::origin(machine_.origin) + Code::unplaced();
    if (machine_.declaresMembers)
      line(machine_.publicity.isKnown
               ? Code::note(
                     "The label says which suspension the coroutine is at. Zero is the start. "
                     "The runtime notes in `nesting` whether the frame lies in another.") +
                     labelType() + " label, nesting;"
               : Code::note("Which suspension the coroutine is at. Zero is the start.") +
                     labelType() + " label;");
    if (machine_.bits != 0)
      line(Code::note(
               "A bit for each object that has to be destroyed, which is set while it is alive.") +
           words_.runtime("alive<", "cleanups") + std::to_string(machine_.bits) + "> " +
           names_.alive + ";");
  }

  void unwind() {
    if (machine_.owners.empty())
      return;
    const std::vector<SlotId> newestFirst(machine_.owners.rbegin(), machine_.owners.rend());
    code_ += Code::origin(machine_.body.end - 1) +
             Code::note("For destroy(), and for an exception that leaves the body: what is alive "
                        "dies, newest first.");
    const bool isShort = newestFirst.size() <= listLength;
    const Code head = "void " + names_.unwind + "() {";
    isShort ? void(code_ += head + " ") : open(head);
    for (llvm::ArrayRef<SlotId> rest = newestFirst; !rest.empty();
         rest = rest.drop_front(std::min(rest.size(), listLength)))
      line((isShort ? Code() : Code::note("Each of these is destroyed if its bit is set.")) +
           names_.alive + ".destroy_any(" +
           words_.listOf(machine_, rest.take_front(listLength), Vocabulary::Finding::InStruct) +
           (isShort ? "); }" : ");"));
    if (!isShort)
      close("}");
    code_ += Code::unplaced();
  }

  void field(SlotId id) {
    const Slot &slot = machine_.slots[id];
    code_ += Code::origin(slot.origin.empty() ? machine_.origin : slot.origin.begin);
    code_ += Code::unplaced();
    code_ += markOf(machine_, Mark::Field, id) + Code::note(sentenceOf(slot.reason));
    const Code type = slot.role == Slot::Role::Pack ? slot.type : words_.typeOf(slot);
    const auto aligned = [](const Code &value) {
      return " __attribute__((__aligned__(" + value + ")))";
    };
    line(type + " " + slot.name +
         (packing_ == Packing::ByFlag ? aligned("alignof(" + type + ")") : Code()) +
         (slot.role == Slot::Role::Parameter && !slot.alignment.empty() ? aligned(slot.alignment)
                                                                        : Code()) +
         ";");
  }

  std::string labelType() const {
    return words_.standard("uint") + std::to_string(machine_.layout.labelBytes * 8) + "_t";
  }

  Code base() const {
    if (machine_.declaresMembers)
      return machine_.base;
    return words_.runtime("described<", "layout") + machine_.base + ", " + labelType() + ", " +
           std::to_string(machine_.lateSlots) + ", " + std::to_string(machine_.result.value_or(0)) +
           (options_.maxFrameSize != 0 ? ", " + std::to_string(options_.maxFrameSize) + "U>" : ">");
  }

  /// Where generic lambdas nest, GCC cannot convert an enumerator that has no fixed type.
  void constants() {
    if (options_.maxFrameSize != 0 && !machine_.result)
      line(Code::note("A larger frame is a compile error.") +
           "using size_limit = " + words_.runtime("frame_limit<", "layout") +
           std::to_string(options_.maxFrameSize) + "U>;");
    if (machine_.lateSlots != 0)
      line(Code::note("The frame has room for them after its fields.") +
           "enum : unsigned { late_slots = " + std::to_string(machine_.lateSlots) + " };");
    if (machine_.result)
      line(Code::note("The slot that holds the element's value.") +
           "enum : unsigned { result_slot = " + std::to_string(*machine_.result) + " };");
  }

  const Machine &machine_;
  const Machine::Names &names_;
  const Packing packing_;
  const Options &options_;
  const Vocabulary &words_;
};

} // namespace

Code emitFrame(const Machine &machine, const std::string &suffix, Packing packing,
               const Options &options, const Vocabulary &words) {
  return FrameWriter(machine, packing, options, words).write(suffix);
}

} // namespace decoro
