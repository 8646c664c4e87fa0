// Uses as much of the runtime as a short program can. 0.1.lowered.cpp is what release 0.1 made of it.
#include <decoro/runtime.h>
#include "trace.h"

#include <array>
#include <vector>

struct Pair { Pinned first; int second; };
struct Free { int id; };
Give<> DECORO_CO_AWAIT(Free free) { return Give<>(free.id); }

Task locals(Noisy name) {
  DECORO_BEGIN
  struct locals_frame : decoro::frame<Task, Noisy> {
    enum : bool { inlinable = true };
    enum : unsigned { late_slots = 1 };
    decoro::slot<Noisy> name;
    decoro::slot<const Pair> pair;
    union {
      decoro::slot<int *> begin_1;
      decoro::slot<Noisy[2]> temporary_2;
    };
    union {
      decoro::slot<int *> end_1;
      decoro::slot<Give<Noisy>> awaiter_3;
    };
    union {
      decoro::slot<Give<>> awaiter_1;
      decoro::slot<std::pair<Noisy, int>> elements;
    };
    decoro::slot<int[2]> table;
    decoro::slot<int> each;
    union {
      decoro::slot<Give<>> awaiter_2;
      decoro::slot<const Noisy> temporary_1;
    };
    decoro::slot<bool> condition_1;
    std::uint8_t label;
    DECORO_METADATA("locals", "0.1.cpp", "11 12 17 18 19", "name:0-4 pair:1-4 elements:2-4 twice=0:2-4 table:2-4 each:2-3");
  };
  auto resume = [&](locals_frame &f, decoro::visit visit) -> decoro::next {
    auto &name = *f.name;
    auto &pair = *f.pair;
    auto &table = *f.table;
    int each{};
    decoro::slot<std::vector<Noisy>> all_slot;
    auto &all = *all_slot;
    auto &member_1 = decoro::piece((*f.pair).first);
    if (!visit.label) member_1.build([&]() -> decoro::declared<decltype(member_1)> { return 1; });
    decoro::guard member_1_guard{member_1, visit};
    auto &member_2 = decoro::piece((*f.pair).second);
    switch (visit.label) {
    case 0: break;
    case 1: goto resume_1;
    default: goto waypoint_1;
    }
    ::new (f.awaiter_1.storage()) auto(DECORO_CO_AWAIT(Free{2}));
    if (!f.awaiter_1->await_ready()) {
      f.label = 1;
      if (auto next = visit.suspend(*f.awaiter_1, f)) return next;
    resume_1:
      if (!visit.resume()) return decoro::done;
    }
    member_2.build([&]() -> decoro::declared<decltype(member_2)> { return f.awaiter_1->await_resume(); });
  waypoint_1:
    decoro::guard member_2_guard{member_2, visit};
    member_1_guard.dismiss();
    member_2_guard.dismiss();
    decoro::guard pair_guard{f.pair, visit};
    if (!visit.label) ::new (f.elements.storage()) std::pair<Noisy, int>(std::pair(Noisy(3), 4));
    decoro::guard elements_guard{f.elements, visit};
    auto &&[a, b] = f.elements.get();
    auto twice_init = [&] { return [&](int x) { return 2 * x + a.id; }; };
    auto &twice_slot = decoro::extend<0, decltype(twice_init())>(f);
    if (!visit.label) twice_slot.build(twice_init);
    auto &twice = *twice_slot;
    switch (visit.label) {
    case 0: break;
    case 2: goto resume_2;
    case 3: goto waypoint_2;
    default: goto waypoint_3;
    }
    ::new (f.table.storage()) decoro::array_in<decltype(f.table)>{{5, 6}};
    *f.begin_1 = decoro::range_begin(table);
    *f.end_1 = decoro::range_end(table);
    for (; *f.begin_1 != *f.end_1; ++*f.begin_1) {
      each = **f.begin_1;
      *f.condition_1 = !(each == 5);
      if (*f.condition_1) {
        ::new (f.awaiter_2.storage()) auto(Give<>(each));
        if (!f.awaiter_2->await_ready()) {
          *f.each = each;
          f.label = 2;
          if (auto next = visit.suspend(*f.awaiter_2, f)) return next;
        resume_2:
          if (!visit.resume()) return decoro::done;
          each = *f.each;
        }
      }
      if (!*f.condition_1 || f.awaiter_2->await_resume()) {
        {
          f.temporary_1.build([&]() -> const Noisy { return twice(each + b); });
        waypoint_2:
          decoro::guard temporary_1_guard{f.temporary_1, visit};
          if (visit.label) goto resume_3;
          f.promise->yield_value(f.temporary_1.get());
          f.label = 3;
          return visit.suspend();
        resume_3:
          if (!visit.resume()) return decoro::done;
        }
      }
    }
    {
    waypoint_3:
      auto &member_3 = decoro::piece((*f.temporary_2)[0]);
      if (!visit.label) member_3.build([&]() -> decoro::declared<decltype(member_3)> { return name; });
      decoro::guard member_3_guard{member_3, visit};
      auto &member_4 = decoro::piece((*f.temporary_2)[1]);
      if (visit.label) goto resume_4;
      ::new (f.awaiter_3.storage()) auto(Give<Noisy>(7));
      if (!f.awaiter_3->await_ready()) {
        f.label = 4;
        if (auto next = visit.suspend(*f.awaiter_3, f)) return next;
      resume_4:
        if (!visit.resume()) return decoro::done;
      }
      member_4.build([&]() -> decoro::declared<decltype(member_4)> { return f.awaiter_3->await_resume(); });
      decoro::guard member_4_guard{member_4, visit};
      member_3_guard.dismiss();
      member_4_guard.dismiss();
      decoro::guard temporary_2_guard{f.temporary_2, visit};
      ::new (all_slot.storage()) std::vector<Noisy>(decoro::list_of(*f.temporary_2));
    }
    decoro::guard all_guard{all_slot, visit};
    return decoro::flowed_off;
  };
  return decoro::start<locals_frame, &locals_frame::name>(resume, name);
  DECORO_END
}

