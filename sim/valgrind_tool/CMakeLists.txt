# SPDX-License-Identifier: GPL-2.0-or-later
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING AND NOT PAPILLON_SANITIZE)
    pkg_check_modules(VALGRIND QUIET valgrind)
endif()
set(VALGRIND_PRELOAD vgpreload_core-amd64-linux.so)
if(VALGRIND_FOUND)
    find_path(VALGRIND_FOLDER ${VALGRIND_PRELOAD} PATH_SUFFIXES valgrind
              HINTS ${VALGRIND_PREFIX}/libexec ${VALGRIND_LIBDIR} NO_DEFAULT_PATH)
    find_library(VALGRIND_GCC_SUPPORT gcc-sup-amd64-linux HINTS ${VALGRIND_LIBRARY_DIRS}
                 NO_DEFAULT_PATH)
endif()

# Valgrind's core is the whole run time of the tool: it has no libc, and a fixed address.
# Flags for coverage, fuzzing or hardening would need more.
set(CMAKE_C_FLAGS "")
set(CMAKE_EXE_LINKER_FLAGS "")
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(sources cells.c decode.c emit.c fused.c gaps.c goals.c instrument.c main.c messages.c models.c
    paths.c predictor.c prune.c sharers.c stack.c store.c stretches.c threads.c)
set(options -DVGA_amd64 -DVGO_linux -DVGP_amd64_linux -DVGPV_amd64_linux_vanilla
    -fno-pie -fno-stack-protector -fno-strict-aliasing -fno-builtin -U_FORTIFY_SOURCE)
set(wrapped debugLog di_notify_mmap do_syscall pre_exec_check should_we_trace_this_child write)
list(TRANSFORM wrapped PREPEND vgPlain_)
list(APPEND wrapped sanityCheckIRSB h_generic_calc_MAddF32 h_generic_calc_MAddF64)
list(TRANSFORM wrapped PREPEND -Wl,--wrap=)
# The core must lie below 2 GiB, and a program's static arrays below the core.
set(link -static -no-pie -nostdlib -Wl,-u,_start -Wl,-Ttext-segment=0x78000000 ${wrapped}
    ${VALGRIND_LDFLAGS})
if(VALGRIND_GCC_SUPPORT)
    list(APPEND link ${VALGRIND_GCC_SUPPORT})
endif()

papillon_try(VALGRIND_FOLDER NAME Valgrind SOURCES ${sources} OPTIONS ${options} LINK ${link}
             INCLUDES ${PROJECT_SOURCE_DIR}/sim ${VALGRIND_INCLUDE_DIRS})
if(NOT VALGRIND_FOLDER OR PAPILLON_SANITIZE)
    papillon_leave_out("the traced source"
        "Valgrind (valgrind) and pkg-config, in a native x86-64 build without sanitizers")
    return()
endif()

add_executable(trace_tool ${sources})
target_include_directories(trace_tool PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_include_directories(trace_tool SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIRS})
target_compile_options(trace_tool PRIVATE -O2 ${options})
target_link_libraries(trace_tool PRIVATE papillon_source ${link})
set_target_properties(trace_tool PROPERTIES OUTPUT_NAME papillon-trace-tool)

add_executable(trace_launcher launcher.c)
target_compile_definitions(trace_launcher PRIVATE VALGRIND_FOLDER="${VALGRIND_FOLDER}"
                           VALGRIND_PRELOAD="${VALGRIND_PRELOAD}")
target_link_libraries(trace_launcher PRIVATE papillon_source)
set_target_properties(trace_launcher PROPERTIES OUTPUT_NAME papillon-trace
                      POSITION_INDEPENDENT_CODE ON)
add_dependencies(trace_launcher trace_tool)
add_dependencies(papi_sim trace_launcher)

set_target_properties(trace_tool trace_launcher PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
install(TARGETS trace_tool trace_launcher RUNTIME DESTINATION libexec)
install(FILES NOTICE COPYING DESTINATION share/doc/papillon/valgrind_tool)
