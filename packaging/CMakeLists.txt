# How other projects find Papillon: pkg-config, find_package(PAPI), FetchContent, modules, packages.
# Every file finds the install relative to itself, so an install can be moved.
include(CMakePackageConfigHelpers)

set(papi_version ${PAPI_ABI_VERSION}.0.0)

# PAPI::NAME means the same after find_package() and after FetchContent_MakeAvailable().
function(publish target name)
    if(TARGET ${target})
        set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
        add_library(PAPI::${name} ALIAS ${target})
    endif()
endfunction()

publish(papi_shared PAPI)
publish(papi_static PAPI_static)
publish(papi_sim Simulated)
publish(sde_shared SDE)
publish(sde_static SDE_static)

write_basic_package_version_file(PAPIConfigVersion.cmake VERSION ${papi_version}
                                 COMPATIBILITY AnyNewerVersion)
install(EXPORT papillon_targets NAMESPACE PAPI:: FILE PAPITargets.cmake DESTINATION lib/cmake/PAPI)
install(FILES PAPIConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/PAPIConfigVersion.cmake
        DESTINATION lib/cmake/PAPI)

function(install_pkg_config name description library private_libraries)
    configure_file(library.pc.in ${name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

set(system_libraries "-pthread -ldl -lrt")
get_target_property(static_needs papi_static INTERFACE_LINK_LIBRARIES)
if(pfm IN_LIST static_needs)
    set(pfm "-lpfm ")
endif()
foreach(name papi papi-${PAPI_ABI_VERSION} papi-${papi_version})
    install_pkg_config(${name} "The PAPI performance-counter interface" papi
                       "${pfm}${system_libraries}")
endforeach()
install_pkg_config(sde "Software-defined events for PAPI" sde "${system_libraries}")

configure_file(modulefile.in modulefile @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/modulefile DESTINATION share/papillon/modulefiles/papi
        RENAME ${PAPI_ABI_VERSION}-papillon)

install(FILES ../LICENSE DESTINATION share/doc/papillon RENAME copyright)
install(FILES ../README.md DESTINATION share/doc/papillon OPTIONAL)
install(DIRECTORY ../docs DESTINATION share/doc/papillon OPTIONAL)

if(PROJECT_IS_TOP_LEVEL)
    include(Packages.cmake)
endif()
