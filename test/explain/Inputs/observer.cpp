// Linked into a random program. For each destroy() it writes one line of JSON to standard error:
// which coroutine and label, the offsets of the objects in the frame, and the order of their deaths.
#include "objects.h"

#include <decoro/debug.h>

#include <map>
#include <set>

namespace {

using namespace decoro::detail;

struct Destruction {
  std::uintptr_t begin, end;
  std::string text;
};

std::set<std::uintptr_t> living;
/// By the number of the frame. The parameters die after the frame has left the runtime's list.
std::map<std::uint64_t, Destruction> underWay;

std::string lineOf(const frame_record &record, metadata_line::which which) {
  const metadata_line line(record.metadata, which);
  return {line.begin, line.end};
}

Destruction start(const frame_record &record) {
  const auto end = reinterpret_cast<std::uintptr_t>(&record);
  // Each instantiation has a resume entry of its own, until it has finished.
  std::string text = "[\"" + lineOf(record, metadata_line::function) + "\", \"" +
                     lineOf(record, metadata_line::lines) + "\", " +
                     std::to_string(links::word_at(record.frame, 0)) + ", " +
                     std::to_string(record.current_label()) + ", \"";
  for (auto each = living.lower_bound(record.begin()); each != living.end() && *each < end; ++each)
    text += std::to_string(*each - record.begin()) + ' ';
  return {record.begin(), end, text + "\", \""};
}

void flush() {
  for (const auto &each : underWay)
    std::fprintf(stderr, "%s\"]\n", each.second.text.c_str());
  underWay.clear();
}

void watch(const Tracked *object, bool begins) {
  const auto address = reinterpret_cast<std::uintptr_t>(object);
  if (begins || !destroying())
    flush();
  if (begins) {
    living.insert(address);
    return;
  }
  const records_lock lock;
  if (const frame_record *record = live_frames.holder_of(address);
      record && destroying() && record->run == 0 && underWay.count(record->number) == 0)
    underWay.emplace(record->number, start(*record));
  for (auto &[number, each] : underWay)
    if (each.begin <= address && address < each.end)
      each.text += std::to_string(address - each.begin) + ' ';
  living.erase(address);
}

const struct Installer {
  Installer() { watchLives = &watch; }
  ~Installer() { flush(); }
} installer;

} // namespace
