//===- Emit.cpp - From a machine to C++ -----------------------------------===//
//
// Decides nothing. Every body comes out as a frame struct, a lambda that resumes it, and a call
// that starts it.
//
//===----------------------------------------------------------------------===//

#include "emit/Emit.h"

#include "emit/Frame.h"
#include "emit/Lines.h"
#include "emit/Marks.h"
#include "emit/Metadata.h"
#include "emit/Resume.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace decoro {
namespace {

class BodyWriter : Lines {
public:
  BodyWriter(const Machine &machine, const Options &options, const Vocabulary &words)
      : machine_(machine), names_(machine.names), options_(options), words_(words) {}

  Code write() {
    const Code resume = emitResume(machine_, machine_, options_, words_);
    open(markOf(machine_, Mark::Begin) + "{");
    code_ += Code::unplaced();
    line(Code::note("For debuggers, which need the line of each label and where each variable is "
                    "alive. It also turns off the warnings that only generated code would earn.") +
         (machine_.takesPragmas ? "DECORO_COROUTINE(" : "DECORO_ABOUT(") + metadataOf(machine_) +
         ")");
    code_ += frame(machine_.variesByUnit ? fingerprint(resume) : "");
    line(Code::origin(machine_.origin) +
         Code::note("Each call runs the body from the label to the next suspension.") + "auto " +
         names_.resume + " = " + words_.spell(resume, machine_.attributes) + ";");
    start();
    code_ += Code::unplaced();
    if (machine_.takesPragmas)
      line("DECORO_END");
    code_ +=
        Code::origin(machine_.body.end - 1) + Code::dedent() + markOf(machine_, Mark::End) + "}";
    return words_.spell(code_);
  }

private:
  Code frame(const std::string &suffix) const {
    return emitFrame(machine_, suffix, machine_.packing, options_, words_);
  }

  /// Two translation units that lower a template differently must not share its frame's type: the
  /// linker would pair one's layout with the other's body.
  std::string fingerprint(const Code &resume) const {
    std::string text;
    for (const Code &code : {words_.spell(frame("")), words_.spell(resume)})
      for (const Code::Piece &piece : code.pieces())
        if (piece.kind == Code::Kind::Text)
          text += piece.text;
    for (const Room &room : machine_.rooms)
      text += std::to_string(machine_.slots[room.slot].size);
    return "_" + llvm::utohexstr(llvm::xxh3_64bits(text) >> 32U, true, 8);
  }

  Code starter() const {
    const Publicity &own = machine_.publicity;
    if (!own.isKnown)
      return words_.runtime("start<");
    return words_.runtime("start_as<", "nesting/nested") +
           words_.runtime(own.isOnlyNested ? "nested_callee<" : "callee<") + own.address +
           (own.isMeasured ? boundOf(machine_) : "") + ">, ";
  }

  void start() {
    Code fields = names_.frameType, arguments = names_.resume;
    for (const StartArgument &argument : machine_.arguments) {
      fields += argument.copy
                    ? ", &" + names_.frameType + "::" + machine_.slots[*argument.copy].name
                    : ", nullptr";
      arguments += ", " + argument.value;
    }
    line(Code::origin(machine_.origin) +
         Code::note("Allocates the frame, copies the parameters into it, builds the promise, gets "
                    "the return object and awaits initial_suspend() ([dcl.fct.def.coroutine]).") +
         markOf(machine_, Mark::Start) + "return " + starter() + fields + ">(" + arguments + ");");
  }

  const Machine &machine_;
  const Machine::Names &names_;
  const Options &options_;
  const Vocabulary &words_;
};

} // namespace

Edits emit(const Machine &machine, const Options &options, RuntimeHeaders &headers) {
  const Vocabulary words(machine, headers);
  Edits edits = machine.edits;
  for (Edit &edit : edits)
    edit.code = words.spell(edit.code);
  edits.push_back({machine.body, BodyWriter(machine, options, words).write(), /*isBody=*/true});
  return edits;
}

} // namespace decoro
