papillon_objects(sim_backend_list LINKS sim SOURCES backend_list.c)
target_include_directories(sim_backend_list PRIVATE .)
