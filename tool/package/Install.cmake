# What an installation holds. Each file finds the others by relative paths, so it can be moved.
include(CMakePackageConfigHelpers)

write_basic_package_version_file(decoroConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
configure_file(package/decoro.pc.in decoro.pc @ONLY)

install(TARGETS decoro RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/ DESTINATION share/decoro
        PATTERN __pycache__ EXCLUDE)
install(FILES package/decoroConfig.cmake package/DecoroLower.cmake package/DecoroHeaders.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/decoroConfigVersion.cmake
        DESTINATION share/cmake/decoro)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/decoro.pc DESTINATION share/pkgconfig)
install(FILES decoro.1 DESTINATION share/man/man1)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/decoro)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The decoro project")
set(CPACK_PACKAGE_DESCRIPTION
    "A source-to-source compiler, a compiler launcher and a CMake package that bring
coroutines to compilers and targets that have none.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside the shared libraries, a parse needs Clang's built-in headers and a standard library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libllvm${LLVM_VERSION_MAJOR}, libclang-common-${LLVM_VERSION_MAJOR}-dev, \
libstdc++-12-dev | libstdc++-dev")
include(CPack)
