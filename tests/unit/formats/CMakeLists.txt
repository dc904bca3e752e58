add_library(test-loading STATIC loading.c)
target_link_libraries(test-loading PUBLIC test-support sightline sightline-formats)

sightline_test(obj LIBRARIES test-loading)
sightline_test(world_file LIBRARIES test-loading)
sightline_test(sample LIBRARIES test-loading)
sightline_test(nel LIBRARIES test-loading)
sightline_test(quake3 SOURCES raw_map.c LIBRARIES test-loading PkgConfig::ZIP)
sightline_test(meshes LIBRARIES test-loading)
sightline_test(height_map LIBRARIES test-loading PkgConfig::PNG)

# These need outside data.
sightline_test(real_obj LIBRARIES test-loading)
sightline_test(real_nel LIBRARIES test-loading PkgConfig::JANSSON)
sightline_test(real_quake3 SOURCES raw_map.c LIBRARIES test-loading)
