if(PAPILLON_SYSTEM STREQUAL linux)
    papillon_objects(meters_backend LAYER SUBSTRATE LINKS shared static sim SOURCES
        amdgpu.c capture.c
        catalog.c component.c cray.c dial.c group.c hwmon.c infiniband.c limits.c lustre.c
        powercap.c proc.c rapl.c source.c zones.c)
endif()
