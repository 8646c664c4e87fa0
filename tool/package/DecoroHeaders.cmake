# decoro_install_headers(<target> DIRECTORY <folder> DESTINATION <folder> [COMPONENT <component>]
#                        [SHIMS] [OPTIONS <option>...])
#
# Each header is lowered by itself and keeps its includes, so the installed tree has the shape of
# the original. DecoroLower.cmake includes this file, and docs/cmake.md is the manual.

function(decoro_install_headers name)
  cmake_parse_arguments(PARSE_ARGV 1 arg SHIMS "DIRECTORY;DESTINATION;COMPONENT" OPTIONS)
  _decoro_check_arguments(decoro_install_headers)
  _decoro_resolve(target decoro_install_headers "${name}")
  if(NOT DEFINED arg_DIRECTORY OR NOT DEFINED arg_DESTINATION)
    message(FATAL_ERROR "decoro_install_headers needs a DIRECTORY and a DESTINATION")
  endif()
  cmake_path(ABSOLUTE_PATH arg_DIRECTORY NORMALIZE OUTPUT_VARIABLE root)
  string(REGEX REPLACE "/$" "" root "${root}")
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*")
  # A name without an extension is a header's, unless it is in capitals as README is.
  list(FILTER headers INCLUDE REGEX
       "\\.(h|hh|hpp|hxx|h\\+\\+|H|def|inc|inl|ipp|tcc|tpp|txx)$|(^|/)[A-Z]*[a-z][^./]*$")
  if(NOT headers)
    message(FATAL_ERROR "decoro_install_headers: there is no header in '${root}'")
  endif()
  if(arg_SHIMS)
    list(APPEND arg_OPTIONS --shims)
  endif()
  set(component "")
  if(DEFINED arg_COMPONENT)
    set(component COMPONENT "${arg_COMPONENT}")
  endif()

  string(MD5 id "${root} ${arg_DESTINATION}")
  string(SUBSTRING ${id} 0 8 id)
  set(job ${target}-headers-${id})
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${job}.decoro")
  set(outputs "")
  foreach(header IN LISTS headers)
    set(output "${folder}/lowered/${header}")
    set(depfile "${folder}/depends/${header}.d")
    cmake_path(GET output PARENT_PATH output_folder)
    cmake_path(GET depfile PARENT_PATH depfile_folder)
    # The build runs the programs of its own database anyway.
    add_custom_command(OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_folder}" "${depfile_folder}"
      COMMAND decoro::decoro "${root}/${header}" -o "${output}" --depfile "${depfile}"
              --keep-includes -p "${CMAKE_BINARY_DIR}" "--query-driver=*" --no-line-directives
              ${arg_OPTIONS}
      DEPENDS decoro::decoro "${root}/${header}" "${CMAKE_BINARY_DIR}/compile_commands.json"
      DEPFILE "${depfile}"
      COMMENT "Lowering ${header}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()
  add_custom_target(${job} ALL DEPENDS ${outputs})
  add_dependencies(${job} ${target}) # It may generate headers that these include.
  _decoro_give_flags(${job}-flags ${target} "${outputs}")

  # An original that another rule has installed may look up to date, by its time alone.
  install(CODE [[
    set(_decoro_always "$ENV{CMAKE_INSTALL_ALWAYS}")
    set(ENV{CMAKE_INSTALL_ALWAYS} 1)]] ${component})
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH parent)
    install(FILES "${folder}/lowered/${header}" DESTINATION "${arg_DESTINATION}/${parent}"
            ${component})
  endforeach()
  install(CODE [[set(ENV{CMAKE_INSTALL_ALWAYS} "${_decoro_always}")]] ${component})
  _decoro_install_runtime(${target} "${arg_DESTINATION}/${target}-runtime" "${component}"
                          ${arg_SHIMS})
endfunction()

# Adds a target that is never built. Its entries in compile_commands.json tell decoro the flags with
# which a user of `target` compiles, whatever CMake makes them from.
function(_decoro_give_flags user target outputs)
  add_library(${user} OBJECT EXCLUDE_FROM_ALL ${outputs})
  target_link_libraries(${user} PRIVATE ${target} decoro::runtime)
  set_source_files_properties(${outputs} PROPERTIES LANGUAGE CXX)
  set_target_properties(${user} PROPERTIES
    EXPORT_COMPILE_COMMANDS ON CXX_SCAN_FOR_MODULES OFF UNITY_BUILD OFF
    DISABLE_PRECOMPILE_HEADERS ON AUTOMOC OFF AUTOUIC OFF AUTORCC OFF)
  foreach(property IN ITEMS CXX_STANDARD CXX_EXTENSIONS)
    get_property(value TARGET ${target} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "")
      set_property(TARGET ${user} PROPERTY ${property} ${value})
    endif()
  endforeach()
endfunction()

# Installs the runtime, and has the exported `target` do what decoro::runtime does.
function(_decoro_install_runtime target destination component shims)
  get_target_property(folders decoro::runtime INTERFACE_INCLUDE_DIRECTORIES)
  list(GET folders 0 include)
  install(DIRECTORY "${include}/" DESTINATION "${destination}" ${component})

  cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY "$<INSTALL_PREFIX>")
  string(REPLACE "${include}" "${destination}" INCLUDE_DIRECTORIES "${folders}")
  get_target_property(COMPILE_FEATURES decoro::runtime INTERFACE_COMPILE_FEATURES)
  get_target_property(COMPILE_OPTIONS decoro::runtime INTERFACE_COMPILE_OPTIONS)
  if(shims)
    list(APPEND INCLUDE_DIRECTORIES "${destination}/decoro/shims")
    list(APPEND COMPILE_OPTIONS "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fconcepts>")
  endif()
  foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_FEATURES COMPILE_OPTIONS)
    list(TRANSFORM ${property} REPLACE "^.+$" "$<INSTALL_INTERFACE:\\0>")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_${property} ${${property}})
  endforeach()
endfunction()