template <class T, class... Rest> Task generic(T first, Rest... rest) {
  DECORO_BEGIN
  using rest_pack = decoro::pack<decltype(rest)...>;
  struct generic_frame_018d1f7c : decoro::frame<Task, T, decltype(rest)...> {
    enum : bool { inlinable = true };
    enum : unsigned { late_slots = 8 };
    std::uint8_t label;
    decoro::slot<T> first;
    rest_pack rest;
    decoro::slot<const Noisy> temporary_3;
    DECORO_METADATA("generic", "0.1.cpp", "22 23 25 25", "first:0-3 rest:0-3 copy=1:2-3 each=5:2-3");
  };
  using generic_frame = generic_frame_018d1f7c;
  auto resume = [&](generic_frame &f, decoro::visit visit, decltype(rest) &&...rest) -> decoro::next {
    auto &first = *f.first;
    switch (visit.label) {
    case 0: break;
    case 1: goto waypoint_1;
    default: goto waypoint_2;
    }
    {
    waypoint_1:
      auto awaiter_1_init = [&]() -> decltype(auto) { return (decoro::awaiter_of(first, DECORO_FIND_CO_AWAIT)); };
      auto &awaiter_1 = decoro::scratch<0, decltype(awaiter_1_init())>(f);
      if (!visit.label) awaiter_1.build(awaiter_1_init);
      decoro::guard awaiter_1_guard{awaiter_1, visit};
      if (visit.label) goto resume_1;
      if (!awaiter_1->await_ready()) {
        f.label = 1;
        if (auto next = visit.suspend(*awaiter_1, f)) return next;
      resume_1:
        if (!visit.resume()) return decoro::done;
      }
      auto copy_init = [&] { return awaiter_1->await_resume(); };
      auto &copy_slot = decoro::extend<1, decltype(copy_init())>(f);
      copy_slot.build(copy_init);
    }
  waypoint_2:
    auto &copy_slot = decoro::extension<1>(f);
    decoro::guard copy_guard{copy_slot, visit};
    auto &copy = *copy_slot;
    {
      auto range_1_init = [&]() -> decltype(auto) { return (std::array{copy}); };
      auto &range_1 = decoro::extend<2, decltype(range_1_init()), decltype(copy_slot)>(f);
      if (!visit.label) range_1.build(range_1_init);
      decoro::guard range_1_guard{range_1, visit};
      auto begin_1_init = [&] { return decoro::range_begin(*range_1); };
      auto &begin_1 = decoro::extend<3, decltype(begin_1_init()), decltype(range_1)>(f);
      if (!visit.label) begin_1.build(begin_1_init);
      decoro::guard begin_1_guard{begin_1, visit};
      auto end_1_init = [&] { return decoro::range_end(*range_1); };
      auto &end_1 = decoro::extend<4, decltype(end_1_init()), decltype(begin_1)>(f);
      if (!visit.label) end_1.build(end_1_init);
      decoro::guard end_1_guard{end_1, visit};
      if (visit.label) goto waypoint_3;
      for (; *begin_1 != *end_1; ++*begin_1) {
      waypoint_3:
        auto each_init = [&]() -> decltype(auto) { return (**begin_1); };
        auto &each_slot = decoro::extend<5, decltype(each_init()), decltype(end_1)>(f);
        if (!visit.label) each_slot.build(each_init);
        decoro::guard each_guard{each_slot, visit};
        auto &&each = each_slot.get();
        {
          auto temporary_1_init = [&]() -> decltype(auto) { return (each); };
          auto &temporary_1 = decoro::scratch<6, decltype(temporary_1_init())>(f);
          if (!visit.label) temporary_1.build(temporary_1_init);
          decoro::guard temporary_1_guard{temporary_1, visit};
          auto each_1 = [&](auto index) {
            struct element_frame : decoro::part {
              enum : unsigned { late_slots = 1 };
              enum : unsigned { result_slot = 0 };
              decoro::slot<Give<>> awaiter_2;
              std::uint8_t label;
            };
            return decoro::make_part<element_frame>([&](element_frame &element, decoro::visit visit) -> decoro::next {
              auto &rest_element = decoro::nth<decltype(index)>(rest...);
              switch (visit.label) {
              case 0: break;
              case 1: goto resume_1;
              default: goto waypoint_1;
              }
              {
                ::new (element.awaiter_2.storage()) auto(Give<>(rest_element));
                if (!element.awaiter_2->await_ready()) {
                  element.label = 1;
                  if (auto next = visit.suspend(*element.awaiter_2, f)) return next;
                resume_1:
                  if (!visit.resume()) return decoro::done;
                }
              waypoint_1:
                auto temporary_2_init = [&]() -> decltype(auto) { return (element.awaiter_2->await_resume()); };
                auto &temporary_2 = decoro::scratch<0, decltype(temporary_2_init())>(element);
                if (!visit.label) temporary_2.build(temporary_2_init);
                decoro::guard temporary_2_guard{temporary_2, visit};
                if (visit.label) goto resume_2;
                element.label = 2;
                return visit.finish();
              resume_2:
                if (!visit.resume()) return decoro::done;
              }
              return decoro::done;
            });
          };
          auto &parts_1 = decoro::scratch<7, decoro::parts<decltype(each_1), sizeof...(rest)>, decltype(temporary_1)>(f);
          if (!visit.label) parts_1->reset();
          decoro::expansion elements_1{*parts_1, each_1, f, visit};
          switch (visit.label) {
          case 0: break;
          case 2: goto waypoint_4;
          default: goto waypoint_5;
          }
        waypoint_4:
          if (auto next = elements_1.run(2)) return next;
          parts_1->apply([&](auto &...kept_1) -> decltype(auto) { return f.temporary_3.build([&]() -> const Noisy { return ((temporary_1.get()) + ... + kept_1.get()); }); });
        waypoint_5:
          decoro::guard temporary_3_guard{f.temporary_3, visit};
          if (visit.label) goto resume_3;
          decoro::expect<std::suspend_always>(f.promise->yield_value(f.temporary_3.get()));
          f.label = 3;
          return visit.suspend();
        resume_3:
          if (!visit.resume()) return decoro::done;
        }
      }
    }
    [] {}();
    f.promise->return_void();
    return decoro::done;
  };
  return decoro::start<generic_frame, &generic_frame::first, &generic_frame::rest>(resume, first, rest...);
  DECORO_END
}

