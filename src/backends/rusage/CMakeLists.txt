if(PAPILLON_SYSTEM STREQUAL linux)
    papillon_objects(backend_rusage LAYER SUBSTRATE LINKS shared static sim SOURCES rusage.c)
endif()
