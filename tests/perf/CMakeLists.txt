papillon_test(simulated LIBRARIES papi_sim
              SOURCES simulated.c counting.c losses.c names.c presets.c refusals.c)
papillon_test(kernel SOURCES kernel.c LIBRARIES papi_shared)
papillon_test(hardware SOURCES hardware.c LIBRARIES papi_shared)
# As "cc program.c libpapi.a" links it.
papillon_test(archive SOURCES archive.c LIBRARIES $<TARGET_FILE:papi_static> ${CMAKE_DL_LIBS} rt)

papillon_test(conformance_mock SOURCES conformance.c LIBRARIES sim_hal)
papillon_test(conformance_kernel SOURCES conformance.c LIBRARIES papi_static)
target_include_directories(test_perf_conformance_kernel PRIVATE ${PROJECT_SOURCE_DIR}/src)

papillon_test(models LIBRARIES papi_static
              SOURCES pretend.c built_in_names.c preset_tables.c recognition.c)
if(TARGET cli_groups)
    target_sources(test_perf_models PRIVATE group_formulas.c)
    target_link_libraries(test_perf_models PRIVATE $<TARGET_FILE:cli_groups>
                          $<TARGET_FILE:cli_support> papi_static m)
    target_compile_definitions(test_perf_models PRIVATE HAS_GROUPS)
    add_dependencies(test_perf_models cli_groups)
endif()
target_include_directories(test_perf_models PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_perf_models PRIVATE MANUAL="${PROJECT_SOURCE_DIR}/docs/presets.md")
foreach(call hardware_info file_text folder_list perf_open encode encoding_pmu encoding_event
             encoding_mask)
    target_link_options(test_perf_models PRIVATE -Wl,--wrap=ppl_hal_${call})
endforeach()

if(TARGET hal_encoding_static)
    # Only the static library lets a test reach the tables of other processors.
    papillon_test(libpfm SOURCES libpfm.c LIBRARIES papi_static)
    target_include_directories(test_perf_libpfm PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES ppc64)
    papillon_test(power SOURCES power.c LIBRARIES papi_static)
    target_include_directories(test_perf_power PRIVATE ${PROJECT_SOURCE_DIR}/src)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES aarch64)
    papillon_test(neoverse SOURCES neoverse.c LIBRARIES papi_shared ${CMAKE_DL_LIBS})
endif()

# The simulated library's objects, so that the test can bring PMUs of its own and see the codes.
papillon_test(pmus LIBRARIES Threads::Threads ${CMAKE_DL_LIBS} rt
              SOURCES pmus.c pmu_cores.c pmu_terms.c tracepoints.c $<TARGET_PROPERTY:papi_sim,SOURCES>)
target_link_options(test_perf_pmus PRIVATE $<TARGET_PROPERTY:sim_hal,INTERFACE_LINK_OPTIONS>)
target_include_directories(test_perf_pmus PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/sim)

papillon_test(conformance_pmus_mock SOURCES conformance_pmus.c LIBRARIES sim_hal)
papillon_test(conformance_pmus_kernel SOURCES conformance_pmus.c LIBRARIES papi_static)
target_include_directories(test_perf_conformance_pmus_kernel PRIVATE ${PROJECT_SOURCE_DIR}/src)
