/* Running out of memory at each point of a load. */
#ifndef TEST_ALLOCATIONS_H
#define TEST_ALLOCATIONS_H

/* Reads the file and builds its world, failing each allocation in turn: alone, and with all that
 * follow. Every load must give the right world or SL_NO_MEMORY, and leave nothing allocated. */
void assert_survives_lack_of_memory(const char *path);

#endif
