# These use Sightline as its users get it: installed, and then moved to another folder.
set(prefix ${PROJECT_BINARY_DIR}/tests/installed)
add_test(NAME install COMMAND sh -c [[rm -rf "$3" && "$1" --install "$2" --prefix "$3.first" && mv "$3.first" "$3"]]
                              install ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${prefix})
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed LABELS release-only)

# Debian's Python modules belong to the interpreter in /usr/bin.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
set(environment PREFIX=${prefix} LIBDIR=${prefix}/${CMAKE_INSTALL_LIBDIR} BUILD=${PROJECT_BINARY_DIR}
                STEADY_READER=$<TARGET_FILE:steady_reader>)

add_executable(steady_reader steady_reader.c)
target_link_libraries(steady_reader PRIVATE Sightline::client)
set_target_properties(steady_reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

function(installed_test name script)
  add_test(NAME ${name} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED installed LABELS release-only
                                          ENVIRONMENT "${environment}" TIMEOUT 600)
endfunction()

foreach(name first_run libraries shell_help debian_package haproxy containers)
  installed_test(${name} test_${name}.py)
endforeach()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${pages})
  cmake_path(GET page STEM name)
  installed_test(manual_${name} run_page.py ${page})
  set_property(TEST manual_${name} APPEND PROPERTY FIXTURES_REQUIRED python_client)
  file(STRINGS ${page} package_blocks REGEX "^```(ts|csharp)$")
  if(package_blocks)
    set_property(TEST manual_${name} APPEND PROPERTY FIXTURES_REQUIRED packages)
  endif()
endforeach()
installed_test(manual_runner test_run_page.py)
set_property(TEST manual_runner APPEND PROPERTY FIXTURES_REQUIRED packages)
