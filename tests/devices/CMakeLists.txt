foreach(name nvml topdown uncore)
    papillon_test(${name} SOURCES ${name}.c LIBRARIES papi_sim)
endforeach()
papillon_test(emon SOURCES emon.c LIBRARIES papi_sim bgpm_headers)

# The production library finds this in place of NVIDIA's.
add_library(fake_nvml SHARED fake_nvml.c)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake)
target_link_libraries(fake_nvml PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
papillon_test(nvml_loading SOURCES nvml_loading.c LIBRARIES papi_shared ${CMAKE_DL_LIBS}
              ENVIRONMENT LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/fake)
add_dependencies(test_devices_nvml_loading fake_nvml)

add_test(NAME devices/nvml_declarations
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/declarations.sh)
set_tests_properties(devices/nvml_declarations PROPERTIES SKIP_RETURN_CODE 77)
