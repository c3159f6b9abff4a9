# Fails if ptxas gives any function of MODEL a stack frame, spills or local memory on ARCHITECTURE.
cmake_minimum_required(VERSION 4.4)
cmake_path(GET MODEL STEM stem)
set(folder "ptxas_${ARCHITECTURE}")
execute_process(COMMAND "${AETHC}" "${MODEL}" --emit c,cuda -o "${folder}" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${NVCC}" -arch=${ARCHITECTURE} -Werror all-warnings -Xptxas -v "-I${INCLUDE}"
                        -cubin "${folder}/${stem}.cu" -o "${folder}/${stem}.cubin"
                RESULT_VARIABLE failed OUTPUT_VARIABLE report ERROR_VARIABLE report)
message("${report}")

string(REGEX MATCHALL "Compiling entry function" kernels "${report}")
string(REGEX MATCHALL " 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads" clean "${report}")
list(LENGTH kernels kernels)
list(LENGTH clean clean)
if(failed OR kernels LESS KERNELS)
  message(FATAL_ERROR "nvcc compiled ${kernels} of ${KERNELS} kernels")
elseif(clean LESS kernels OR report MATCHES "[1-9][0-9]* bytes (stack|spill|lmem|cumulative stack)")
  message(FATAL_ERROR "a kernel spills or uses local memory")
endif()
