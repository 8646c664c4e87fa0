//===- Containers.h - What LLVM 22's containers do and LLVM 19's do not -----------------------===//
#ifndef DECORO_COMPAT_CONTAINERS_H
#define DECORO_COMPAT_CONTAINERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace decoro {

/// Removes the first of `items`, and returns it.
template <class T> const T &takeFirst(llvm::ArrayRef<T> &items) {
  const T &first = items.front();
  items = items.drop_front();
  return first;
}

template <class Set, class Range> void insertAll(Set &set, const Range &items) {
  for (const auto &item : items)
    set.insert(item);
}

template <class Map>
typename Map::mapped_type lookupOr(const Map &map, const typename Map::key_type &key,
                                   const typename Map::mapped_type &otherwise) {
  const auto found = map.find(key);
  return found == map.end() ? otherwise : found->second;
}

/// llvm::StringSwitch, whose `Cases` has no form that both versions take.
template <class T> class WordSwitch {
public:
  explicit WordSwitch(llvm::StringRef word) : word_(word) {}

  WordSwitch &Cases(std::initializer_list<llvm::StringRef> words, T value) {
    if (!result_ && llvm::is_contained(words, word_))
      result_.emplace(std::move(value));
    return *this;
  }
  WordSwitch &Case(llvm::StringRef word, T value) { return Cases({word}, std::move(value)); }
  T Default(T value) const { return result_.value_or(std::move(value)); }

private:
  llvm::StringRef word_;
  std::optional<T> result_;
};

} // namespace decoro

#endif
