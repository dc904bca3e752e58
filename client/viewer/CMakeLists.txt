set(SIGHTLINE_THREE_DIR /usr/share/javascript/three CACHE PATH
    "Where 'sightline view' finds three.js r111 when it runs")

# The build tree has the page at the same place beside the programs as an installation has.
set(page_dir ${CMAKE_INSTALL_DATADIR}/sightline/viewer)
file(RELATIVE_PATH page_from_programs ${CMAKE_INSTALL_FULL_LIBEXECDIR}/sightline
     ${CMAKE_INSTALL_FULL_DATADIR}/sightline/viewer)
cmake_path(ABSOLUTE_PATH page_from_programs
           BASE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${SIGHTLINE_HELPERS_FROM_PROGRAMS}
           NORMALIZE OUTPUT_VARIABLE built_page)
cmake_path(GET built_page PARENT_PATH built_data)
file(MAKE_DIRECTORY ${built_data})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/page ${built_page} SYMBOLIC)
install(DIRECTORY page/ DESTINATION ${page_dir} PATTERN *.d.ts EXCLUDE)

add_library(sightline-viewer STATIC columns.c files.c)
target_link_libraries(sightline-viewer PUBLIC sightline-gateway PRIVATE PkgConfig::JANSSON)
target_compile_definitions(sightline-viewer PRIVATE PAGE_FROM_PROGRAMS="${page_from_programs}"
                                                    THREE_DIR="${SIGHTLINE_THREE_DIR}")
