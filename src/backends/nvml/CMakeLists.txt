if(PAPILLON_SYSTEM STREQUAL linux)
    papillon_objects(backend_nvml LAYER SUBSTRATE LINKS shared static sim
                     SOURCES backend.c gpus.c names.c readings.c)
endif()
