papillon_test(simulated LIBRARIES papi_sim
              SOURCES simulated.c counting.c names.c presets.c refusals.c)
papillon_test(kernel SOURCES kernel.c LIBRARIES papi_shared)

papillon_test(conformance_mock SOURCES conformance.c LIBRARIES sim_hal)
papillon_test(conformance_kernel SOURCES conformance.c LIBRARIES papi_static)
target_include_directories(test_perf_conformance_kernel PRIVATE ${PROJECT_SOURCE_DIR}/src)

if(PFM_INCLUDE_DIR AND PFM_LIBRARY)
    # Only the static library lets a test reach the preset tables of other processors.
    papillon_test(libpfm SOURCES libpfm.c LIBRARIES papi_static)
    target_include_directories(test_perf_libpfm PRIVATE ${PROJECT_SOURCE_DIR}/src)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES ppc64)
        papillon_test(power9 SOURCES power9.c LIBRARIES papi_static)
        target_include_directories(test_perf_power9 PRIVATE ${PROJECT_SOURCE_DIR}/src)
    endif()
endif()
