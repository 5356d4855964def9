# perf_event, and libpfm4 for the names of the processor's own events.
papillon_objects(hal_perf LINKS shared static SOURCES perf.c)

find_path(PFM_INCLUDE_DIR perfmon/pfmlib_perf_event.h)
find_library(PFM_LIBRARY pfm)
papillon_try(PFM_INCLUDE_DIR NAME libpfm4 SOURCES encoding.c INCLUDES ${PFM_INCLUDE_DIR})
if(PFM_INCLUDE_DIR AND PFM_LIBRARY)
    papillon_objects(hal_encoding LINKS shared static SOURCES encoding.c encoding_loading.c)
    papillon_objects(hal_encoding_shared LINKS shared SOURCES encoding_shared.c)
    papillon_objects(hal_encoding_static LINKS static SOURCES encoding_static.c)
    foreach(target hal_encoding hal_encoding_shared hal_encoding_static)
        target_include_directories(${target} SYSTEM PRIVATE ${PFM_INCLUDE_DIR})
    endforeach()
    # By name, so that the linker takes libpfm.a for a static program.
    cmake_path(GET PFM_LIBRARY PARENT_PATH pfm_folder)
    if(CMAKE_CROSSCOMPILING)
        set(pfm_folder $<BUILD_INTERFACE:${pfm_folder}>) # it is elsewhere on the target
    endif()
    target_link_directories(papi_static INTERFACE ${pfm_folder})
    target_link_libraries(papi_static INTERFACE pfm)
else()
    papillon_leave_out("the processor's own events" "libpfm4 (libpfm4-dev)")
    papillon_objects(hal_encoding LINKS shared static SOURCES encoding_absent.c)
endif()
