add_executable(conformance_driver drivers/driver.c)
target_include_directories(conformance_driver PRIVATE ${PROJECT_SOURCE_DIR}/client/c)
target_link_libraries(conformance_driver PRIVATE sightline-client sightline-proto PkgConfig::JANSSON)
set_target_properties(conformance_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

sightline_pytest(conformance .)
set_property(TEST conformance APPEND PROPERTY FIXTURES_REQUIRED packages)
set_tests_properties(conformance PROPERTIES LABELS release-only)
