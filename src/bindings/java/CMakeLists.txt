if(NOT TARGET papi_shared OR CMAKE_CROSSCOMPILING)
    return()
endif()

# FindJNI is passed over: it wants the window toolkit, which a headless JDK lacks.
find_package(Java 11 QUIET COMPONENTS Development)
if(Java_FOUND)
    file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
    cmake_path(GET javac PARENT_PATH jdk_bin)
    find_path(PAPILLON_JNI_INCLUDE_DIR jni.h HINTS ${jdk_bin}/../include)
    # The version that was checked is the JVM's, and the compiler may be of another JDK.
    execute_process(COMMAND ${javac} --release 11 -version RESULT_VARIABLE is_too_old
                    OUTPUT_QUIET ERROR_QUIET)
endif()
papillon_try(PAPILLON_JNI_INCLUDE_DIR NAME JDK SOURCES native.c
             INCLUDES ${PAPILLON_JNI_INCLUDE_DIR} ${PAPILLON_JNI_INCLUDE_DIR}/linux)
if(NOT Java_FOUND OR is_too_old OR NOT PAPILLON_JNI_INCLUDE_DIR)
    papillon_leave_out("the Java binding" "JDK 11 or later (default-jdk-headless)")
    return()
endif()

add_library(jni_headers INTERFACE)
target_include_directories(jni_headers SYSTEM INTERFACE
                           ${PAPILLON_JNI_INCLUDE_DIR} ${PAPILLON_JNI_INCLUDE_DIR}/linux)

add_library(papillon_jni MODULE native.c)
target_link_libraries(papillon_jni PRIVATE papillon_source jni_headers papi_shared)
set_target_properties(papillon_jni PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
# A RUNPATH, unlike an RPATH, lets LD_LIBRARY_PATH choose the simulated library.
target_link_options(papillon_jni PRIVATE LINKER:--enable-new-dtags)
install(TARGETS papillon_jni LIBRARY DESTINATION lib)

include(../constants.cmake)
set(constants ${CMAKE_CURRENT_BINARY_DIR}/PAPIConstants.java)
papillon_write_constants(write_constants.cmake ${CMAKE_CURRENT_BINARY_DIR} ${constants})

include(UseJava)
set(CMAKE_JAVA_COMPILE_FLAGS --release 11 -Xlint:all)
if(PAPILLON_WERROR)
    list(APPEND CMAKE_JAVA_COMPILE_FLAGS -Werror)
endif()
add_jar(papillon_jar
        SOURCES papillon/PAPICounter.java papillon/PAPIException.java papillon/Papi.java
                papillon/TooManyCountersException.java ${constants}
        OUTPUT_NAME papillon OUTPUT_DIR ${PROJECT_BINARY_DIR}/share/java)
add_dependencies(papillon_jar papillon_jni)
install_jar(papillon_jar DESTINATION share/java)
