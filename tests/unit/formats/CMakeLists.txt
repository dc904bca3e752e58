add_library(test-loading STATIC loading.c)
target_link_libraries(test-loading PUBLIC test-support sightline sightline-formats)

sightline_test(obj LIBRARIES test-loading)
sightline_test(world_file LIBRARIES test-loading)
sightline_test(sample LIBRARIES test-loading)
