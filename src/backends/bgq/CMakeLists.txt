# One source for both: against IBM's headers for a compute node, against the mock's otherwise.
if(PAPILLON_SYSTEM STREQUAL cnk)
    set(link static)
else()
    set(link sim)
endif()
papillon_objects(backend_bgq LAYER SUBSTRATE LINKS ${link}
                 SOURCES components.c emon.c events.c groups.c library.c network.c node_units.c
                         presets.c punit.c sets.c threads.c)
target_link_libraries(backend_bgq PRIVATE bgpm_headers)
