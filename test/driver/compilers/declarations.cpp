// Declarations that GCC accepts, but that some of its versions get wrong or reject when they are
// written as the plainest new-expression or cast.
//
// REQUIRES: gcc8
// RUN: %check-lowered --cxx '%gcc8 -std=c++17' --cxx '%gxx -std=c++17' --cxx '%clangxx -std=c++17' %s

#include "trace.h"

struct Label {
  char text[8];
  int width;
};

template <class T> Task strings(T width) {
  char word[] = "word";
  const wchar_t wide[8]{L"wide"};
  char rows[2][4] = {"one", "two"};
  Label direct{"direct", width}, copied = {"copied", 2};
  Label labels[] = {{"first", width}};
  const char *pointers[] = {"a", "b"};
  co_await Give<>(1);
  std::printf("%s %ls %s %s %s %s %s\n", word, wide, rows[1], direct.text, copied.text,
              labels[0].text, pointers[1]);
}

int fail() { throw 1; }

template <class T> Task arrays(bool fails) {
  const Pinned pinned[] = {1, 2};
  Noisy padded[3]{3};
  T row[] = {4, fails ? fail() : 5};
  T grid[2][1] = {6, 7};
  co_await Give<>(pinned[1].id + padded[2].id + row[1].id + grid[1][0].id);
}

Task restricted(int *__restrict first, int &__restrict fourth) {
  int *const __restrict second = first + 1;
  const auto third = second + 1;
  co_await Give<>(1);
  say("sum", *first + *second + *third + fourth);
}

int main() {
  int numbers[] = {1, 2, 4, 8};
  DRIVE(strings(3));
  DRIVE(arrays<Noisy>(false));
  DRIVE(arrays<Noisy>(true));
  DRIVE(restricted(numbers, numbers[3]));
}
