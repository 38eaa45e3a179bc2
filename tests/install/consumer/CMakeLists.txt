cmake_minimum_required(VERSION 3.12)
project(consumer C CXX)
enable_testing()
find_package(goldframe 0.1 REQUIRED)

add_executable(shared draw.cpp)
target_link_libraries(shared PRIVATE goldframe::goldframe)
add_executable(static draw.c)
target_link_libraries(static PRIVATE goldframe::static)

add_test(NAME shared COMMAND shared "${CMAKE_SOURCE_DIR}/golden/waves")
add_test(NAME static COMMAND static "${CMAKE_SOURCE_DIR}/golden/waves")
goldframe_add_golden_tests(golden OPTIONS --threads 1)

# install.sh has the installed command write swell.c.
goldframe_add_plugin(swell swell.c)
goldframe_add_golden_tests(effects PREFIX own. PLUGINS swell)
