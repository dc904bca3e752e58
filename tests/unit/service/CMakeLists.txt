add_library(test-service-fixture STATIC fixture.c large_queries.c)
target_include_directories(test-service-fixture PUBLIC ${PROJECT_SOURCE_DIR}/client/c)
target_link_libraries(test-service-fixture PUBLIC test-support sightline-service sightline-formats sightline-client)

sightline_test(slices LIBRARIES test-service-fixture)
sightline_test(request_allocations LIBRARIES test-service-fixture test-failing-allocator)
sightline_test(progress LIBRARIES sightline-service)
