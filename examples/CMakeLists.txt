cmake_minimum_required(VERSION 3.20)
project(graphad_examples C CXX)

find_package(graphad 0.1 REQUIRED)

add_executable(score_file score_file.cpp)
target_link_libraries(score_file graphad::graphad)

# The same program with graphad and its modules inside.
add_executable(score_file_static score_file.cpp)
target_link_libraries(score_file_static graphad::static)

find_package(Boost REQUIRED)
add_executable(score_boost score_boost.cpp)
target_link_libraries(score_boost graphad::graphad Boost::boost)

find_package(Eigen3 REQUIRED)
add_executable(score_eigen score_eigen.cpp)
target_link_libraries(score_eigen graphad::graphad Eigen3::Eigen)

add_executable(solve_laplacian solve_laplacian.cpp)
target_link_libraries(solve_laplacian graphad::graphad Boost::boost Eigen3::Eigen)

foreach(source far_from_mean.cpp money_kept.c one_partner.cpp)
  get_filename_component(name ${source} NAME_WE)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} graphad::plugin)
  set_target_properties(${name} PROPERTIES PREFIX "")
endforeach()
configure_file(registry.json registry.json COPYONLY)
