add_library(system_plugin MODULE plugin.c)
set_target_properties(system_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY .)

# The HAL is not exported, so its tests link the static library.
foreach(name hal machine signals)
    papillon_test(${name} SOURCES ${name}.c LIBRARIES papi_static ${CMAKE_DL_LIBS})
    target_include_directories(test_system_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(test_system_${name} PRIVATE PLUGIN="$<TARGET_FILE:system_plugin>"
                               FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
    add_dependencies(test_system_${name} system_plugin)
endforeach()

papillon_test(rusage SOURCES rusage.c LIBRARIES papi_sim)
papillon_test(rusage_real SOURCES rusage_real.c LIBRARIES papi_shared)

papillon_test(numa SOURCES numa.c LIBRARIES backend_sysdetect papi_static)
target_include_directories(test_system_numa PRIVATE ${PROJECT_SOURCE_DIR}/src)

papillon_test(loader SOURCES loader.c LIBRARIES papi_shared ${CMAKE_DL_LIBS})
target_compile_definitions(test_system_loader PRIVATE PLUGIN="$<TARGET_FILE:system_plugin>")
set_target_properties(test_system_loader PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(test_system_loader system_plugin sde_shared)
