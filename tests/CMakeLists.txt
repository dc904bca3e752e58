pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test-support STATIC support/check.c support/files.c)
target_include_directories(test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test-support PUBLIC PkgConfig::CMOCKA sightline-types m)
target_compile_definitions(test-support PUBLIC SIGHTLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Every cmocka test takes a state, which few use.
target_compile_options(test-support PUBLIC -Wno-unused-parameter)

# Scenes made in code, and comparisons with the oracle.
add_library(test-worlds STATIC support/agree.c support/audit.c support/every_path.c support/maze.c support/paths.c
                               support/soup.c support/terrain.c support/ballast.c support/twins.c support/scene_builder.c support/volumes.c)
target_link_libraries(test-worlds PUBLIC test-support oracle sightline sightline-common sightline-geometry)

# sightline_test(NAME [SOURCES more.c...] [LIBRARIES target...]) builds test_NAME.c as one test.
function(sightline_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} test_${name}.c ${TEST_SOURCES})
  target_link_libraries(test_${name} PRIVATE test-support ${TEST_LIBRARIES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS unit/*/CMakeLists.txt integration/*/CMakeLists.txt)
# The Python suite comes first, as it defines sightline_pytest.
list(FILTER suites EXCLUDE REGEX "/integration/python/CMakeLists.txt$")
add_subdirectory(integration)
add_subdirectory(integration/python)
add_subdirectory(fuzz)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
