# find_package(PAPI) gives PAPI::PAPI, PAPI::PAPI_static, PAPI::Simulated, PAPI::SDE and
# PAPI::SDE_static.

# Only the static libraries need it, and a project in Fortran alone cannot look for it.
if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
    include(CMakeFindDependencyMacro)
    find_dependency(Threads)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/PAPITargets.cmake)

# For projects that were written around a FindPAPI.cmake.
get_target_property(PAPI_INCLUDE_DIRS PAPI::PAPI_static INTERFACE_INCLUDE_DIRECTORIES)
if(TARGET PAPI::PAPI)
    set(PAPI_LIBRARIES PAPI::PAPI)
else()
    set(PAPI_LIBRARIES PAPI::PAPI_static)
endif()
