find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sightline-client STATIC ${sources})
target_include_directories(sightline-client PUBLIC include)
target_include_directories(sightline-client SYSTEM PRIVATE ${UTHASH_INCLUDE_DIR})
target_link_libraries(sightline-client PUBLIC sightline-served-types PRIVATE sightline-proto)
