cmake_minimum_required(VERSION 3.25)
project(experiment CXX)

find_package(hunch 0.1 REQUIRED)
add_executable(experiment main.cpp)
hunch_add_model(experiment coin.hunch CPU ${CPU})
