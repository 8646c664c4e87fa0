// 0.3.lowered.cpp is what the first release of format 2 made of this.
#define DECORO_FORMAT 2
#include <decoro/core.h>
#include <decoro/lowering/cleanups.h>
#include <decoro/lowering/expansion.h>
#include <decoro/lowering/late.h>
#include <decoro/lowering/members.h>
#include <decoro/lowering/pack.h>
#include <decoro/lowering/ranges.h>
#include <decoro/lowering/visit.h>
#include <decoro/nesting/nested.h>
#include "lazy.h"
#include "trace.h"

#include <string>
#include <vector>

Lazy leaf(int number) {
  DECORO_COROUTINE("leaf", "0.3.cpp", "8", "number:0-0", DECORO_SMALL)
  struct leaf_frame : decoro::frame<Lazy, int>, DECORO_INFO {
    decoro::slot<int> number;
    std::uint8_t label, nesting;
  };
  auto resume = [&](leaf_frame &f) DECORO_INLINED -> decoro::outcome {
    auto &number = *f.number;
    f.promise->return_value(number);
    return decoro::done;
  };
  return decoro::start_as<decoro::callee<&::leaf>, leaf_frame, &leaf_frame::number>(resume, number);
  DECORO_END
}
template <class T> Lazy generic(T number) {
  DECORO_COROUTINE("generic", "0.3.cpp", "9 9", "number:0-1", DECORO_SMALL)
  struct generic_frame_fe0b5bfd : decoro::frame<Lazy, T>, DECORO_INFO {
    decoro::slot<decoro::nested<&leaf>> leaf_1;
    decoro::owner<Lazy, 0> awaiter_1;
    decoro::slot<T> number;
    std::uint8_t label, nesting;
    decoro::alive<1> alive;
    void unwind() { alive.destroy_any(awaiter_1); }
  };
  using generic_frame = generic_frame_fe0b5bfd;
  auto resume = [&](generic_frame &f) DECORO_INLINED -> decoro::next {
    auto &number = *f.number;
    switch (f.label) {
    case 1: goto resume_1;  // alive: awaiter_1
    }
    f.alive.add(f.awaiter_1, ::new (f.awaiter_1.storage()) auto(f.leaf_1->start(number)));
    f.label = 1;
    if (!f.awaiter_1->await_ready()) if (auto next = f.leaf_1->run(f.awaiter_1->await_suspend(f.handle()), f)) return next;
  resume_1:
    f.promise->return_value(f.awaiter_1->await_resume() + 1);
    f.alive.destroy(f.awaiter_1);
    return decoro::done;
  };
  return decoro::start_as<decoro::callee<static_cast<Lazy (*)(T)>(&::generic<T>), 88, 2>, generic_frame, &generic_frame::number>(resume, number);
  DECORO_END
}
Lazy down(int left) {
  DECORO_COROUTINE("down", "0.3.cpp", "10 10 10", "left:0-2", DECORO_SMALL)
  struct down_frame : decoro::frame<Lazy, int>, DECORO_INFO {
    union {
      decoro::slot<decoro::nested<static_cast<Lazy (*)(int)>(&generic), 88, 2>> generic_1;
      decoro::owner<Lazy, 1> awaiter_2;
    };
    decoro::owner<Lazy, 0> awaiter_1;
    decoro::slot<int> left;
    decoro::slot<bool> condition_1;
    decoro::slot<bool> condition_2;
    std::uint8_t label, nesting;
    decoro::alive<2> alive;
    void unwind() { alive.destroy_any(awaiter_2, awaiter_1); }
  };
  auto resume = [&](down_frame &f) DECORO_INLINED -> decoro::next {
    decoro::slot<decoro::allocated<&down>> down_1;
    auto &left = *f.left;
    switch (f.label) {
    case 1: goto resume_1;  // alive: awaiter_1
    case 2: goto resume_2;  // alive: awaiter_2
    }
    *f.condition_1 = left == 0;
    if (*f.condition_1) {
      f.alive.add(f.awaiter_1, ::new (f.awaiter_1.storage()) auto(f.generic_1->start(1)));
    }
    if (*f.condition_1) {
      f.label = 1;
      if (!f.awaiter_1->await_ready()) if (auto next = f.generic_1->run(f.awaiter_1->await_suspend(f.handle()), f)) return next;
    resume_1:;
    }
    *f.condition_2 = !*f.condition_1;
    if (*f.condition_2) {
      f.alive.add(f.awaiter_2, ::new (f.awaiter_2.storage()) auto(down_1->start(left - 1)));
    }
    if (*f.condition_2) {
      f.label = 2;
      if (!f.awaiter_2->await_ready()) if (auto next = down_1->run(f.awaiter_2->await_suspend(f.handle()), f)) return next;
    resume_2:;
    }
    f.promise->return_value(*f.condition_1 ? f.awaiter_1->await_resume() : f.awaiter_2->await_resume());
    f.alive.destroy_any(f.awaiter_2, f.awaiter_1);
    return decoro::done;
  };
  return decoro::start_as<decoro::callee<&::down>, down_frame, &down_frame::left>(resume, left);
  DECORO_END
}

