add_library(test-desk STATIC desk.c questions.c)
target_include_directories(test-desk PUBLIC ${PROJECT_SOURCE_DIR}/client/c)
target_link_libraries(test-desk PUBLIC test-support sightline-service sightline-formats sightline-client)

sightline_test(slices LIBRARIES test-desk)
sightline_test(request_allocations LIBRARIES test-desk test-failing-allocator)
