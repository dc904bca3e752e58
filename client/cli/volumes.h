/* What the commands share about volumes and keys. Each needs the run's description. */
#ifndef CLI_VOLUMES_H
#define CLI_VOLUMES_H

#include "command.h"

/* Three cells: a volume's index, kind and name. SL_NONE leaves them empty. */
void cli_put_volume(cli_run *run, int32_t volume);

/* Two cells: the indices of an item's run of volumes, and their names. */
void cli_put_volume_run(cli_run *run, const uint32_t *firsts, const int32_t *volumes, size_t item);

/* One cell: a part's keys as a JSON object, or nothing if it has none. */
void cli_put_keys(cli_table *table, sl_keys keys);

/* Asks for the world's volumes, and gives them as a scene has them. */
sl_status cli_fetch_volumes(cli_run *run, const sl_volume **volumes, sl_error *error);

#endif