template <class... Numbers> Task everything(std::vector<int> list, Numbers... numbers) {
  DECORO_COROUTINE("everything", "0.3.cpp", "12 17 21 22", "list:0-3 numbers:0-3 title:1-3 twice=0:1-3 each:1-1 all=1:2-3", DECORO_LEAF)
  using numbers_pack = decoro::pack<decltype(numbers)...>;
  enum : unsigned { twice_slot, all_slot, elements_1 };
  enum : unsigned { temporary_2 };
  struct everything_frame_85f3f9e5 : decoro::frame<Task, std::vector<int>, decltype(numbers)...>, DECORO_INFO {
    enum : unsigned { late_slots = 3 };
    decoro::owner<const Noisy, 4> temporary_1;
    decoro::slot<std::vector<int>> list;
    decoro::owner<const std::string, 3> title;
    union {
      decoro::slot<decoro::begin_of<std::vector<int>>> list_begin;
      decoro::owner<decoro::member_guard, 5> member_1;
      decoro::owner<const Noisy, 6> temporary_3;
    };
    decoro::slot<decoro::end_of<std::vector<int>>> list_end;
    decoro::slot<const int &> each;
    numbers_pack numbers;
    std::uint8_t label;
    decoro::alive<7> alive;
    void unwind() { alive.destroy_any(temporary_3, decoro::later<all_slot>(*this), decoro::later<elements_1>(*this), member_1, temporary_1, decoro::later<twice_slot>(*this), title); }
  };
  using everything_frame = everything_frame_85f3f9e5;
  auto resume = [&](everything_frame &f, decltype(numbers) &&...numbers) -> decoro::outcome {
    auto &list = *f.list;
    auto &title = *f.title;
    decoro::visit visit;
    switch (f.label) {
    case 1: visit.label = f.label; goto try_1;
    case 2: visit.label = f.label; goto pack_1;
    case 3: goto resume_3;  // alive: temporary_3, all_slot, twice_slot, title
    }
    f.alive.build(f.title, [&]() -> const std::string { return "a title that is on the heap"; });
    {
      auto twice_init = [&] { return [&title](int each) { return 2 * each + static_cast<int>(title.size()); }; };
      decoro::extend<twice_slot, const decltype(twice_init())>(f);
      f.alive.build(decoro::late<twice_slot>(f), twice_init);
    }
    ::new (f.list_begin.storage()) auto(list.begin());
    ::new (f.list_end.storage()) auto(list.end());
    for (; *f.list_begin != *f.list_end; ++*f.list_begin) {
      f.each.bind(**f.list_begin);
    try_1:
      try {
        decoro::try_guard guard{visit, [&] { f.alive.destroy_any(f.temporary_1); }};
        if (visit.arrives()) goto resume_1;  // alive: temporary_1, twice_slot, title
        f.alive.build(f.temporary_1, [&]() -> const Noisy { return (*decoro::late<twice_slot>(f))(*f.each); });
        f.label = 1;
        return visit.park(decoro::suspend_on(f.promise->yield_value(f.temporary_1.get())));
      resume_1:
        f.alive.destroy(f.temporary_1);
      } catch (int error) {
        say("caught", error);
      }
    }
    {
      using all_type = const Noisy[sizeof...(numbers) + 1];
      decoro::extend<all_slot, all_type, twice_slot>(f);
      f.alive.add(f.member_1, ::new (f.member_1.storage()) auto(decoro::member_guard()));
      decoro::member((*decoro::late<all_slot>(f))[0]).build([&]() -> decoro::declared<decltype(decoro::member((*decoro::late<all_slot>(f))[0]))> { return Noisy(1); });
      f.member_1->add(decoro::member((*decoro::late<all_slot>(f))[0]));
    pack_1:
      auto each_1 = [&](auto index) {
        struct element_frame : decoro::element_base {
          enum : unsigned { late_slots = 1 };
          enum : unsigned { result_slot = 0 };
          decoro::slot<Give<>> awaiter_1;
          std::uint8_t label;
          decoro::alive<1> alive;
          void unwind() { alive.destroy_any(decoro::later<temporary_2>(*this)); }
        };
        return decoro::make_element<element_frame>([&](element_frame &element) -> decoro::next {
          auto &numbers_element = decoro::nth<decltype(index)>(numbers...);
          switch (element.label) {
          case 1: goto resume_1;
          }
          ::new (element.awaiter_1.storage()) auto(Give(numbers_element));
          element.label = 1;
          if (!element.awaiter_1->await_ready()) return element.awaiter_1->await_suspend(f.handle()), decoro::suspended;
        resume_1:
          decoro::member((*decoro::late<all_slot>(f))[0 + 1 + decltype(index)::value]).build([&]() -> decoro::declared<decltype(decoro::member((*decoro::late<all_slot>(f))[0 + 1 + decltype(index)::value]))> { return Noisy(element.awaiter_1->await_resume()); });
          f.member_1->add(decoro::member((*decoro::late<all_slot>(f))[0 + 1 + decltype(index)::value]));
          element.alive.add(decoro::emplace_scratch<temporary_2>(element, [&]() -> decltype(auto) { return (true); }));
          return decoro::done;
        });
      };
      if (visit.arrives()) goto resume_2;  // alive: elements_1, member_1, twice_slot, title
      decoro::extend_scratch<elements_1, decoro::elements<decltype(each_1), sizeof...(numbers)>>(f);
      decoro::late<elements_1>(f)->reset(), f.alive.add(decoro::late<elements_1>(f));
      f.label = 2;
    resume_2:
      if (auto next = decoro::late<elements_1>(f)->run(each_1)) return next.why;
      f.member_1->dismiss();
      f.alive.destroy(decoro::late<elements_1>(f), f.member_1);
    }
    f.alive.add(decoro::late<all_slot>(f));
    f.alive.build(f.temporary_3, [&]() -> const Noisy { return (*decoro::late<all_slot>(f))[1].id; });
    f.label = 3;
    return decoro::suspend_on(f.promise->yield_value(f.temporary_3.get()));
  resume_3:
    f.alive.destroy(f.temporary_3, decoro::late<all_slot>(f), decoro::late<twice_slot>(f), f.title);
    return decoro::flowed_off;
  };
  return decoro::start<everything_frame, &everything_frame::list, &everything_frame::numbers>(resume, list, numbers...);
  DECORO_END
}

int main() {
  DRIVE(everything({1, 2}, 3, 4));
  say("nested", static_cast<int>(down(20).finish()));
}
