# Each part is an object library of its own, so that other links can reuse some of them.
# files, usage, process and hardware need lines.
foreach(part memory environment files clock task signals timer symbols lines usage process hardware)
    papillon_objects(hal_linux_${part} LAYER SUBSTRATE LINKS shared static SOURCES ${part}.c)
endforeach()
papillon_objects(hal_linux_nvml LINKS shared static SOURCES nvml.c)
target_sources(hal_linux_usage PRIVATE peak.c)
target_sources(hal_linux_process PRIVATE footprint.c)
target_sources(hal_linux_hardware PRIVATE cpuinfo.c cpuid.c origin.c)
papillon_objects(hal_resident_shared LINKS shared sim SOURCES resident_shared.c)
papillon_objects(hal_resident_static LINKS static SOURCES resident_static.c)

# Before glibc 2.34 these are libraries of their own.
target_link_libraries(papi_static INTERFACE ${CMAKE_DL_LIBS} rt)

include(perf.cmake OPTIONAL)
