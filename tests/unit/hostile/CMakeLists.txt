add_library(test-failing-allocator OBJECT failing_allocator.c)
target_include_directories(test-failing-allocator PUBLIC .)
# Otherwise the compiler may turn one replacement into a call of another.
target_compile_options(test-failing-allocator PRIVATE -fno-builtin)
target_compile_definitions(test-failing-allocator PRIVATE _GNU_SOURCE)

# Shared with the fuzz targets.
add_library(test-hostile STATIC replay.c mutate.c)
target_include_directories(test-hostile PUBLIC . ../..)
target_compile_definitions(test-hostile PRIVATE SIGHTLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-hostile PUBLIC sightline-service sightline-formats)

sightline_test(random_requests LIBRARIES test-hostile)
