# The library without the strict warnings that come with it.
papillon_test(support SOURCES support.c LIBRARIES $<TARGET_FILE:cli_support>)
add_dependencies(test_cli_support cli_support)
target_include_directories(test_cli_support PRIVATE ${PROJECT_SOURCE_DIR}/src)

if(NOT TARGET papillon)
    return()
endif()

papillon_test(results SOURCES results.c
              LIBRARIES $<TARGET_FILE:cli_results> $<TARGET_FILE:cli_support>
                        ${JANSSON_LIBRARY})
add_dependencies(test_cli_results cli_results)
target_include_directories(test_cli_results PRIVATE ${PROJECT_SOURCE_DIR}/src
                           ${PROJECT_SOURCE_DIR}/include)

set(sensors sensors/choice.c sensors/meters.c sensors/overlaps.c support/manifest.c)
list(TRANSFORM sensors PREPEND ${PROJECT_SOURCE_DIR}/src/cli/)
papillon_test(meters SOURCES meters.c ${sensors}
              LIBRARIES $<TARGET_FILE:cli_results> $<TARGET_FILE:cli_support> ${JANSSON_LIBRARY}
                        papi_sim)
target_include_directories(test_cli_meters PRIVATE ${PROJECT_SOURCE_DIR}/src)

# A sanitizer's own page faults would spoil the counts.
add_executable(workload workload.c)
target_compile_options(workload PRIVATE -fno-sanitize=all)
target_link_options(workload PRIVATE -fno-sanitize=all)
target_link_libraries(workload PRIVATE Threads::Threads)

add_library(cli_queue SHARED sde_library.c)
target_include_directories(cli_queue PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(cli_queue PROPERTIES OUTPUT_NAME queue
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(queue_user opener.c)
target_link_libraries(queue_user PRIVATE -Wl,--no-as-needed cli_queue ${CMAKE_DL_LIBS})

add_executable(opener opener.c)
target_link_libraries(opener PRIVATE ${CMAKE_DL_LIBS})
include(CheckLinkerFlag)
check_linker_flag(C -fsanitize=address HAS_ADDRESS_SANITIZER)
if(HAS_ADDRESS_SANITIZER AND NOT PAPILLON_SANITIZE)
    add_executable(sanitized_opener opener.c)
    target_compile_options(sanitized_opener PRIVATE -fsanitize=address)
    target_link_libraries(sanitized_opener PRIVATE -fsanitize=address ${CMAKE_DL_LIBS})
    add_dependencies(opener sanitized_opener)
endif()

add_executable(crowd crowd.c)
target_compile_options(crowd PRIVATE -fno-sanitize=all)
target_link_options(crowd PRIVATE -fno-sanitize=all)
target_link_libraries(crowd PRIVATE Threads::Threads)

foreach(name events intervals kernel pmus pmus_kernel preloading sensors signals stat targets terminal
             utilities)
    papillon_test(${name} SOURCES ${name}.c LIBRARIES cli_shell)
    add_dependencies(test_cli_${name} actor papillon papi_utility workload crowd queue_user opener)
endforeach()
