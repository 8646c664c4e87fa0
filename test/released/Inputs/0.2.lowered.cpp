// The forms that 0.1.cpp does not lead to. 0.2.lowered.cpp is what the second release made of it.
#include <decoro/runtime.h>
#include "trace.h"

#include <vector>

Task cleansUp(int count) {
  DECORO_BEGIN
  struct cleansUp_frame : decoro::frame<Task, int> {
    std::uint8_t label;
    decoro::slot<int> count;
    decoro::slot<const Noisy> witness;
    DECORO_METADATA("cleansUp", "0.2.cpp", "6 9", "count:0-1 witness:1-1");
  };
  auto resume = [&](cleansUp_frame &f, decoro::visit visit) -> decoro::outcome {
    auto &count = *f.count;
    auto &witness = *f.witness;
    if (!visit.label) ::new (f.witness.storage()) const Noisy(count);
    decoro::guard witness_guard{f.witness, visit};
    if (visit.label) goto resume_1;
    while (count-- > 0) {
      f.label = 1;
      return visit.suspend();
    resume_1:
      if (!visit.resume()) return decoro::done;
    }
    return decoro::flowed_off;
  };
  return decoro::start<cleansUp_frame, &cleansUp_frame::count>(resume, count);
  DECORO_END
}

Task byReference(const std::vector<int> &numbers) {
  DECORO_BEGIN
  struct byReference_frame : decoro::frame<Task, const std::vector<int> &> {
    std::uint8_t label;
    decoro::slot<const std::vector<int> &> numbers;
    decoro::slot<decoro::begin_of<const std::vector<int>>> begin_1;
    decoro::slot<decoro::end_of<const std::vector<int>>> end_1;
    DECORO_METADATA("byReference", "0.2.cpp", "12 15", "numbers:0-1");
  };
  auto resume = [&](byReference_frame &f) -> decoro::outcome {
    auto &numbers = *f.numbers;
    decoro::brief_slot<const int &> number_slot;
    decoro::visit visit{f.label};
    switch (visit.label) {
    case 0: break;
    default: goto waypoint_1;
    }
    f.begin_1.build([&]() -> decoro::begin_of<const std::vector<int>> { return numbers.begin(); });
    f.end_1.build([&]() -> decoro::end_of<const std::vector<int>> { return numbers.end(); });
    for (; *f.begin_1 != *f.end_1; ++*f.begin_1) {
      number_slot.bind(**f.begin_1);
    waypoint_1:
      const int &number = number_slot.get();
      if (visit.label) goto resume_1;
      say("number", number);
      f.label = 1;
      return decoro::suspended;
    resume_1:
      visit.label = 0;
    }
    return decoro::flowed_off;
  };
  return decoro::start<byReference_frame, &byReference_frame::numbers>(resume, numbers);
  DECORO_END
}

inline Task counted(int first) {
  DECORO_BEGIN
  struct counted_frame_8eb2783e : decoro::frame<Task, int> {
    enum : int { inlinable = decoro::as_leaf };
    union {
      decoro::slot<std::uint8_t> index_1;
      decoro::slot<std::uint8_t> index_2;
    };
    std::uint8_t label;
    decoro::slot<int> first;
    union {
      decoro::slot<const Noisy> temporary_1;
      decoro::slot<const Noisy> temporary_2;
    };
    DECORO_METADATA("counted", "0.2.cpp", "19 22 24", "first:0-2");
  };
  using counted_frame = counted_frame_8eb2783e;
  auto resume = [&](counted_frame &f, decoro::visit visit) -> decoro::outcome {
    auto &first = *f.first;
    const int values[] = {first, 2, 3};
    int value{};
    switch (visit.label) {
    case 0: break;
    case 1: goto waypoint_1;
    default: goto waypoint_2;
    }
    *f.index_1 = 0;
    for (; *f.index_1 != 3; ++*f.index_1) {
      value = values[*f.index_1];
      {
        f.temporary_1.build([&]() -> const Noisy { return value; });
      waypoint_1:
        decoro::guard temporary_1_guard{f.temporary_1, visit};
        if (visit.label) goto resume_1;
        f.promise->yield_value(f.temporary_1.get());
        f.label = 1;
        return visit.suspend();
      resume_1:
        if (!visit.resume()) return decoro::done;
      }
    }
    {
      static int const table_1[] = {4, 5};
      *f.index_2 = 0;
      for (; *f.index_2 != 2; ++*f.index_2) {
        value = (decoro::list_of(table_1)).begin()[*f.index_2];
        {
          f.temporary_2.build([&]() -> const Noisy { return value; });
        waypoint_2:
          decoro::guard temporary_2_guard{f.temporary_2, visit};
          if (visit.label) goto resume_2;
          f.promise->yield_value(f.temporary_2.get());
          f.label = 2;
          return visit.suspend();
        resume_2:
          if (!visit.resume()) return decoro::done;
        }
      }
    }
    return decoro::flowed_off;
  };
  return decoro::start<counted_frame, &counted_frame::first>(resume, first);
  DECORO_END
}

Task stage(Task source) {
  DECORO_BEGIN
  struct stage_frame : decoro::frame<Task, Task> {
    enum : int { inlinable = decoro::as_stage };
    decoro::slot<const Noisy> temporary_1;
    decoro::slot<Task> source;
    std::uint8_t label;
    DECORO_METADATA("stage", "0.2.cpp", "27 29", "source:0-1");
  };
  auto resume_2 = [&](stage_frame &f, decoro::visit visit) -> decoro::outcome {
    auto &source = *f.source;
    switch (visit.label) {
    case 0: break;
    default: goto waypoint_1;
    }
    while (source.handle.resume(), !source.handle.done()) {
      {
        f.temporary_1.build([&]() -> const Noisy { return 6; });
      waypoint_1:
        decoro::guard temporary_1_guard{f.temporary_1, visit};
        if (visit.label) goto resume_1;
        f.promise->yield_value(f.temporary_1.get());
        f.label = 1;
        return visit.suspend();
      resume_1:
        if (!visit.resume()) return decoro::done;
      }
    }
    source.handle.destroy();
    return decoro::flowed_off;
  };
  return decoro::start<stage_frame, &stage_frame::source>(resume_2, source);
  DECORO_END
}

int main() {
  DRIVE(cleansUp(2));
  const std::vector<int> numbers{7, 8};
  DRIVE(byReference(numbers));
  DRIVE(counted(1));
  const std::coroutine_handle<> last = stage(counted(9)).handle;
  while (!last.done())
    last.resume();
  last.destroy();
}
