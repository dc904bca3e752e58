# Errors, arrays, pools and vectors, which every part uses.
add_library(sightline-common OBJECT array.c base64.c originals.c pages.c pool.c)
target_compile_definitions(sightline-common PRIVATE _DEFAULT_SOURCE)
target_include_directories(sightline-common PUBLIC .)
target_link_libraries(sightline-common PUBLIC sightline-types)

if(NOT SIGHTLINE_CLIENT)
  return()
endif()

# The public types that the client has besides the core's.
add_library(sightline-served-types INTERFACE)
target_include_directories(sightline-served-types INTERFACE include)
target_link_libraries(sightline-served-types INTERFACE sightline-types)

# What the daemon and its clients share: addresses, buffers and frames.
add_library(sightline-io STATIC address.c arena.c buffer.c frame.c)
target_include_directories(sightline-io PUBLIC .)
target_link_libraries(sightline-io PUBLIC sightline-served-types)

if(NOT SIGHTLINE_PROGRAMS)
  return()
endif()

# What the two programs share besides: command lines and printable text.
find_path(UNISTRING_INCLUDE_DIR unistr.h REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
add_library(sightline-text STATIC json_text.c options.c text.c world_argument.c)
target_include_directories(sightline-text SYSTEM PUBLIC ${UNISTRING_INCLUDE_DIR})
target_link_libraries(sightline-text PUBLIC sightline-io ${UNISTRING_LIBRARY})
