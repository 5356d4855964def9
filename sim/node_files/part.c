#include "node_files/part.h"

#include "node_files/files.h"

static void build(void)
{
    ppl_sim_clear_node_files();
    ppl_sim_add_powercap();
    ppl_sim_add_sensors();
    ppl_sim_add_traffic();
}

static const struct ppl_sim_part node_files_part = {.reset = build, .file = ppl_sim_node_file_at};
PPL_SIM_JOIN(node_files_part);
