//===- decoro/debug/trace_file.h - Events as Chrome trace-event JSON ------===//
//
// Each coroutine is a "thread" of process 1, whose slices are its states, and each real thread is
// one of process 2. Every event becomes one object of the category "decoro", which is all that the
// page of --explain reads. The rest names tracks, ends slices and draws arrows.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DEBUG_TRACE_FILE_H
#define DECORO_DEBUG_TRACE_FILE_H

#include <decoro/debug/event.h>
#include <decoro/debug/record.h>

#include <cstdio>

namespace decoro::detail {

class trace_file {
public:
  explicit trace_file(std::FILE *out) noexcept : out_(out) {}

  /// Returns whether all of it was written.
  bool write(const trace_event *events, std::size_t count, std::uint64_t dropped) noexcept {
    start_ = count != 0 ? events[0].time : 0;
    put(R"({"displayTimeUnit":"ns","otherData":{"decoro":1)");
    number("dropped", dropped);
    put("},\"traceEvents\":[\n"
        R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"coroutines"}},)"
        "\n"
        R"({"ph":"M","pid":2,"name":"process_name","args":{"name":"threads"}})");
    for (std::size_t index = 0; index != count; ++index)
      write(events[index]);
    put("\n]}\n");
    return std::fflush(out_) == 0 && !std::ferror(out_);
  }

private:
  void write(const trace_event &event) noexcept {
    static const char *const names[] = {"create", "resume",   "suspend", "finish",
                                        "await",  "transfer", "destroy"};
    static const char *const titles[] = {"not started", "running",   "suspended", "finished",
                                         "awaits",      "transfers", "destroyed"};
    const happening what = event.what;
    const bool is_new = what == happening::create;
    const bool is_state = what <= happening::finish;
    const unsigned label = is_new ? 0 : event.label;
    name_tracks(event);
    if (!is_new && (is_state || what == happening::destroy)) {
      open('E', event, event.coroutine);
      put("}");
    }
    open(is_state ? 'B' : 'i', event, event.coroutine);
    std::fprintf(out_, R"(,"cat":"decoro","name":"%s)", titles[static_cast<int>(what)]);
    if (what == happening::suspend)
      std::fprintf(out_, " at line %u", line_of(event.metadata, label));
    std::fprintf(out_, R"(","args":{"event":"%s")", names[static_cast<int>(what)]);
    number("thread", event.thread);
    number("label", label);
    number("line", line_of(event.metadata, label));
    number("other", event.other);
    if (is_new) {
      number("size", event.label);
      text("function", {event.metadata, metadata_line::function});
      text("file", {event.metadata, metadata_line::file});
      text("lines", {event.metadata, metadata_line::lines});
    }
    put("}}");
    if (what == happening::resume)
      draw_arrow(event);
  }

  void name_tracks(const trace_event &event) noexcept {
    if (event.thread > threads_) {
      threads_ = event.thread;
      open('M', event, 0);
      std::fprintf(out_, R"(,"name":"thread_name","args":{"name":"thread %u"}})", event.thread);
    }
    if (event.what == happening::create) {
      open('M', event, event.coroutine);
      put(R"(,"name":"thread_name","args":{"name":")");
      escaped({event.metadata, metadata_line::function});
      put("\"}}");
    }
  }

  /// An arrow needs a slice to start from, so the waker gets a short one just before the event.
  void draw_arrow(const trace_event &event) noexcept {
    ++arrows_;
    open('X', event, event.other, event_spacing - 1);
    put(R"(,"dur":0.002,"cat":"wake","name":"wakes"})");
    for (int end = 0; end != 2; ++end) {
      open(end ? 'f' : 's', event, end ? event.coroutine : event.other,
           end ? 0 : event_spacing - 2);
      number("id", arrows_);
      put(R"(,"cat":"wake","name":"wakes","bp":"e"})");
    }
  }

  /// Starts an object on the track of `coroutine`, or for zero on that of the event's thread.
  void open(char phase, const trace_event &event, std::uint64_t coroutine,
            std::uint64_t earlier = 0) noexcept {
    const std::uint64_t time = event.time - start_ + event_spacing - earlier;
    std::fprintf(out_, ",\n{\"ph\":\"%c\"", phase);
    number("pid", coroutine != 0 ? 1 : 2);
    // Perfetto tells threads apart by this alone.
    number("tid", coroutine != 0 ? coroutine : first_thread + event.thread);
    number("ts", time / 1000);
    std::fprintf(out_, ".%03u", static_cast<unsigned>(time % 1000));
  }

  void number(const char *key, std::uint64_t value) noexcept {
    std::fprintf(out_, ",\"%s\":%llu", key, static_cast<unsigned long long>(value));
  }
  void text(const char *key, metadata_line value) noexcept {
    std::fprintf(out_, ",\"%s\":\"", key);
    escaped(value);
    put("\"");
  }
  void escaped(metadata_line value) noexcept {
    for (const char *each = value.begin; each != value.end; ++each)
      if (const unsigned byte = static_cast<unsigned char>(*each);
          byte < ' ' || byte == '"' || byte == '\\')
        std::fprintf(out_, "\\u%04x", byte);
      else
        std::fputc(*each, out_);
  }
  void put(const char *bytes) noexcept { std::fputs(bytes, out_); }

  static constexpr std::uint64_t first_thread = 1000000000;
  std::FILE *out_;
  std::uint64_t start_ = 0, arrows_ = 0;
  unsigned threads_ = 0;
};

} // namespace decoro::detail

#endif // DECORO_DEBUG_TRACE_FILE_H
