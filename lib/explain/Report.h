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

struct Instance {
  std::string name, promise;
  std::uint64_t size = 0, alignment = 0;
  std::vector<Field> fields; ///< By offset.
};

/// The initial suspension, then one for each label, then the final suspension.
struct State {
  std::string kind, expression;
  unsigned line = 0, column = 0;
  std::vector<unsigned> next = {};
  /// The objects whose destructors destroy() runs, in that order.
  std::vector<std::string> destroys = {};
  /// Indices of lowered lines.
  std::optional<std::size_t> suspendsAt = {}, resumesAt = {};
};

struct LoweredLine {
  std::string text;
  unsigned line = 0; ///< Zero if it stands for no line of the coroutine.
  std::string note;
};

struct Entry {
  std::string name, file;
  unsigned line = 0, column = 0;
  std::vector<Member> members;
  std::vector<State> states;
  std::vector<Instance> instances;

  unsigned firstLine = 0;
  std::vector<std::string> source;
  std::vector<LoweredLine> lowered;
};

struct Report {
  std::string input;
  std::vector<Entry> coroutines;
  /// For measure(): the coroutine whose frame struct starts at a line of the output.
  std::map<unsigned, std::size_t> frames;
};

/// The members that the runtime puts in a frame.
constexpr const char *resumeEntry = "resume_entry", *destroyEntry = "destroy_entry",
                     *promiseName = "promise", *labelName = "label",
                     *initialAwaiter = "initial awaiter", *finalAwaiter = "final awaiter",
                     *closureName = "body closure";

} // namespace decoro::explain

#endif
