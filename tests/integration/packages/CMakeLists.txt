add_test(NAME packages_install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${PROJECT_BINARY_DIR}/tests/packages)
sightline_pytest(packages .)
set_tests_properties(packages_install PROPERTIES FIXTURES_SETUP packages
                                                 ENVIRONMENT SIGHTLINE_BUILD_DIR=${PROJECT_BINARY_DIR})
set_property(TEST packages APPEND PROPERTY FIXTURES_REQUIRED packages)
set_tests_properties(packages_install packages PROPERTIES LABELS release-only)
