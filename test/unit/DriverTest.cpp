#include "driver/Command.h"
#include "driver/Compiler.h"
#include "driver/Depfile.h"

#include "llvm/ADT/STLExtras.h"

#include <gtest/gtest.h>

namespace decoro {
namespace {

Command parse(const Words &words) { return llvm::cantFail(Command::parseLine(words)); }

Words sourcesOf(const Command &command) {
  Words sources;
  for (const Argument &argument : command.arguments)
    if (argument.source)
      sources.push_back(argument.value);
  return sources;
}

TEST(Command, WrappersBelongToTheProgram) {
  const Command command = parse({"ccache", "/opt/gcc-8.5/bin/g++-8.5", "a.cpp", "-c"});
  EXPECT_EQ(command.program, (Words{"ccache", "/opt/gcc-8.5/bin/g++-8.5"}));
  EXPECT_EQ(sourcesOf(command), Words{"a.cpp"});
}

TEST(Command, GivesBackTheWordsThatItWasGiven) {
  const Words words{"-I", "a b", "-Ic", "--only-gcc=1", "-Wl,-z,now", "-oout", "", "-DX=\"y\""};
  EXPECT_EQ(llvm::cantFail(Command::parse({"g++"}, words)).words(), words);
}

TEST(Command, TheValueOfAnOptionIsNoSource) {
  const Command command = parse({"gcc", "-dumpbase", "d.cpp", "-o", "out.cpp", "-MT", "t.cpp",
                                 "-include", "pre.hpp", "a.cc", "b.c"});
  EXPECT_EQ(sourcesOf(command), Words{"a.cc"});
}

TEST(Command, GxxTakesACFileForCxx) {
  EXPECT_EQ(sourcesOf(parse({"ccache", "g++-12", "a.c", "-x", "c", "b.c"})), Words{"a.c"});
}

TEST(Command, DashXAppliesToTheFilesAfterIt) {
  const Command command =
      parse({"g++", "-c", "a.txt", "-xc++", "b.txt", "-x", "c", "c.cpp", "-x", "none", "d.cpp"});
  EXPECT_EQ(sourcesOf(command), (Words{"b.txt", "d.cpp"}));
}

TEST(Command, OptionsForThePreprocessorAreSeenAndGivenBack) {
  const Words words{"-Wp,-MMD,x.d,-DA", "-Xpreprocessor", "-include", "-Xpreprocessor", "a,b.h"};
  Command command = llvm::cantFail(Command::parse({"g++"}, words));
  EXPECT_EQ(command.words(), words);
  EXPECT_EQ(command.find("-MMD")->value, "x.d");
  command.remove("-D");
  EXPECT_EQ(command.words(),
            (Words{"-Wp,-MMD,x.d", "-Xpreprocessor", "-include", "-Xpreprocessor", "a,b.h"}));
}

TEST(Compiler, ADraftStandardIsTheNextOne) {
  const Compiler compiler = Compiler::fromReport("Target: arm-none-eabi\n"
                                                 "#include <...> search starts here:\n"
                                                 " /my headers\n"
                                                 "End of search list.\n"
                                                 " not a folder\n"
                                                 "#define __cplusplus 201709L\n");
  EXPECT_EQ(compiler.systemFolders, Words{"/my headers"});
  EXPECT_TRUE(llvm::is_contained(compiler.clangFlags(), "--target=arm-none-eabi"));
  EXPECT_TRUE(llvm::is_contained(compiler.clangFlags(), "-std=gnu++20"));
}

TEST(Depfile, QuotesWhatMakeWouldRead) {
  EXPECT_EQ(dependencyRule("a b.cpp", {"$x#.h"}), "a\\ b.cpp: \\\n $$x\\#.h\n");
}

TEST(Depfile, TheOriginalsReplaceTheLoweredFile) {
  EXPECT_EQ(replaceDependency("a.o: t/a.cpp kept.h\nkept.h:\n", "t/a.cpp",
                              {"a.cpp", "kept.h", "copied.h"}, /*phony=*/true),
            "a.o: a.cpp \\\n copied.h kept.h\nkept.h:\ncopied.h:\n");
}

TEST(Depfile, AHeaderInAnotherRuleIsStillAdded) {
  EXPECT_EQ(replaceDependency("a.o: a.cpp copied.h\nb.o: t/b.cpp\n", "t/b.cpp",
                              {"b.cpp", "copied.h"}, /*phony=*/false),
            "a.o: a.cpp copied.h\nb.o: b.cpp \\\n copied.h\n");
}

} // namespace
} // namespace decoro
