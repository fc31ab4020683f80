warpglass_library(app_session session core_analysis core_examples core_launch core_recording core_source core_split core_worker)
warpglass_embed(app_session embedded_recordings ${PROJECT_SOURCE_DIR}/assets/recordings *.wgrec)
warpglass_embed(app_session embedded_lessons ${PROJECT_SOURCE_DIR}/assets/lessons *.lesson *.cu *.cl)
warpglass_library(app_documents documents core_model core_system)

warpglass_library(app_language language core_model core_system)
warpglass_embed(app_language embedded_translations ${PROJECT_SOURCE_DIR}/assets/translations *.po)

warpglass_library(app_widgets widgets app_language core_model imgui::imgui ${WARPGLASS_IMPLOT_LIBRARY})
target_compile_definitions(app_widgets PUBLIC IMGUI_DEFINE_MATH_OPERATORS)
warpglass_embed(app_widgets embedded_fonts ${WARPGLASS_FONT_DIR}
                IBMPlexSans-Regular.ttf IBMPlexSans-SemiBold.ttf SourceCodePro-Medium.ttf)

warpglass_library(app_editor editor app_widgets core_system)
warpglass_library(app_views views app_session app_widgets app_editor app_documents)
warpglass_library(app_export export app_widgets PNG::PNG ZLIB::ZLIB)
warpglass_library(app_shell shell app_views app_export glad::glad ${WARPGLASS_EGL_LIBRARY})
warpglass_library(app_cli cli app_shell CLI11::CLI11)

add_executable(warpglass cli/main.cpp)
target_link_libraries(warpglass PRIVATE app_cli)
target_compile_definitions(warpglass PRIVATE WARPGLASS_VERSION="${PROJECT_VERSION}")
add_dependencies(warpglass warpglass-worker)
