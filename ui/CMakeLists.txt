epochscope_library(ui . PUBLIC epochscope_studio Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
target_include_directories(epochscope_ui PUBLIC .)
set_target_properties(epochscope_ui PROPERTIES AUTOMOC ON)
epochscope_resources(epochscope_ui look "icons/*.svg" "themes/*")

epochscope_program(epochscope main.cpp epochscope_ui)
