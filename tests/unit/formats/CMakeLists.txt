add_library(test-loading STATIC alike.c loading.c)
target_link_libraries(test-loading PUBLIC test-support sightline sightline-formats)

add_library(test-allocations STATIC allocations.c)
target_include_directories(test-allocations PUBLIC .)
target_link_libraries(test-allocations PUBLIC test-loading PRIVATE test-failing-allocator)

sightline_test(obj LIBRARIES test-allocations)
sightline_test(world_file LIBRARIES test-allocations)
sightline_test(volume_files LIBRARIES test-allocations)
sightline_test(export LIBRARIES test-loading)
sightline_test(orientation LIBRARIES test-loading)
sightline_test(sample LIBRARIES test-loading)
sightline_test(nel LIBRARIES test-allocations)
sightline_test(quake3 SOURCES raw_map.c LIBRARIES test-allocations PkgConfig::ZIP)
sightline_test(meshes LIBRARIES test-allocations)
sightline_test(height_map LIBRARIES test-allocations PkgConfig::PNG)
sightline_test(navmesh LIBRARIES test-allocations oracle-detour)
sightline_test(damaged_files LIBRARIES test-allocations)

set(exports ${CMAKE_CURRENT_BINARY_DIR}/blender)
add_test(NAME blender_export
         COMMAND blender --background --factory-startup --python-exit-code 1
                 --python ${PROJECT_SOURCE_DIR}/tests/blender/two_rooms.py -- ${exports})
set_tests_properties(blender_export PROPERTIES FIXTURES_SETUP blender TIMEOUT 600)
sightline_test(blender LIBRARIES test-loading)
set_tests_properties(blender PROPERTIES FIXTURES_REQUIRED blender)
target_compile_definitions(test_blender PRIVATE EXPORTS="${exports}")

# These need outside data.
sightline_test(real_meshes LIBRARIES test-loading test-worlds)
sightline_test(real_nel LIBRARIES test-loading PkgConfig::JANSSON)
sightline_test(real_quake3 SOURCES raw_map.c LIBRARIES test-loading)
