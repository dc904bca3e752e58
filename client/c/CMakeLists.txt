find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
set(functions ${SIGHTLINE_GENERATED}/sightline.batch.c)
set_source_files_properties(${functions} PROPERTIES GENERATED ON)
add_library(sightline-client STATIC ${sources} ${functions})
target_include_directories(sightline-client PUBLIC include PRIVATE .)
target_include_directories(sightline-client SYSTEM PRIVATE ${UTHASH_INCLUDE_DIR})
target_link_libraries(sightline-client PUBLIC sightline-served-types PRIVATE sightline-proto sightline-common)
