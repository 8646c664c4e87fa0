//===- decoro/speed/process.h - Whether a pool could be noticed -----------===//
//
// A program that replaces operator new may count its calls, make them fail, or reset an arena. And
// a library that keeps blocks until its threads end cannot be unloaded. Any file or library may
// hold the replacement, so only the running process can tell, and only glibc's loader is asked.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_SPEED_PROCESS_H
#define DECORO_SPEED_PROCESS_H

#include <decoro/config.h>

#include <cstddef>
#include <cstdint>
#include <new>

namespace decoro::detail {

/// The start of `dl_phdr_info`. <link.h> would bring thousands of macros into the user's file.
struct loaded_file {
  struct segment {
    std::uint32_t type;
#if __SIZEOF_POINTER__ == 8
    std::uint32_t flags;
    std::uintptr_t offset, address, physical_address, file_size, size, alignment;
#else
    std::uintptr_t offset, address, physical_address, file_size, size, flags, alignment;
#endif
  };

  std::uintptr_t base;
  const char *path;
  const segment *segments;
  std::uint16_t segment_count;

  template <class T> DECORO_LOCAL bool holds(T *pointer) const noexcept {
    constexpr std::uint32_t loadable = 1;
    for (const segment *each = segments; each != segments + segment_count; ++each)
      if (each->type == loadable &&
          reinterpret_cast<std::uintptr_t>(pointer) - base - each->address < each->size)
        return true;
    return false;
  }

  DECORO_LOCAL bool name_starts_with(const char *prefix) const noexcept {
    const char *const slash = __builtin_strrchr(path, '/');
    return __builtin_strncmp(slash ? slash + 1 : path, prefix, __builtin_strlen(prefix)) == 0;
  }
};

/// Visits the program's file, which has no name, and then its libraries in the order of loading.
__attribute__((__visibility__("default"))) int each_loaded_file(int (*)(const loaded_file *,
                                                                        std::size_t, void *),
                                                                void *) __asm__("dl_iterate_phdr");

class DECORO_LOCAL process {
public:
  /// Whether the allocation functions are those of the shared standard library, and the file that
  /// holds this code stays until the program ends.
  static bool allows_pool() noexcept {
    const signed char known = __atomic_load_n(&verdict_, __ATOMIC_RELAXED);
    return DECORO_LIKELY(known != 0) ? known > 0 : find_out();
  }

private:
  struct findings {
    bool in_program;
    bool stays;
    unsigned replaced; ///< A bit for each function that no standard library has been seen to hold.
  };

  static unsigned missing_from(const loaded_file &file) noexcept {
    unsigned missing =
        (file.holds<void *(std::size_t)>(&::operator new) ? 0U : 1U) |
        (file.holds<void *(std::size_t, const std::nothrow_t &)>(&::operator new) ? 0U : 2U) |
        (file.holds<void(void *)>(&::operator delete) ? 0U : 4U);
#ifdef __cpp_sized_deallocation
    missing |= file.holds<void(void *, std::size_t)>(&::operator delete) ? 0U : 8U;
#endif
    return missing;
  }

  // What comes before libc was loaded with the program, since dlopen adds to the end of the list.
  // dlmopen starts another list, which has no program at its head.
  static int visit(const loaded_file *file, std::size_t, void *argument) noexcept {
    findings &found = *static_cast<findings *>(argument);
    found.in_program = found.in_program || *file->path == '\0';
    if (!found.in_program || file->name_starts_with("libc.so"))
      return 1;
    found.stays = found.stays || file->holds(&verdict_);
    if (file->name_starts_with("libstdc++.so") || file->name_starts_with("libc++.so") ||
        file->name_starts_with("libc++abi.so"))
      found.replaced &= missing_from(*file);
    return 0;
  }

  DECORO_COLD __attribute__((__noinline__)) static bool find_out() noexcept {
    findings found{false, false, ~0U};
    detail::each_loaded_file(&visit, &found);
    const bool allowed = found.stays && found.replaced == 0;
    __atomic_store_n(&verdict_, allowed ? 1 : -1, __ATOMIC_RELAXED);
    return allowed;
  }

  static inline signed char verdict_ = 0;
};

} // namespace decoro::detail

#endif // DECORO_SPEED_PROCESS_H
