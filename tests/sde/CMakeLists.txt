add_library(sde_test_library OBJECT library.c)
target_compile_options(sde_test_library PRIVATE -O0 -Wall)
target_link_libraries(sde_test_library PUBLIC papi_sim cmocka)

papillon_test(events LIBRARIES sde_test_library sde_shared SOURCES
              events.c counters.c counting_sets.c groups.c names.c overflow.c recorders.c signals.c
              threads.c)

papillon_test(failures SOURCES failures.c LIBRARIES sde_test_library sde_static)
foreach(call malloc calloc realloc strdup free mmap munmap syscall)
    target_link_options(test_sde_failures PRIVATE LINKER:--wrap=${call})
endforeach()

papillon_test(stock SOURCES stock.c LIBRARIES sde_shared)
target_include_directories(test_sde_stock PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(test_sde_stock PROPERTIES ENABLE_EXPORTS ON)

add_library(sde_test_foreign MODULE foreign_libsde.c)
set_target_properties(sde_test_foreign PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
papillon_test(loading SOURCES loading.c LIBRARIES papi_shared ${CMAKE_DL_LIBS})
target_compile_definitions(test_sde_loading PRIVATE TASKPOOL="$<TARGET_FILE:example_sde_library>"
                           FOREIGN_LIBSDE="$<TARGET_FILE:sde_test_foreign>")
add_dependencies(test_sde_loading example_sde_library sde_test_foreign)

add_executable(test_sde_static ${PROJECT_SOURCE_DIR}/examples/sde/reader.c
                               ${PROJECT_SOURCE_DIR}/examples/sde/taskpool.c)
target_link_libraries(test_sde_static PRIVATE papi_static sde_static)
add_test(NAME sde/static COMMAND test_sde_static)
add_test(NAME sde/example COMMAND example_sde_reader)
set_tests_properties(sde/static sde/example PROPERTIES PASS_REGULAR_EXPRESSION
    "^300 tasks used 350.0 KiB. the median size was 1024\n(100 of size [0-9]+\n)+$")

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    papillon_test(cplusplus SOURCES cplusplus.cpp LIBRARIES sde_test_library sde_shared)
    set_target_properties(test_sde_cplusplus PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
else()
    papillon_leave_out("the test of sde_lib.hpp" "a C++ compiler")
endif()

check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
    papillon_test(fortran LIBRARIES sde_test_library sde_shared
                  SOURCES fortran.c fortran_library.f90 ${PROJECT_SOURCE_DIR}/include/sde_F.F90)
    set_target_properties(test_sde_fortran PROPERTIES LINKER_LANGUAGE C)
else()
    papillon_leave_out("the test of sde_F.F90" "a Fortran compiler")
endif()
