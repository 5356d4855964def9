/* Each adds its files to a new machine, if that has them. */
#ifndef PPL_SIM_NODE_FILES_PART_H
#define PPL_SIM_NODE_FILES_PART_H

void ppl_sim_add_powercap(void);
void ppl_sim_add_sensors(void);
void ppl_sim_add_traffic(void);

#endif
