# find_package(decoro): decoro::decoro, decoro::runtime and the functions of docs/cmake.md.
include("${CMAKE_CURRENT_LIST_DIR}/DecoroLower.cmake")

# On Debian this file may have been found through a symbolic link.
get_filename_component(_decoro_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_decoro_prefix "${_decoro_prefix}/../../.." ABSOLUTE)
_decoro_add_targets("${_decoro_prefix}/bin/decoro" "${_decoro_prefix}/share/decoro/include")
unset(_decoro_prefix)
