hunch_component(report hunch_analysis)
# Drawing takes no time to speak of, and this halves the time to compile it.
target_compile_options(hunch_report PRIVATE -O1)
