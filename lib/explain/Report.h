//===- Report.h - What was built and why, as plain data ---------------------------------------===//
//
// describe() reads the machines that the emitter printed. measure() then parses the printed text,
// and adds what only a compiler knows: each instantiation's types, offsets and sizes. Every view
// shows a Report and nothing else. docs/explain.md describes each member under its JSON name.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_EXPLAIN_REPORT_H
#define DECORO_EXPLAIN_REPORT_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace decoro::explain {

/// Something that the frame holds, whatever the instantiation.
struct Member {
  std::string name, variable, role;
  std::string type; ///< As the lowered code writes it.
  std::string reason;
  std::optional<unsigned> lateNumber = {};
  unsigned line = 0;
  std::vector<unsigned> alive = {}; ///< Indices of states.
};

/// Where one instantiation keeps a member.
struct Field {
  std::size_t member = 0;
  std::string type;
  std::uint64_t offset = 0, size = 0;
  bool hasDestructor = false;

  bool overlaps(const Field &other) const {
    return this != &other && offset < other.offset + other.size && other.offset < offset + size;
  }
};

/// What holds in one state. The lists have names of members.
struct Snapshot {
  unsigned state = 0;
  /// All but the promise and the runtime's own.
  std::vector<std::string> alive;
  /// Those of `alive` that exist only if an operand of `?:`, `&&` or `||` has run.
  std::vector<std::string> conditional;
  /// Those of `alive` whose initialisation has not ended.
  std::vector<std::string> incomplete;
  /// The objects whose destructors destroy() runs, in that order.
  std::vector<std::string> destroys;
  std::vector<unsigned> next;

  bool operator==(const Snapshot &) const = default;
};

/// The flow of control in one instantiation of the source.
struct Course {
  std::string name;
  /// For each state that it has, those that may follow.
  std::map<unsigned, std::vector<unsigned>> next;
};

struct Instance {
  std::string name, promise;
  std::uint64_t size = 0, alignment = 0;
  std::vector<Field> fields; ///< By offset.
  /// Only the states that this instantiation has.
  std::vector<Snapshot> states = {};
};

/// The initial suspension, then one for each label, then the final suspension.
struct State {
  std::string kind, expression;
  unsigned line = 0, column = 0;
  /// What holds there in any of the instantiations.
  Snapshot any = {};
  /// Indices of lowered lines.
  std::optional<std::size_t> suspendsAt = {}, resumesAt = {};
  /// A sentence for each call that is awaited there: whether its frame is nested, or why not.
  std::vector<std::string> nesting = {};
};

struct LoweredLine {
  std::string text;
  unsigned line = 0; ///< Zero if it stands for no line of the coroutine.
  std::string note;
};

struct Macro {
  std::string name, file;
  unsigned line = 0;
  std::vector<std::string> definition; ///< Its lines, from `#define`.
};

struct Entry {
  std::string name, signature, file;
  unsigned line = 0, column = 0;
  std::vector<Member> members;
  std::vector<State> states;
  std::vector<Instance> instances;
  /// For measure(), which gives each instance its states.
  std::vector<Course> courses;

  unsigned firstLine = 0;
  std::vector<std::string> source;
  std::vector<Macro> macros;
  std::vector<LoweredLine> lowered;
};

struct Report {
  std::string input;
  std::vector<Entry> coroutines;
  /// For measure(): the coroutine whose frame struct starts at a line of the output.
  std::map<unsigned, std::size_t> frames;
  /// For the page: the text of a trace, if it is to play one.
  std::optional<std::string> trace;
};

/// The members that the runtime puts in a frame.
constexpr const char *resumeEntry = "resume_entry", *destroyEntry = "destroy_entry",
                     *promiseName = "promise", *labelName = "label", *nestingName = "nesting",
                     *initialAwaiter = "initial awaiter", *finalAwaiter = "final awaiter",
                     *closureName = "body closure";

} // namespace decoro::explain

#endif
