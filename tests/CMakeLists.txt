# Each NAME_test.c is one Check program. It defines add_tests(); support/ has main().
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC lab_lab PkgConfig::CHECK)
target_compile_options(test_support PUBLIC -Wall -O1)
target_compile_definitions(test_support PUBLIC LAB_BINARY="$<TARGET_FILE:lab>"
  LAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LAB_BUILD_DIR="${PROJECT_BINARY_DIR}")

file(GLOB suites CONFIGURE_DEPENDS *_test.c)
foreach(source ${suites})
  get_filename_component(suite ${source} NAME_WE)
  add_executable(${suite} ${source})
  target_link_libraries(${suite} PRIVATE test_support)
  add_dependencies(${suite} lab)
  add_test(NAME ${suite} COMMAND ${suite})
endforeach()
# It loads headers that were compiled with the sanitizers.
target_link_options(header_test PRIVATE -fsanitize=address,undefined)
# The longest start first, so that no core waits for one of them at the end.
set_tests_properties(life_test table_test golly_test command_line_test header_test study_test
                     record_test user_code_test peer_test dropin_test recorder_test base_test
                     confinement_test PROPERTIES COST 100)
set_tests_properties(tune_test PROPERTIES COST 200)

# Programs that stay out of the default build and of ctest.
file(GLOB extras CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(extra ${extras})
  get_filename_component(folder ${extra} DIRECTORY)
  add_subdirectory(${folder} EXCLUDE_FROM_ALL)
endforeach()
