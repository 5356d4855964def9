if(PAPILLON_SYSTEM STREQUAL linux)
    papillon_objects(occ_backend LAYER SUBSTRATE LINKS shared static sim SOURCES
        decimal.c descriptions.c events.c fetch.c interval.c node.c opal.c parser.c powercap.c
        sensors.c tracker.c)
endif()
