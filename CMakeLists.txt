cmake_minimum_required(VERSION 3.20)
project(lab VERSION 0.1.0 LANGUAGES C)

option(LAB_STRICT "Treat warnings in the source as errors" OFF)
option(LAB_SANITIZE "Build lab and the code it generates with ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(GSL REQUIRED IMPORTED_TARGET gsl)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

add_compile_definitions(_GNU_SOURCE LAB_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
if(LAB_SANITIZE)
  add_compile_definitions(LAB_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

set(LAB_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                 -Wwrite-strings $<$<BOOL:${LAB_STRICT}>:-Werror>)

# One static library per folder, so that the direction of use is visible here.
function(add_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/lab/main.c)
  add_library(lab_${folder} STATIC ${sources})
  target_compile_options(lab_${folder} PRIVATE ${LAB_WARNINGS})
  target_link_libraries(lab_${folder} PUBLIC ${ARGN} PkgConfig::GLIB m)
endfunction()

add_folder(jit gccjit Zydis PkgConfig::XXHASH PkgConfig::ZLIB ${CMAKE_DL_LIBS})
# libgccjit.h lives among GCC's own headers, where clang and its tools do not look.
file(GLOB gcc_headers /usr/lib/gcc/*/*/include)
find_path(GCCJIT_INCLUDE_DIR libgccjit.h PATHS ${gcc_headers} REQUIRED)
target_compile_options(lab_jit PRIVATE -idirafter ${GCCJIT_INCLUDE_DIR})
add_folder(life lab_jit)
add_folder(workloads lab_life)
add_folder(reports PkgConfig::JANSSON PkgConfig::GSL)
add_folder(lab lab_workloads lab_reports)

# Each lab/commands/NAME.c defines NAME_command; the folder is the registry.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/lab/commands lab/commands/*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "COMMAND(\\1)\n")
list(JOIN commands "" commands)
file(CONFIGURE OUTPUT generated/commands.inc CONTENT "${commands}")

add_executable(lab lab/main.c)
target_compile_options(lab PRIVATE ${LAB_WARNINGS})
target_link_libraries(lab PRIVATE lab_lab)

pkg_check_modules(CHECK IMPORTED_TARGET check)
if(CHECK_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