Task plain(int n) {
  DECORO_BEGIN
  struct plain_frame : decoro::frame<Task, int> {
    std::uint8_t label;
    decoro::slot<int> n;
    DECORO_METADATA("plain", "0.1.cpp", "29 31", "n:0-1");
  };
  auto resume = [&](plain_frame &f) -> decoro::next {
    auto &n = *f.n;
    switch (f.label) {
    case 0: break;
    default: goto resume_1;
    }
    while (n-- > 0) {
      f.label = 1;
      return decoro::suspended;
    resume_1:;
    }
    return decoro::flowed_off;
  };
  return decoro::start<plain_frame, &plain_frame::n>(resume, n);
  DECORO_END
}

int main() {
  DRIVE(locals(0));
  DRIVE(generic(Free{1}, 2, 3));
  DRIVE(generic(Give<long>(1)));
  DRIVE(plain(2));
  const auto lambda = [kept = Noisy(8)](auto x) -> Task {
    DECORO_BEGIN
    using frame_base = decoro::frame<Task, const decoro::closure &, decltype(x)>;
    using x_type = decltype(x);
    struct lambda_frame_b736ba25 : frame_base {
      std::uint8_t label;
      decoro::slot<x_type> x;
      decoro::slot<int> operand_1;
      DECORO_METADATA("main::lambda", "0.1.cpp", "39 39", "x:0-1");
    };
    using lambda_frame = lambda_frame_b736ba25;
    auto resume = [&](lambda_frame &f, decoro::visit visit) -> decoro::next {
      auto &x = *f.x;
      switch (visit.label) {
      case 0: break;
      default: goto resume_1;
      }
      *f.operand_1 = kept.id;
      if (!x.await_ready()) {
        f.label = 1;
        if (auto next = visit.suspend(x, f)) return next;
      resume_1:
        if (!visit.resume()) return decoro::done;
      }
      say("sum", f.operand_1.get() + x.await_resume());
      return decoro::flowed_off;
    };
    return decoro::start<lambda_frame, nullptr, &lambda_frame::x>(resume, static_cast<const decoro::closure &>(decoro::closure()), x);
    DECORO_END
  };
  DRIVE(lambda(Give<>(9)));
}
