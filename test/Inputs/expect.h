// Assertions for tests that judge themselves. RUN_TEST prints the name of each test that passes.

#ifndef DECORO_TEST_EXPECT_H
#define DECORO_TEST_EXPECT_H

#include <cstdio>
#include <cstdlib>

inline void expect(bool holds, const char *condition, const char *file, int line) {
  if (holds)
    return;
  std::fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
  std::abort();
}

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define RUN_TEST(test) (test(), std::puts(#test))

#ifdef __cpp_exceptions
template <class Error, class Action> bool throws(Action action) {
  try {
    action();
  } catch (const Error &) {
    return true;
  }
  return false;
}
#endif

#endif // DECORO_TEST_EXPECT_H
