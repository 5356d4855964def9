papillon_test(faults LIBRARIES papi_sim SOURCES faults.c)
papillon_test(replayed LIBRARIES papi_shared SOURCES replayed.c tree.c energy.c tables.c)
papillon_test(saved_nodes LIBRARIES papi_shared SOURCES saved_nodes.c tree.c)
papillon_test(this_kernel LIBRARIES papi_shared SOURCES this_kernel.c)
papillon_test(simulated LIBRARIES papi_sim SOURCES simulated.c)

if(TARGET papillon)
    papillon_test(commands LIBRARIES cli_shell SOURCES commands.c)
endif()
