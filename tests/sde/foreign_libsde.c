/* All that the component can see of a libsde that is not Papillon's. */
const char sde_ti_read_counter = 0;
