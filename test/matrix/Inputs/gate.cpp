// Lets host.cpp call a `main` that is hidden in a shared library.

extern "C" int hidden_main(int, char **) __asm__("main") __attribute__((visibility("hidden")));

__attribute__((visibility("default"))) int gate(int count, char **words) {
  return hidden_main(count, words);
}
