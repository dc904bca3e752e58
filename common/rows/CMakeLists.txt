find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(UNISTRING_INCLUDE_DIR unistr.h REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

# Tables of numbers in text, for the command and the level readers.
add_library(sightline-rows STATIC fields.c header.c lines.c numbers.cpp preamble.c rows.c syntax.c)
set_target_properties(sightline-rows PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
                                                VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(sightline-rows SYSTEM PUBLIC ${CSV_INCLUDE_DIR} ${UNISTRING_INCLUDE_DIR})
target_link_libraries(sightline-rows PUBLIC sightline-common ${CSV_LIBRARY} PRIVATE ${UNISTRING_LIBRARY})
