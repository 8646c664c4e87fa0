//===- Members.h - Aggregates that are built member by member -------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_MEMBERS_H
#define DECORO_LOWER_EXPRESSIONS_MEMBERS_H

#include "lower/Walk.h"
#include "lower/keep/Storage.h"
#include "spell/Lists.h"

namespace decoro {

class Members : public Walk {
public:
  explicit Members(const Walk &walk) : Walk(walk) {}

  Value keepMemberwise(const clang::Expr *core, const SlotRequest &request, bool split);
  Value storeMemberwise(const clang::Expr *core, const Storage &storage, const SlotRequest &request,
                        bool split);
  /// `whole` is a pointer to the storage, or a slot.
  void buildMemberwise(const clang::Expr *core, const Code &whole, bool split);

private:
  void buildElements(const clang::Expr *core, const Code &array, bool split);
  /// Declares the member at `path` as a slot, and returns its name.
  std::string nameMember(const Code &path);
  void buildMember(const std::string &name, const Operand &written, const clang::Expr *list,
                   bool split);
  void initializeMember(const std::string &name, const Code &value, bool isArray);
  void dismissMembers(llvm::ArrayRef<std::string> guards);
};

} // namespace decoro

#endif
