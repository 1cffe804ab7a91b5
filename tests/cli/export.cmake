cvp_script_test(cli_export export.sh)
# Each skips if its tool is not installed.
foreach(tool compare_py jq promtool xmllint cmark_gfm libreoffice)
  cvp_script_test(export_read_by_${tool} export_tools.sh ${tool})
endforeach()
