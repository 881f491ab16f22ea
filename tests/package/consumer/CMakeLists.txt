# A user's project, built against an installed memlens by installed.sh.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES C)

find_package(memlens 0.1 REQUIRED)
add_executable(with_shared main.c)
target_link_libraries(with_shared PRIVATE memlens::memlens)
add_executable(with_static main.c)
target_link_libraries(with_static PRIVATE memlens::static)
