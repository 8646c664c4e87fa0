#include "generator.h"

#include <cstdio>

Generator squares(int count) {
  for (int i = 1; i <= count; ++i) {
    int square = i * i;
    co_yield square;
  }
}

int main() { std::printf("sum %d\n", squares(3).sum()); }
