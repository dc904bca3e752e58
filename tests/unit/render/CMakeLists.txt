foreach(name billboard_sets billboards draw_modes hidden_by_portals tfrag_blocks)
  sightline_test(${name} SOURCES cameras.c LIBRARIES test-worlds)
endforeach()

sightline_test(tfrag_reader SOURCES block_file.c LIBRARIES test-allocations)
sightline_test(frame_memory LIBRARIES test-worlds test-failing-allocator)
