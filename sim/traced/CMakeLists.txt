find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(VALGRIND QUIET valgrind)
endif()
if(VALGRIND_FOUND)
    pkg_get_variable(platform valgrind platform)
    set(VALGRIND_PRELOAD vgpreload_core-${platform}.so CACHE INTERNAL "")
    find_path(VALGRIND_FOLDER ${VALGRIND_PRELOAD} PATH_SUFFIXES valgrind
              HINTS ${VALGRIND_PREFIX}/libexec ${VALGRIND_LIBDIR})
endif()
if(NOT platform STREQUAL amd64-linux OR NOT VALGRIND_FOLDER OR PAPILLON_SANITIZE)
    papillon_leave_out("the traced source"
        "Valgrind (valgrind) and pkg-config, in a native x86-64 build without sanitizers")
    return()
endif()

papillon_objects(sim_traced LINKS sim
                 SOURCES costs.c gaps.c interrupts.c ledger.c profile.c source.c)
target_include_directories(sim_traced PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_include_directories(sim_traced SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIRS})
