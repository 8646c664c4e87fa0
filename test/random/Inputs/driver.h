//===- driver.h - All that a random program includes ----------------------===//
#pragma once

#include "awaitables.h"
#include "borrowers.h"
#include "nested.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>

template <> struct std::tuple_size<Halves> : std::integral_constant<std::size_t, 2> {};
template <std::size_t Index> struct std::tuple_element<Index, Halves> {
  using type = Obj;
};

/// Resumes parked coroutines until `task` is done, or until this run is to abandon it.
void drive(const Owner &task);

/// Makes `explore` pass over the cases in a list that ends with null.
void skip(char **names);

/// Runs `entry`, which calls `drive`: to its end, then abandoned at each suspension in turn, then
/// with an exception at each point that can throw.
void explore(const char *name, void (*entry)());

#define SAME(...) __VA_ARGS__
#define TWICE(...) ((void)(__VA_ARGS__), (__VA_ARGS__))
#define QUOTE(...) quote(#__VA_ARGS__ " at line ", __LINE__, (__VA_ARGS__))
#define AWAIT(...) co_await Wait(__VA_ARGS__)
#define DECLARE(name, ...) Obj name = Obj(__VA_ARGS__)
#define REPEAT(counter) for (unsigned counter = 0; (counter) < 2; ++(counter))
#define REQUIRE(...)                                                                               \
  do {                                                                                             \
    const Obj required = QUOTE(__VA_ARGS__);                                                       \
    if (!required)                                                                                 \
      co_yield required;                                                                           \
  } while (false)
