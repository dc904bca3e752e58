# Errors, arrays and pools, which every part uses.
add_library(sightline-common OBJECT array.c pages.c pool.c)
target_compile_definitions(sightline-common PRIVATE _DEFAULT_SOURCE)
target_include_directories(sightline-common PUBLIC .)
target_link_libraries(sightline-common PUBLIC sightline-types)
