#include "driver/Installation.h"

#include "llvm/Support/FileSystem.h"

#include <gtest/gtest.h>

TEST(Installation, RuntimeIsFoundBesideTheExecutable) {
  const std::vector<std::string> folders = decoro::runtimeFolders();
  ASSERT_EQ(folders.size(), 2U);
  EXPECT_TRUE(llvm::sys::fs::exists(folders[0] + "/decoro/runtime.h"));
  EXPECT_TRUE(llvm::sys::fs::exists(folders[1] + "/coroutine"));
}
