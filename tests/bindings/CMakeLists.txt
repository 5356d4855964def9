add_library(bindings_workload OBJECT workload.c)
target_link_libraries(bindings_workload PUBLIC papi_sim)

papillon_test(papi5 SOURCES papi5.c LIBRARIES bindings_workload)
papillon_test(papi2 SOURCES papi2.c LIBRARIES bindings_workload)
target_include_directories(test_bindings_papi2 BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/include/papi2)
papillon_test(devices SOURCES devices.c LIBRARIES papi_shared)
papillon_test(devices_power9 SOURCES devices.c LIBRARIES papi_sim ENVIRONMENT PAPILLON_SIM=power9)

set(check_exports bash ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh ${PROJECT_SOURCE_DIR})
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/papillon*.h)
set(others "papi_sde_|Bgpm_|papillon_sim_cnk_")
if(NOT TARGET sim_traced)
    string(APPEND others "|papillon_sim_(open_ledger|set_models|take_needs|was_traced)")
    string(APPEND others "|papillon_sim_(take_weights|open_profile|read_profile)")
    string(APPEND others "|papillon_sim_(lift_counter_limit|still_traces|take_gap)")
endif()
add_test(NAME bindings/exports_simulated
         COMMAND ${check_exports} $<TARGET_FILE:papi_sim> ${others} papi.h ${headers})
list(FILTER headers EXCLUDE REGEX "/papillon_sim[^/]*$")
add_test(NAME bindings/exports
         COMMAND ${check_exports} $<TARGET_FILE:papi_shared> papi_sde_ papi.h ${headers})

include(CheckLanguage)
if(NOT CMAKE_Fortran_COMPILER)
    unset(CMAKE_Fortran_COMPILER CACHE) # one may have been installed since
endif()
check_language(Fortran)
if(CMAKE_Fortran_COMPILER AND NOT CMAKE_CROSSCOMPILING)
    enable_language(Fortran)
endif()
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    add_executable(test_bindings_fortran fortran.f90 include_files.F)
    target_compile_options(test_bindings_fortran PRIVATE -O0 -Wall -Wno-unused-parameter)
    target_link_libraries(test_bindings_fortran PRIVATE bindings_workload)
    add_test(NAME bindings/fortran
             COMMAND sh -c "rm -rf papi_hl_output* && exec $<TARGET_FILE:test_bindings_fortran>")
else()
    papillon_skipped_test(fortran "it needs a native build with gcc and gfortran")
endif()

# The JVM cannot load a library that was built with a sanitizer.
if(TARGET papillon_jar AND NOT PAPILLON_SANITIZE)
    find_package(Java 11 QUIET COMPONENTS Development)
    include(UseJava)
    set(CMAKE_JAVA_COMPILE_FLAGS -Xlint:all)
    add_jar(test_bindings_java SOURCES CounterTest.java INCLUDE_JARS papillon_jar)

    add_library(java_workload MODULE java_workload.c)
    target_link_libraries(java_workload PRIVATE bindings_workload jni_headers)
    set_target_properties(java_workload PROPERTIES LIBRARY_OUTPUT_DIRECTORY .)

    set(jars $<TARGET_PROPERTY:papillon_jar,JAR_FILE>:$<TARGET_PROPERTY:test_bindings_java,JAR_FILE>)
    set(java ${Java_JAVA_EXECUTABLE} -Xcheck:jni -cp ${jars}
        -Djava.library.path=$<TARGET_FILE_DIR:papillon_jni> CounterTest)
    add_test(NAME bindings/java COMMAND ${java})
    add_test(NAME bindings/java_simulated COMMAND ${java} $<TARGET_FILE:java_workload>)
    set_tests_properties(bindings/java_simulated PROPERTIES ENVIRONMENT
        "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:papi_sim>;PAPILLON_SIM=linux;PAPILLON_SIM_SOURCE=scripted")
else()
    papillon_skipped_test(java "it needs a JDK, and a native build without sanitizers")
endif()
